// Changing a password, setting one by a link, and proving an address by one.
import { AetherError, hasCode } from '../../../common/errors.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import {
  type Call,
  type Caller,
  type Handler,
  HOUR,
  implement,
  implementPublic,
  MEMBER,
  ORG_ADMIN,
  type Platform,
  type PublicCall,
  spend,
  type Tx,
} from '../../platform/index.ts';
import { recheckAccess } from '../recheck.ts';
import { auditAccount, orgIdsOf } from './account-audit.ts';
import { evictHolders, isGovernedBy } from './custody.ts';
import { findMember } from './members.ts';
import { checkPassword, hashPassword } from './passwords.ts';
import { recordProvenAddress } from './proof.ts';
import { issueSession, membershipOf } from './sessions.ts';
import { originOfOrg } from './slugs.ts';
import { deadTicket, findTicket, issueTicket, spendTicket, type Ticket } from './tickets.ts';

const { account, members } = operations;

export function recoveryHandlers(platform: Platform): Handler[] {
  const { store, counters, now } = platform;
  return [
    implement(account.changePassword, {
      effect: 'write',
      needs: () => MEMBER,
      run: (call) => changePassword(platform, call),
    }),

    implement(members.resetLink, {
      effect: 'write',
      needs: () => ORG_ADMIN,
      async run({ input, caller, origin, transact }) {
        const { orgId } = caller;
        await spend(counters, {
          key: `reset-links:${caller.userId}`,
          most: 50,
          windowMs: HOUR,
          of: 'reset links',
        });
        return transact(async (tx) => {
          const member = await findMember(tx, { orgId, userId: input.id });
          if (!(await isGovernedBy(tx, member))) {
            throw new AetherError('forbidden', `${member.name}'s account reaches beyond this org.`, {
              remedy: 'They can reset their password by email, or ask the platform admin for a link.',
            });
          }
          const ticket = { user_id: member.userId, org_id: orgId, created_by: caller.userId };
          return { link: await resetLinkOf(platform, tx, { ...ticket, kind: 'org_reset' }, origin) };
        });
      },
    }),

    implementPublic(account.inspectLink, { run: ({ input }) => findTicket(store.db, input.secret, now()) }),

    implementPublic(account.resetPassword, { run: (call) => resetPassword(platform, call) }),

    implement(account.prove, {
      effect: 'write',
      needs: () => MEMBER,
      run: ({ input, caller, transact }) =>
        transact(async (tx) => {
          // Else the address's owner, by one click, would vouch for whoever typed it.
          const { user_id: userId } = await spendTicket(platform, tx, input.secret, ['proof']);
          if (userId !== caller.userId) {
            throw new AetherError('forbidden', `This link is not for ${caller.email}.`, {
              remedy: 'Sign in with the address that it was mailed to.',
            });
          }
          await recordProvenAddress(platform, tx, { userId, holdsAccount: await isSoleHolder(tx, caller) });
          return DONE;
        }),
    }),
  ];
}

/** A bound sign-in says nothing of who chose the account's own password. */
async function isSoleHolder(tx: Tx, { userId, boundToOrg }: Caller): Promise<boolean> {
  const user = await tx.selectFrom('users').selectAll().where('id', '=', userId).executeTakeFirstOrThrow();
  return !boundToOrg || user.password_hash === null || user.password_org_id !== null;
}

/** For a link that is handed over in person. It replaces any that was made the same way. */
export async function resetLinkOf(
  platform: Platform,
  tx: Tx,
  ticket: Ticket,
  origin?: string,
): Promise<string> {
  const { user_id, kind } = ticket;
  await tx
    .deleteFrom('tickets')
    .where((where) => where.and({ user_id, kind }))
    .execute();
  const [orgId] = await orgIdsOf(tx, user_id);
  return (await originOfOrg(platform, tx, orgId, origin)) + (await issueTicket(platform, tx, ticket));
}

