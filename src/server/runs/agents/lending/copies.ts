// Copies of lenders' installations. An errand in the lender's home fills one, and borrowers' runs then mount it
// read-only. So no path within a home is ever mounted, and the host only renames and deletes.
import { existsSync, mkdirSync, readdirSync, renameSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { ProfileName } from '../../../../common/agents/profiles.ts';
import { newId } from '../../../../common/ids.ts';
import { LIVE_STATES } from '../../../../common/runs/states.ts';
import { DAY, HOUR, type Job, MINUTE } from '../../../platform/index.ts';
import { deleteTree } from '../../../sandboxes/index.ts';
import { within } from '../../deadlines.ts';
import type { Parts } from '../../parts.ts';
import { onErrand } from '../setup/errands.ts';

const COPY_MS = 10 * MINUTE;

function rootOf({ platform }: Parts): string {
  return join(platform.config.dataDir, 'lent');
}

/** The folder of the copy, which is made once for each version. */
export async function copyFor(
  parts: Parts,
  { homeId, profile }: { homeId: string; profile: ProfileName },
  fingerprint: string,
  signal: AbortSignal,
): Promise<string> {
  const dir = join(rootOf(parts), `${homeId}.${profile}.${fingerprint}`);
  if (!existsSync(dir)) {
    const draft = join(rootOf(parts), `${homeId}.${newId()}`);
    mkdirSync(rootOf(parts), { recursive: true, mode: 0o700 });
    try {
      await onErrand(parts, { homeOf: homeId, lent: { dir: draft, kind: 'write' } }, signal, (supervisor) =>
        within(COPY_MS, signal, (limit) => supervisor.ask('copyInstallation', { profile }, limit)),
      );
      // Another launch may have made it meanwhile.
      if (!existsSync(dir)) renameSync(draft, dir);
    } finally {
      await deleteTree(draft);
    }
  }
  const now = new Date(parts.platform.now());
  utimesSync(dir, now, now);
  return dir;
}

/** A copy goes a day after its last launch, once no live run is on a login of its lender's. */
export function copyRemoval(parts: Parts): Job {
  const { store, now } = parts.platform;
  return {
    kind: 'runs.remove-lent-copies',
    everyMs: HOUR,
    async run(): Promise<void> {
      if (!existsSync(rootOf(parts))) return;
      const inUse = await store.db
        .selectFrom('runs')
        .innerJoin('run_loans', 'run_loans.run_id', 'runs.id')
        .innerJoin('homes', 'homes.user_id', 'run_loans.lender_id')
        .select('homes.id')
        .where('state', 'in', LIVE_STATES)
        .execute();
      for (const name of readdirSync(rootOf(parts))) {
        const dir = join(rootOf(parts), name);
        if (inUse.some(({ id }) => name.startsWith(id))) continue;
        if (statSync(dir).mtimeMs > now() - DAY) continue;
        // No launch may find it half deleted.
        const doomed = join(rootOf(parts), newId());
        renameSync(dir, doomed);
        await deleteTree(doomed);
      }
    },
  };
}
