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
  readSetting,
  type Tx,
} from '../../platform/index.ts';
import { recordAudit } from '../audit.ts';
import { recheckAccess } from '../recheck.ts';
import { browserName } from './browser-name.ts';
import { authenticate, type Entrant, issueCredential, type Membership, SESSION } from './credentials.ts';
import { hasUsers } from './joining.ts';
import { checkPassword, passwordOfOneOrg } from './passwords.ts';
import { originOfOrg } from './slugs.ts';
import { tokenOf } from './tokens.ts';

const ADMIN_MODE_MS = HOUR;

type SignInCall = PublicCall<{ email: string; password: string; orgId?: string | undefined }>;

export function sessionHandlers(platform: Platform): Handler[] {
  const { store, now } = platform;
  const { auth } = operations;
  return [
    implementPublic(auth.status, {
      async run({ orgSlug }) {
        const org = await store.db
          .selectFrom('orgs')
          .select('name')
          .where('slug', '=', orgSlug ?? '')
          .executeTakeFirst();
        return {
          setupNeeded: !(await hasUsers(store.db)),
          version: VERSION,
          registrationOpen: orgSlug === undefined && (await readSetting(store.db, 'registrationOpen')),
          sendsMail: platform.config.smtpUrl !== undefined,
          orgName: org?.name ?? null,
        };
      },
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
          await requireOwnHost(platform, tx, member, call);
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
  const { store } = platform;
  const secret = await store.transact(async (tx) =>
    issueSession(platform, tx, { member: await admit(tx), call, operation }),
  );
  call.setSession(secret);
  return describe(store.db, await authenticate(platform, secret));
}

/** An org's host signs in to no other org. */
async function requireOwnHost(
  platform: Platform,
  db: Db,
  { orgId }: Membership,
  { orgSlug }: PublicCall<unknown>,
): Promise<void> {
  if (orgSlug === undefined) return;
  const org = await db.selectFrom('orgs').select('slug').where('id', '=', orgId).executeTakeFirst();
  if (orgSlug === org?.slug) return;
  throw new AetherError('forbidden', "This is another org's address.", {
    remedy: `Go to ${await originOfOrg(platform, db, orgId)}.`,
  });
}

/** Gives the secret for the cookie. */
export async function issueSession(
  platform: Platform,
  tx: Tx,
  entrance: Omit<Entrance, 'outcome'>,
): Promise<string> {
  const { member, call } = entrance;
  await requireOwnHost(platform, tx, member, call);
  await auditEntrance(tx, { ...entrance, outcome: 'done' }, platform.now());
  const session = { ...SESSION, name: browserName(call.userAgent), address: call.address };
  return (await issueCredential(tx, member, session, platform.now())).secret;
}

/** The org that an account enters: the one asked for, or whose host this is, or else the one joined last. */
export function membershipOf(
  db: Db,
  { email, orgId, orgSlug }: { email: string; orgId?: string | undefined; orgSlug?: string | undefined },
): Promise<Membership | undefined> {
  let memberships = db
    .selectFrom('members')
    .innerJoin('users', 'users.id', 'user_id')
    .innerJoin('orgs', 'orgs.id', 'org_id')
    .select(['user_id as userId', 'org_id as orgId'])
    .where('email', '=', email)
    .orderBy('joined_at', 'desc');
  if (orgId) memberships = memberships.where('org_id', '=', orgId);
  else if (orgSlug !== undefined) memberships = memberships.where('slug', '=', orgSlug);
  return memberships.executeTakeFirst();
}

async function identify(platform: Platform, call: SignInCall, operation: string): Promise<Entrant> {
  const { store, now } = platform;
  const { input, orgSlug, address } = call;
  const member = await membershipOf(store.db, { ...input, orgSlug });
  const { onlyOrgId } = await checkPassword(platform, { ...input, address }).catch(async (error: unknown) => {
    if (member && hasCode(error, 'invalid_credentials')) {
      await store.transact((tx) => auditEntrance(tx, { member, call, operation, outcome: 'refused' }, now()));
    }
    throw error;
  });
  if (!member) {
    const which = input.orgId || orgSlug ? 'that' : 'any';
    throw new AetherError('forbidden', `${input.email} is not a member of ${which} org.`, {
      remedy: 'Ask an admin for an invite link.',
    });
  }
  if (onlyOrgId && onlyOrgId !== member.orgId) throw passwordOfOneOrg();
  return { ...member, boundToOrg: onlyOrgId !== null };
}

interface Entrance {
  member: Entrant;
  call: PublicCall<unknown>;
  operation: string;
  outcome: 'done' | 'refused';
}

function auditEntrance(tx: Tx, { member, call, operation, outcome }: Entrance, now: number): Promise<void> {
  return recordAudit(
    tx,
    {
      actor: { ...member, adminMode: false },
      operation,
      outcome,
      details: { address: call.address, provider: member.provider },
    },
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
  const user = await db
    .selectFrom('users')
    .select(['email_proven_at', 'password_hash'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  return {
    id,
    name,
    email,
    role,
    platformAdmin,
    adminMode,
    homeFolderId,
    org,
    otherOrgs,
    boundToOrg: caller.boundToOrg ?? false,
    emailProven: user.email_proven_at !== null,
    hasPassword: user.password_hash !== null,
    motd: await readSetting(db, 'motd'),
  };
}
