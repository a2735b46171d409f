import { LIBRARY_TYPES } from '../../../common/access/actions.ts';
import { AetherError } from '../../../common/errors.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import { type Handler, implement, MEMBER, may, type Platform } from '../../platform/index.ts';
import { nameKey } from '../name-key.ts';
import { recheckAccess } from '../recheck.ts';
import { gainedActions, holdersOf, refuseOverreach } from './holders.ts';
import { listResources, pathTo } from './listing.ts';
import { refuseNamesake } from './namesakes.ts';
import { mayCreateIn, type Resources } from './resources.ts';
import { lockTree, moveResource } from './tree.ts';

/** Listing, naming and arranging resources of every type. */
export function libraryHandlers(platform: Platform, resources: Resources): Handler[] {
  const { store } = platform;
  return [
    implement(operations.resources.list, {
      effect: 'read',
      needs: ({ parentId }) => (parentId ? may('view', 'resource', parentId) : MEMBER),
      run: ({ input, caller }) => listResources(store, caller, input),
    }),

    implement(operations.resources.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'resource', id),
      run: async ({ input, caller }) => ({
        ...(await resources.get(store.db, caller, input.id)),
        path: await pathTo(store.db, caller, input.id),
      }),
    }),

    implement(operations.folders.create, {
      effect: 'write',
      needs: mayCreateIn,
      run: ({ input: { name, folderId }, caller, transact }) =>
        transact((tx) =>
          resources.create(tx, caller, { type: 'folder', name, parentId: folderId ?? caller.homeFolderId }),
        ),
    }),

    implement(operations.resources.rename, {
      effect: 'write',
      needs: ({ id }) => may(['edit', 'manage'], 'resource', id),
      run: ({ input: { id, name }, caller, transact, audit }) =>
        transact(async (tx) => {
          // This writes a row and then its parent's, and a move can take the same two in the other order.
          await lockTree(store, tx, caller.orgId);
          const before = await resources.get(tx, caller, id);
          await tx
            .updateTable('resources')
            .set({ name, name_key: nameKey(name) })
            .where('id', '=', id)
            .execute();
          await refuseNamesake(tx, caller, id);
          await resources.touch(tx, id);
          if (before.parentId) await resources.signal(tx, before.parentId);
          audit({ from: before.name });
          return resources.get(tx, caller, id);
        }),
    }),

    implement(operations.resources.move, {
      effect: 'write',
      needs: ({ id, folderId }) => [may('share', 'resource', id), may('edit', 'folder', folderId)],
      run: ({ input: { id, folderId }, caller, transact, audit }) =>
        transact(async (tx) => {
          await lockTree(store, tx, caller.orgId);
          const resource = await resources.get(tx, caller, id);
          if (resource.isHome || !LIBRARY_TYPES.includes(resource.type)) {
            throw new AetherError(
              'conflict',
              `A ${resource.isHome ? 'home folder' : resource.type} cannot be moved.`,
            );
          }
          const before = await holdersOf(tx, resource);
          await moveResource(tx, id, folderId);
          refuseOverreach(caller, resource, gainedActions(before, await holdersOf(tx, resource)));
          for (const changed of [id, resource.parentId, folderId])
            if (changed) await resources.signal(tx, changed);
          recheckAccess(platform, tx, caller.orgId);
          audit({ from: resource.parentId, to: folderId });
          return DONE;
        }),
    }),
  ];
}
