import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import { type Handler, implement, ORG_ADMIN, PLATFORM_ADMIN, type Platform } from '../../platform/index.ts';
import { createInvite } from './invites.ts';
import { createOrg } from './joining.ts';

export function orgHandlers({ now }: Platform): Handler[] {
  return [
    implement(operations.orgs.create, {
      effect: 'write',
      needs: () => PLATFORM_ADMIN,
      run({ input: { name }, caller, origin, transact, audit }) {
        audit({ name });
        return transact(async (tx) => {
          const id = await createOrg(tx, name, now());
          const { link } = await createInvite(
            tx,
            { orgId: id, createdBy: caller.userId, role: 'admin', origin },
            now(),
          );
          return { id, name, link };
        });
      },
    }),

    implement(operations.orgs.rename, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      async run({ input: { name }, caller, transact, audit }) {
        audit({ name });
        await transact((tx) => tx.updateTable('orgs').set({ name }).where('id', '=', caller.orgId).execute());
        return DONE;
      },
    }),
  ];
}
