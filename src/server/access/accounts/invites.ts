import type { Selectable } from 'kysely';
import { AetherError, hasCode, notFound } from '../../../common/errors.ts';
import { newId } from '../../../common/ids.ts';
import type { Invite, Me, Role } from '../../../common/operations/accounts.ts';
import type { ParsedInputOf } from '../../../common/operations/contract.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import {
  type Caller,
  DAY,
  type Db,
  digestOf,
  type Handler,
  implement,
  implementPublic,
  iso,
  newSecret,
  ORG_ADMIN,
  type Platform,
  type PublicCall,
  type Tables,
  type Tx,
} from '../../platform/index.ts';
import { isGovernedBy } from './custody.ts';
import { applyStaged } from './group-members.ts';
import { addMember, createFirstAdmin, createUser } from './joining.ts';
import { checkPassword, hashPassword, type PasswordHolder, passwordOfOneOrg } from './passwords.ts';
import { startSession } from './sessions.ts';
import { originOfOrg } from './slugs.ts';

type InviteRow = Selectable<Tables['invites']>;
type AcceptCall = PublicCall<ParsedInputOf<typeof operations.invites.accept>>;

interface NewInvite {
  orgId: string | null;
  createdBy: string | null;
  origin: string;
  role: Role;
  email?: string | undefined;
  maxUses?: number;
  expiresInDays?: number;
}

/** The secret follows `#`, so a browser never sends it in a request line, and no log or referrer holds it. */
export async function createInvite(
  tx: Tx,
  invite: NewInvite,
  now: number,
): Promise<Invite & { link: string }> {
  const secret = newSecret();
  const row: InviteRow = {
    id: newId(now),
    secret_digest: digestOf(secret),
    org_id: invite.orgId,
    role: invite.role,
    email: invite.email ?? null,
    uses: 0,
    max_uses: invite.maxUses ?? 1,
    created_by: invite.createdBy,
    created_at: now,
    expires_at: now + (invite.expiresInDays ?? 7) * DAY,
  };
  await tx.insertInto('invites').values(row).execute();
  return { ...inviteOf(row), link: `${invite.origin}/join#${secret}` };
}

function inviteOf(row: InviteRow): Invite {
  const { id, role, email, uses } = row;
  return {
    id,
    role,
    email,
    uses,
    maxUses: row.max_uses,
    createdAt: iso(row.created_at),
    expiresAt: iso(row.expires_at),
  };
}

/** Queues the mail in the transaction that makes the invite. */
export type InviteMailer = (
  tx: Tx,
  by: Caller,
  invite: { email: string; path: string; expiresInDays: number },
) => Promise<void>;

export function inviteHandlers(platform: Platform, mailInvite: InviteMailer): Handler[] {
  const { store, now } = platform;
  const { invites } = operations;
  return [
    implement(invites.create, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      run({ input, caller, origin, transact, audit }) {
        audit(input);
        const { email, send, expiresInDays } = input;
        if (send && !email) throw new AetherError('invalid_input', 'email: is required to send the link.');
        return transact(async (tx) => {
          const maker = { orgId: caller.orgId, createdBy: caller.userId };
          const base = await originOfOrg(platform, tx, caller.orgId, origin);
          const invite = await createInvite(tx, { ...input, ...maker, origin: base }, now());
          if (send && email)
            await mailInvite(tx, caller, { email, path: invite.link.slice(base.length), expiresInDays });
          return invite;
        });
      },
    }),

    implement(invites.list, {
      effect: 'read',
      needs: () => ORG_ADMIN,
      async run({ caller }) {
        const rows = await store.db
          .selectFrom('invites')
          .selectAll()
          .where('org_id', '=', caller.orgId)
          .where('expires_at', '>', now())
          .whereRef('uses', '<', 'max_uses')
          .orderBy('id', 'desc')
          .execute();
        return { items: rows.map(inviteOf) };
      },
    }),

    implement(invites.revoke, {
      effect: 'destroy',
      needs: () => ORG_ADMIN,
      run: ({ input, caller, transact }) =>
        transact(async (tx) => {
          await tx
            .deleteFrom('invites')
            .where((where) => where.and({ id: input.id, org_id: caller.orgId }))
            .returning('id')
            .executeTakeFirstOrThrow(() => notFound('invite'));
          return DONE;
        }),
    }),

    implementPublic(invites.inspect, {
      async run({ input }) {
        const { org_id, orgName, role, email } = await findOpenInvite(store.db, input.secret, now());
        return { orgId: org_id, orgName, role, email };
      },
    }),

    implementPublic(invites.accept, { run: (call) => accept(platform, call) }),
  ];
}

