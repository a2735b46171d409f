import { AetherError } from '../../common/errors.ts';
import { operations } from '../../common/operations/index.ts';
import type { Mirror } from '../../common/operations/mirrors.ts';
import type { Resources } from '../access/index.ts';
import { type Db, type Handler, implement, iso, may, type Platform, type Tx } from '../platform/index.ts';
import type { Imports } from './imports.ts';
import { isUnreviewed, leaseNameOf, type MirrorRecord, readMirror, saveMirror } from './mirror-records.ts';
import { describeRevision, describeRewrite, takeRevision, takeRewrite } from './mirror-refs.ts';
import type { Mirrors } from './mirrors.ts';
import type { Repositories } from './repositories.ts';
import type { MirrorRow } from './tables.ts';

interface Parts {
  platform: Platform;
  resources: Resources;
  repositories: Repositories;
  imports: Imports;
  mirrors: Mirrors;
}

const FIRST_FETCH_WAIT_MS = 5000;
const FETCH_WAIT_MS = 30_000;

export function mirrorHandlers(parts: Parts): Handler[] {
  const { platform, resources, repositories, imports, mirrors } = parts;
  const { db } = platform.store;

  async function change(tx: Tx, id: string, fields: Partial<MirrorRow>): Promise<void> {
    await requireMirror(tx, id);
    await tx
      .updateTable('workspace_mirrors')
      .set({ id, ...fields })
      .where('id', '=', id)
      .execute();
    await resources.touch(tx, id);
  }

  return [
    implement(operations.mirrors.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'workspace', id),
      run: ({ input }) => showMirror(parts, input.id),
    }),

    implement(operations.mirrors.set, {
      effect: 'write',
      needs: ({ id }) => may('manage', 'workspace', id),
      async run({ input: { id, url, intervalMinutes }, caller, transact, audit }) {
        const remote = url === undefined ? undefined : await imports.check(url, caller);
        audit({ remote: remote?.location, intervalMinutes });
        await transact(async (tx) => {
          if (remote) await saveMirror(platform, tx, { id, remote, author: caller });
          await change(tx, id, { interval_minutes: intervalMinutes });
        });
        if (remote) await mirrors.fetchWithin(id, FIRST_FETCH_WAIT_MS);
        return showMirror(parts, id);
      },
    }),

    implement(operations.mirrors.fetch, {
      effect: 'write',
      needs: ({ id }) => may(['launch', 'push', 'manage'], 'workspace', id),
      async run({ input: { id }, transact }) {
        await transact((tx) => requireMirror(tx, id));
        const ended = await mirrors.fetchWithin(id, FETCH_WAIT_MS);
        const mirror = await showMirror(parts, id);
        if (ended && mirror.failure)
          throw new AetherError('connection_failed', mirror.failure.message, mirror.failure);
        return mirror;
      },
    }),

    implement(operations.mirrors.accept, {
      effect: 'write',
      needs: ({ id }) => may('manage', 'workspace', id),
      async run({ input: { id, commit }, transact, audit }) {
        const mirror = await requireMirror(db, id);
        const { baseBranch } = await repositories.get(id);
        const repository = repositories.of(id);
        audit({ branch: baseBranch, from: await repository.resolveBranch(baseBranch), to: commit });
        // Audited before the ref moves, as a push is.
        await transact((tx) => resources.touch(tx, id));
        const keptOn = isUnreviewed(mirror)
          ? await takeRevision(repository, { base: baseBranch, fetched: mirror.rewrite_commit }, commit)
          : await takeRewrite(repository, baseBranch, commit);
        await transact((tx) => change(tx, id, { rewrite_commit: null, is_unreviewed: 0 }));
        await repositories.followRefs(id);
        return { ...(await showMirror(parts, id)), keptOn };
      },
    }),

    implement(operations.mirrors.stop, {
      effect: 'write',
      needs: ({ id }) => may('manage', 'workspace', id),
      async run({ input: { id }, transact }) {
        await transact(async (tx) => {
          await tx.deleteFrom('workspace_mirrors').where('id', '=', id).execute();
          await resources.touch(tx, id);
        });
        return showMirror(parts, id);
      },
    }),
  ];
}

async function requireMirror(db: Db, id: string): Promise<MirrorRecord> {
  const mirror = await readMirror(db, id);
  if (mirror) return mirror;
  throw new AetherError('conflict', 'The workspace follows no remote.', {
    remedy: 'Give it an address in its settings, or with `aether mirrors set WORKSPACE --url URL`.',
  });
}

async function showMirror({ platform, repositories }: Parts, id: string): Promise<Mirror> {
  const { store, leases } = platform;
  const { baseBranch: branch } = await repositories.get(id);
  const row = await readMirror(store.db, id);
  const waiting = row?.rewrite_commit;
  const isNew = row !== undefined && isUnreviewed(row);
  const repository = repositories.of(id);
  const rewrite = waiting && !isNew ? await describeRewrite(repository, branch, waiting) : null;
  const failure = row?.failure_message
    ? { message: row.failure_message, remedy: row.failure_remedy ?? undefined }
    : null;
  const trouble = failure ? 'failed' : rewrite && 'rewritten';
  return {
    state: isNew ? 'unreviewed' : row ? (trouble ?? 'current') : 'off',
    fetching: row !== undefined && (await leases.isHeld(store.db, leaseNameOf(id))),
    url: row?.location ?? null,
    branch,
    intervalMinutes: row?.interval_minutes ?? null,
    fetchedAt: iso(row?.fetched_at ?? null),
    failure,
    rewrite,
    revision: waiting && isNew ? await describeRevision(repository, waiting) : null,
  };
}
