import { AetherError } from '../../../common/errors.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import {
  type Handler,
  HOUR,
  implement,
  implementPublic,
  ORG_ADMIN,
  PLATFORM_ADMIN,
  type Platform,
  readSetting,
  spend,
  type Tx,
} from '../../platform/index.ts';
import { createInvite } from './invites.ts';
import { addMember, createOrg, createUser } from './joining.ts';
import { hashPassword } from './passwords.ts';
import { startSession } from './sessions.ts';
import { originOfOrg, setSlug } from './slugs.ts';

export async function firstAdminLink(
  platform: Platform,
  tx: Tx,
  { orgId, createdBy, origin }: { orgId: string; createdBy: string; origin: string },
): Promise<string> {
  const invite = { orgId, createdBy, origin: await originOfOrg(platform, tx, orgId, origin) };
  return (await createInvite(tx, { ...invite, role: 'admin' }, platform.now())).link;
}

export function orgHandlers(platform: Platform): Handler[] {
  const { store, counters, now } = platform;
  return [
    implement(operations.orgs.create, {
      effect: 'write',
      needs: () => PLATFORM_ADMIN,
      run({ input: { name, slug }, caller, origin, transact, audit }) {
        audit({ name });
        return transact(async (tx) => {
          await store.lock(tx, 'slugs');
          const id = await createOrg(tx, name, now());
          if (slug) await setSlug(platform, tx, id, slug);
          const org = await tx
            .selectFrom('orgs')
            .select(['id', 'name', 'slug'])
            .where('id', '=', id)
            .executeTakeFirstOrThrow();
          return {
            ...org,
            link: await firstAdminLink(platform, tx, { orgId: id, createdBy: caller.userId, origin }),
          };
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

    implementPublic(operations.auth.register, {
      async run(call) {
        const { input, address, orgSlug } = call;
        if (orgSlug !== undefined || !(await readSetting(store.db, 'registrationOpen')))
          throw new AetherError('forbidden', 'Registration is closed.', {
            remedy: 'Ask an admin for an invite link.',
          });
        await spend(counters, { key: `register:${address}`, most: 10, windowMs: HOUR, of: 'registrations' });
        const user = {
          name: input.name,
          email: input.email,
          passwordHash: await hashPassword(platform, input.password),
        };
        return startSession(platform, call, operations.auth.register.name, async (tx) => {
          await store.lock(tx, 'slugs');
          const member = {
            userId: await createUser(tx, user, now()),
            orgId: await createOrg(tx, input.orgName, now()),
          };
          await addMember(tx, { ...member, role: 'admin' }, now());
          return member;
        });
      },
    }),
  ];
}
