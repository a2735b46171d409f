import { type Selectable, sql } from 'kysely';
import { LIBRARY_TYPES } from '../../../common/access/actions.ts';
import { AetherError, notFound } from '../../../common/errors.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import {
  type Caller,
  DAY,
  HOUR,
  implement,
  type Module,
  may,
  type Need,
  type Platform,
  type Tables,
  type Tx,
} from '../../platform/index.ts';
import { recheckAccess } from '../recheck.ts';
import { permits } from '../rule.ts';
import type { Resources } from './resources.ts';
import { lockTree, moveResource, subtreeOf } from './tree.ts';

const KEPT_MS = 30 * DAY;

function mayDeleteFromTrash({ id }: { id: string }): Need {
  return { ...may('delete', 'resource', id), inTrash: true };
}

export function createTrash(platform: Platform, resources: Resources): Module {
  const { store, now } = platform;

  async function trash(tx: Tx, caller: Caller, id: string): Promise<void> {
    await lockTree(store, tx, caller.orgId);
    const resource = await resources.get(tx, caller, id);
    if (resource.isHome) throw new AetherError('conflict', 'A home folder cannot be deleted.');
    await refuseForeignContents(tx, caller, id);
    const affected = await tx
      .selectFrom('resources')
      .select(['id', 'type'])
      .where('id', 'in', subtreeOf(tx, id))
      .where('trashed_at', 'is', null)
      .execute();
    await resources.runHooks(tx, 'trashing', affected);
    await tx
      .updateTable('resources')
      .set({ trashed_at: now(), trashed_with: id })
      .where('id', 'in', subtreeOf(tx, id))
      .where('trashed_at', 'is', null)
      .execute();
    if (resource.parentId) await resources.signal(tx, resource.parentId);
    recheckAccess(platform, tx, caller.orgId);
  }

  async function purge(tx: Tx, id: string): Promise<void> {
    const affected = await tx
      .selectFrom('resources')
      .select(['id', 'type'])
      .where('id', 'in', subtreeOf(tx, id))
      .execute();
    await resources.runHooks(tx, 'purging', affected);
    await tx.deleteFrom('resources').where('id', '=', id).execute();
  }

  async function purgeExpired(): Promise<void> {
    const isExpired = sql<boolean>`trashed_at < ${now() - KEPT_MS} and trashed_with = id`;
    for (const { id, org_id } of await store.db
      .selectFrom('resources')
      .select(['id', 'org_id'])
      .where(isExpired)
      .execute()) {
      await store
        .transact(async (tx) => {
          await lockTree(store, tx, org_id);
          const stillThere = await tx
            .selectFrom('resources')
            .select('id')
            .where('id', '=', id)
            .where(isExpired)
            .executeTakeFirst();
          if (stillThere) await purge(tx, id);
        })
        .catch((err: unknown) =>
          platform.log.warn({ err, id }, 'could not purge a resource; it stays in the trash'),
        );
    }
  }

  const handlers = [
    implement(operations.resources.trash, {
      effect: 'destroy',
      needs: ({ id }) => may('delete', 'resource', id),
      async run({ input, caller, transact }) {
        await transact((tx) => trash(tx, caller, input.id));
        return DONE;
      },
    }),

    implement(operations.resources.restore, {
      effect: 'write',
      needs: mayDeleteFromTrash,
      run: ({ input, caller, transact }) =>
        transact(async (tx) => {
          await lockTree(store, tx, caller.orgId);
          await restore(tx, caller, input.id);
          const restored = await resources.get(tx, caller, input.id);
          if (restored.parentId) await resources.signal(tx, restored.parentId);
          return restored;
        }),
    }),

    implement(operations.resources.purge, {
      effect: 'destroy',
      needs: mayDeleteFromTrash,
      run: ({ input, caller, transact, audit }) =>
        transact(async (tx) => {
          await lockTree(store, tx, caller.orgId);
          const { name } = await findTrashed(tx, input.id);
          await refuseForeignContents(tx, caller, input.id);
          await purge(tx, input.id);
          audit({ name });
          return DONE;
        }),
    }),
  ];

  return { handlers, jobs: [{ kind: 'trash.purge-expired', everyMs: HOUR, run: purgeExpired }] };
}

/** Deleting a folder must not be a way to delete what is closed to the caller. */
async function refuseForeignContents(tx: Tx, caller: Caller, id: string): Promise<void> {
  const foreign = await tx
    .selectFrom('resources')
    .select('id')
    .where('id', 'in', subtreeOf(tx, id))
    .where(sql<boolean>`not ${permits(caller, 'delete')}`)
    .limit(1)
    .executeTakeFirst();
  if (!foreign) return;
  throw new AetherError('forbidden', 'This holds something that you may not delete.', {
    remedy: 'Ask its owner to move it out, or an admin to do this in admin mode.',
  });
}

type TrashedRow = Selectable<Tables['resources']> & {
  parent_trashed_at: number | null;
  parent_type: string | null;
};

function findTrashed(tx: Tx, id: string): Promise<TrashedRow> {
  return tx
    .selectFrom('resources')
    .leftJoin('resources as parent', 'parent.id', 'resources.parent_id')
    .selectAll('resources')
    .select(['parent.trashed_at as parent_trashed_at', 'parent.type as parent_type'])
    .where('resources.id', '=', id)
    .where('resources.trashed_at', 'is not', null)
    .executeTakeFirstOrThrow(() => notFound('resource in the trash'));
}

/** Brings back what went in the trash together. If its folder is still there, its owner gets it in their home folder. */
async function restore(tx: Tx, caller: Caller, id: string): Promise<void> {
  const row = await findTrashed(tx, id);
  if (row.parent_trashed_at !== null) {
    if (row.owner_id !== caller.userId || !LIBRARY_TYPES.includes(row.type)) {
      throw new AetherError('conflict', `The ${row.parent_type} that this was in is also in the trash.`, {
        remedy: 'Restore that first.',
      });
    }
    await moveResource(tx, id, caller.homeFolderId);
  }
  await tx
    .updateTable('resources')
    .set({ trashed_at: null, trashed_with: null })
    .where('id', 'in', subtreeOf(tx, id))
    .where('trashed_with', '=', row.trashed_with)
    .execute();
}
