// What uses the disk. Admins are told sizes, and nothing of what a home holds.
import { realpathSync, statfsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { type DiskUsage, environmentOperations } from '../../common/operations/environments.ts';
import {
  type Caller,
  type Db,
  type Handler,
  implement,
  iso,
  ORG_ADMIN,
  STORE_FILE,
} from '../platform/index.ts';
import type { Caches, Pool } from './caches.ts';
import { measure, namesIn } from './measuring.ts';
import type { Parts } from './parts.ts';
import { readEnvironments } from './records.ts';

const { disk } = environmentOperations;

/** By the start of a path in the data directory. */
const PART_NAMES = Object.entries({
  homes: 'Homes',
  caches: 'Package caches',
  sandboxes: 'Checkouts of runs',
  systems: 'Environments',
  lent: 'Lent agents',
  repositories: 'Repositories',
  blobs: 'Results, uploads and recordings',
  [STORE_FILE]: 'Database',
});
/** Their entries are measured one by one, since each may be a member's. */
const DIVIDED = ['homes', 'sandboxes', 'systems'];

export function diskHandlers(parts: Parts, caches: Caches): Handler[] {
  return [
    implement(disk.get, {
      effect: 'read',
      needs: () => ORG_ADMIN,
      run: ({ caller }) => usageFor(parts, caches, caller),
    }),

    implement(disk.reclaim, {
      effect: 'destroy',
      needs: () => ORG_ADMIN,
      async run({ caller, audit }) {
        const ids = new Set((await homesFor(parts.platform.store.db, caller)).map(({ homeId }) => homeId));
        const pools = await caches.reclaimWhile(({ homeId }) => ids.has(homeId));
        audit({ pools });
        return { pools };
      },
    }),
  ];
}

/** The platform admin answers for the whole disk, and so for other orgs and for those who have left. */
function homesFor(
  db: Db,
  { platformAdmin, orgId }: Caller,
): Promise<{ homeId: string; id: string; name: string; orgId: string; orgName: string }[]> {
  const homes = db
    .selectFrom('homes')
    .innerJoin('users', 'users.id', 'homes.user_id')
    .innerJoin('orgs', 'orgs.id', 'homes.org_id')
    .select(['homes.id as homeId', 'users.id', 'users.name', 'orgs.id as orgId', 'orgs.name as orgName']);
  if (platformAdmin) return homes.execute();
  const present = db.selectFrom('members').select('user_id').where('org_id', '=', orgId);
  return homes.where('orgs.id', '=', orgId).where('users.id', 'in', present).execute();
}

async function usageFor(parts: Parts, caches: Caches, caller: Caller): Promise<DiskUsage> {
  const { config, store } = parts.platform;
  const dataDir = realpathSync(config.dataDir);
  const pools = caches.pools();
  const entriesOf = (name: string): string[] => {
    const path = join(dataDir, name);
    if (name === 'caches') return [...pools.map((pool) => pool.path), caches.aside];
    return DIVIDED.includes(name) ? namesIn(path).map((entry) => join(path, entry)) : [path];
  };
  const sizes = await measure(namesIn(dataDir).flatMap(entriesOf));
  const entries = [...sizes].map(([path, bytes]) => ({ path: relative(dataDir, path), bytes }));
  const under = (start: string): number =>
    entries.reduce((sum, { path, bytes }) => (path.startsWith(start) ? sum + bytes : sum), 0);
  const shown = (pool: Pool | undefined): DiskUsage['members'][number]['runCache'] =>
    pool ? { bytes: sizes.get(pool.path) ?? 0, inUse: pool.inUse, usedAt: iso(pool.usedAt) } : null;

  const members = (await homesFor(store.db, caller)).map(({ homeId, ...member }) => ({
    ...member,
    homeBytes: under(`homes/${homeId}`),
    environmentBytes: under(`sandboxes/${homeId}`) + under(`systems/${homeId}`),
    runCache: shown(pools.find((pool) => pool.homeId === homeId && pool.kind === 'runs')),
    terminalCache: shown(pools.find((pool) => pool.homeId === homeId && pool.kind === 'terminal')),
  }));
  const environments = new Set((await readEnvironments(parts)).map(({ home_id }) => `sandboxes/${home_id}`));
  const { blocks, bavail, bsize } = statfsSync(dataDir);
  return {
    totalBytes: blocks * bsize,
    freeBytes: bavail * bsize,
    leastFreeBytes: config.minFreeDisk,
    parts: caller.platformAdmin ? partsOf(entries, environments) : [],
    members: members.filter((member) => totalOf(member) > 0).sort((a, b) => totalOf(b) - totalOf(a)),
    undeletedBytes: namesIn(caches.aside).length > 0 ? (sizes.get(caches.aside) ?? 0) : 0,
  };
}

function partsOf(entries: { path: string; bytes: number }[], environments: Set<string>): DiskUsage['parts'] {
  const totals = new Map<string, number>();
  for (const { path, bytes } of entries) {
    const counted = environments.has(path) ? 'systems' : path;
    const name = PART_NAMES.find(([start]) => counted.startsWith(start))?.[1] ?? 'Other';
    totals.set(name, (totals.get(name) ?? 0) + bytes);
  }
  return [...totals].map(([name, bytes]) => ({ name, bytes })).sort((a, b) => b.bytes - a.bytes);
}

function totalOf({
  homeBytes,
  environmentBytes,
  runCache,
  terminalCache,
}: DiskUsage['members'][number]): number {
  return homeBytes + environmentBytes + (runCache?.bytes ?? 0) + (terminalCache?.bytes ?? 0);
}
