import { AetherError, hasCode } from '../../../common/errors.ts';
import type { Me } from '../../../common/operations/accounts.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import { VERSION } from '../../../common/version.ts';
import {
  type Caller,
  type Db,
  type Handler,
  HOUR,
  implement,
  implementPublic,
  MEMBER,
  ORG_ADMIN,
  type Platform,
  type PublicCall,
  type Tx,
} from '../../platform/index.ts';
import { recordAudit } from '../audit.ts';
import { recheckAccess } from '../recheck.ts';
import { authenticate, type Entrant, issueCredential, type Membership, SESSION } from './credentials.ts';
import { hasUsers } from './joining.ts';
import { checkPassword } from './passwords.ts';
import { tokenOf } from './tokens.ts';

const ADMIN_MODE_MS = HOUR;

type SignInCall = PublicCall<{ email: string; password: string; orgId?: string | undefined }>;

export function sessionHandlers(platform: Platform): Handler[] {
  const { store, now } = platform;
  const { auth } = operations;
  return [
    implementPublic(auth.status, {
      run: async () => ({ setupNeeded: !(await hasUsers(store.db)), version: VERSION }),
    }),

    implementPublic(auth.signIn, {
      async run(call) {
        const member = await identify(platform, call, auth.signIn.name);
        return startSession(platform, call, auth.signIn.name, async () => member);
      },
    }),

    implementPublic(auth.createToken, {
      async run(call) {
        const member = await identify(platform, call, auth.createToken.name);
        const credential = await store.transact(async (tx) => {
          await auditEntrance(tx, { member, call, operation: auth.createToken.name, outcome: 'done' }, now());
          return issueCredential(tx, member, { kind: 'token', name: call.input.name }, now());
        });
        return { ...tokenOf(credential), token: credential.secret };
      },
    }),

    implement(auth.signOut, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ caller, transact, setSession }) {
        await transact(async (tx) => {
          await tx.deleteFrom('credentials').where('id', '=', caller.credentialId).execute();
          recheckAccess(platform, tx, caller.orgId);
        });
        setSession(null);
        return DONE;
      },
    }),

    implement(auth.me, {
      effect: 'read',
      needs: () => MEMBER,
      run: ({ caller }) => describe(store.db, caller),
    }),

    implement(auth.setName, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input: { name }, caller, transact, audit }) {
        audit({ targetId: caller.userId, from: caller.name });
        await transact((tx) =>
          tx.updateTable('users').set({ name }).where('id', '=', caller.userId).execute(),
        );
        return describe(store.db, { ...caller, name });
      },
    }),

    implement(auth.setAdminMode, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      async run({ input, caller, transact, audit }) {
        audit({ on: input.on });
        await transact(async (tx) => {
          const until = input.on ? now() + ADMIN_MODE_MS : 0;
          await tx
            .updateTable('credentials')
            .set({ admin_mode_until: until })
            .where('id', '=', caller.credentialId)
            .execute();
          recheckAccess(platform, tx, caller.orgId);
        });
        return describe(store.db, { ...caller, adminMode: input.on });
      },
    }),
  ];
}

/** Signs a browser in as the member that `admit` gives, in one transaction with whatever that writes. */
export async function startSession(
  platform: Platform,
  call: PublicCall<unknown>,
  operation: string,
  admit: (tx: Tx) => Promise<Entrant>,
): Promise<Me> {
  const { store, now } = platform;
  const { secret } = await store.transact(async (tx) => {
    const member = await admit(tx);
    await auditEntrance(tx, { member, call, operation, outcome: 'done' }, now());
    return issueCredential(tx, member, SESSION, now());
  });
  call.setSession(secret);
  return describe(store.db, await authenticate(platform, secret));
}

async function identify(platform: Platform, call: SignInCall, operation: string): Promise<Membership> {
  const { store, now } = platform;
  const { email, orgId } = call.input;
  let memberships = store.db
    .selectFrom('members')
    .innerJoin('users', 'users.id', 'user_id')
    .select(['user_id as userId', 'org_id as orgId'])
    .where('email', '=', email)
    .orderBy('joined_at', 'desc');
  if (orgId) memberships = memberships.where('org_id', '=', orgId);
  const member = await memberships.executeTakeFirst();

  try {
    await checkPassword(platform, { ...call.input, address: call.address });
  } catch (error) {
    if (member && hasCode(error, 'invalid_credentials')) {
      await store.transact((tx) => auditEntrance(tx, { member, call, operation, outcome: 'refused' }, now()));
    }
    throw error;
  }
  if (member) return member;
  throw new AetherError('forbidden', `${email} is not a member of ${orgId ? 'that' : 'any'} org.`, {
    remedy: 'Ask an admin for an invite link.',
  });
}

interface Entrance {
  member: Membership;
  call: PublicCall<unknown>;
  operation: string;
  outcome: 'done' | 'refused';
}

function auditEntrance(tx: Tx, { member, call, operation, outcome }: Entrance, now: number): Promise<void> {
  return recordAudit(
    tx,
    { actor: { ...member, adminMode: false }, operation, outcome, details: { address: call.address } },
    now,
  );
}

async function describe(db: Db, caller: Caller): Promise<Me> {
  const orgs = await db
    .selectFrom('orgs')
    .innerJoin('members', 'org_id', 'id')
    .select(['id', 'name'])
    .where('user_id', '=', caller.userId)
    .orderBy('joined_at')
    .execute();
  const org = orgs.find(({ id }) => id === caller.orgId);
  if (!org) throw new AetherError('unauthenticated', 'You are no longer a member of this org.');
  const otherOrgs = orgs.filter((other) => other !== org);
  const { userId: id, name, email, role, platformAdmin, adminMode, homeFolderId } = caller;
  return { id, name, email, role, platformAdmin, adminMode, homeFolderId, org, otherOrgs };
}