async function findOpenInvite(
  db: Db,
  secret: string,
  now: number,
): Promise<InviteRow & { orgName: string | null }> {
  return db
    .selectFrom('invites')
    .leftJoin('orgs', 'orgs.id', 'org_id')
    .selectAll('invites')
    .select('orgs.name as orgName')
    .where('secret_digest', '=', digestOf(secret))
    .where('expires_at', '>', now)
    .whereRef('uses', '<', 'max_uses')
    .executeTakeFirstOrThrow(deadLink);
}

function deadLink(): AetherError {
  return new AetherError('link_expired', 'This link has been used, has expired or was revoked.', {
    remedy: 'Sign in if you have already joined, or ask an admin for a new link.',
  });
}

async function accept(platform: Platform, call: AcceptCall): Promise<Me> {
  const { store, now } = platform;
  const { input } = call;
  const invite = await findOpenInvite(store.db, input.secret, now());
  if (invite.email && invite.email !== input.email) {
    throw new AetherError('forbidden', `This link is for ${invite.email}.`, { remedy: 'Use that address.' });
  }
  const existing = await existingAccount(platform, call);
  if (existing?.onlyOrgId && existing.onlyOrgId !== invite.org_id) throw passwordOfOneOrg();
  const existingId = existing?.userId;
  const user = { ...input, passwordHash: existingId ? '' : await hashPassword(platform, input.password) };

  return startSession(platform, call, operations.invites.accept.name, async (tx) => {
    await tx
      .updateTable('invites')
      .set((column) => ({ uses: column('uses', '+', 1) }))
      .where('id', '=', invite.id)
      .whereRef('uses', '<', 'max_uses')
      .returning('id')
      .executeTakeFirstOrThrow(deadLink);
    if (!invite.org_id) {
      if (!input.orgName) throw new AetherError('invalid_input', 'orgName: is required for the first admin.');
      return createFirstAdmin(platform, tx, { ...user, orgName: input.orgName });
    }
    const member = { orgId: invite.org_id, userId: existingId ?? (await createUser(tx, user, now())) };
    if (existing?.onlyOrgId && !(await isGovernedBy(tx, member))) throw passwordOfOneOrg();
    await addMember(tx, { ...member, role: invite.role }, now());
    // Whoever holds a link for many could type anyone's address.
    if (invite.max_uses === 1 || invite.email) await applyStaged(platform, tx, member);
    return { ...member, boundToOrg: Boolean(existing?.onlyOrgId) };
  });
}

async function existingAccount(
  platform: Platform,
  { input, address }: AcceptCall,
): Promise<PasswordHolder | undefined> {
  const user = await platform.store.db
    .selectFrom('users')
    .select('id')
    .where('email', '=', input.email)
    .executeTakeFirst();
  if (!user) return undefined;
  return checkPassword(platform, { ...input, address }).catch((error: unknown) => {
    if (!hasCode(error, 'invalid_credentials')) throw error;
    throw new AetherError(
      'invalid_credentials',
      `${input.email} already has an account, with another password.`,
      {
        remedy:
          "Give that account's password to join with it. If you know of none, reset it from the sign-in page first.",
      },
    );
  });
}