async function changePassword(
  platform: Platform,
  { input, caller, address, transact, audit }: Call<{ current: string; password: string }>,
): Promise<typeof DONE> {
  const { userId, email } = caller;
  audit({ targetId: userId });
  await checkPassword(platform, { email, password: input.current, address }).catch((error: unknown) => {
    if (!hasCode(error, 'invalid_credentials')) throw error;
    throw new AetherError('forbidden', 'The current password is wrong.');
  });
  const password_hash = await hashPassword(platform, input.password);
  return transact(async (tx) => {
    await tx.updateTable('users').set({ password_hash }).where('id', '=', userId).execute();
    await endSignIns(tx, userId, caller.credentialId ?? '');
    for (const orgId of await orgIdsOf(tx, userId)) recheckAccess(platform, tx, orgId);
    return DONE;
  });
}

/** With the links that would give another. */
async function endSignIns(tx: Tx, user_id: string, keptId = ''): Promise<void> {
  await tx
    .deleteFrom('credentials')
    .where((where) => where.and({ user_id, kind: 'session' }))
    .where('id', '<>', keptId)
    .execute();
  await tx.deleteFrom('tickets').where('user_id', '=', user_id).where('kind', '<>', 'proof').execute();
}

async function resetPassword(
  platform: Platform,
  call: PublicCall<{ secret: string; password: string }>,
): Promise<{ signedIn: boolean }> {
  const { store, now } = platform;
  const { input, address, orgSlug } = call;
  const { email } = await findTicket(store.db, input.secret, now());
  const password_hash = await hashPassword(platform, input.password);
  const session = await store.transact(async (tx) => {
    const ticket = await spendTicket(platform, tx, input.secret, [
      'mailed_reset',
      'org_reset',
      'platform_reset',
    ]);
    const { user_id: userId, org_id: onlyOrgId = null } = ticket;
    if (onlyOrgId && !(await isGovernedBy(tx, { userId, orgId: onlyOrgId }))) throw deadTicket();
    await takeOver(platform, tx, ticket);
    await tx
      .updateTable('users')
      .set({ password_hash, password_org_id: onlyOrgId })
      .where('id', '=', userId)
      .execute();
    const details = { address, link: ticket.kind, madeBy: ticket.created_by };
    await auditAccount(platform, tx, { userId, operation: account.resetPassword.name, details });
    const membership = await membershipOf(tx, { email, orgSlug });
    const member = membership && { ...membership, boundToOrg: onlyOrgId !== null };
    return member && issueSession(platform, tx, { member, call, operation: operations.auth.signIn.name });
  });
  if (session) call.setSession(session);
  return { signedIn: session !== undefined };
}

/** Tokens and keys stay only where the address was proven: otherwise they may be somebody else's. */
async function takeOver(platform: Platform, tx: Tx, { user_id: userId, kind }: Ticket): Promise<void> {
  const user = await tx
    .selectFrom('users')
    .select('email_proven_at')
    .where('id', '=', userId)
    .executeTakeFirstOrThrow();
  if (user.email_proven_at === null) await evictHolders(tx, userId);
  else await endSignIns(tx, userId);
  if (kind === 'mailed_reset') await recordProvenAddress(platform, tx, { userId, holdsAccount: true });
}

/** For whoever has the server's data, and so needs no other right. */
export function createRecoveryLink(platform: Platform, email: string): Promise<string> {
  return platform.store.transact(async (tx) => {
    const { id: userId } = await tx
      .selectFrom('users')
      .select('id')
      .where('email', '=', email.trim().toLowerCase())
      .executeTakeFirstOrThrow(
        () =>
          new AetherError('not_found', `No account has the address ${email}.`, {
            remedy: 'Check the address, and --data.',
          }),
      );
    await auditAccount(platform, tx, { userId, operation: 'recover' });
    return resetLinkOf(platform, tx, { kind: 'platform_reset', user_id: userId });
  });
}
