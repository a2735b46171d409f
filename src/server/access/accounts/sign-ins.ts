// A member's browser sign-ins: listing and ending them, and moving one to another org.
import type { ExpressionBuilder, ExpressionWrapper, SqlBool } from 'kysely';
import { AetherError, notFound } from '../../../common/errors.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import {
  type Call,
  type Caller,
  type Db,
  type Handler,
  implement,
  implementPublic,
  iso,
  MEMBER,
  type Platform,
  type Tables,
  type Tx,
} from '../../platform/index.ts';
import { recheckAccess } from '../recheck.ts';
import { callerFor, isInBrowser } from './credentials.ts';
import { issueSession, startSession } from './sessions.ts';
import { originOfOrg } from './slugs.ts';
import { deadTicket, issueTicket, spendTicket } from './tickets.ts';

const { sessions } = operations;

type Filter = (
  where: ExpressionBuilder<Tables, 'credentials'>,
) => ExpressionWrapper<Tables, 'credentials', SqlBool>;

async function spansOrgs(db: Db, caller: Caller): Promise<boolean> {
  return !caller.boundToOrg && (await isInBrowser(db, caller));
}

async function signInsOf(db: Db, caller: Caller): Promise<Filter> {
  const inOrg = (await spansOrgs(db, caller)) ? {} : { org_id: caller.orgId };
  return (where) => where.and({ kind: 'session', user_id: caller.userId, ...inOrg });
}

export function signInHandlers(platform: Platform): Handler[] {
  const { db } = platform.store;

  async function end(tx: Tx, caller: Caller, which: Filter): Promise<number> {
    const own = await signInsOf(tx, caller);
    const ended = await tx.deleteFrom('credentials').where(own).where(which).returning('org_id').execute();
    for (const orgId of new Set(ended.map(({ org_id }) => org_id))) recheckAccess(platform, tx, orgId);
    return ended.length;
  }

  return [
    implement(sessions.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ caller }) {
        const rows = await db
          .selectFrom('credentials')
          .selectAll()
          .select(({ selectFrom }) =>
            selectFrom('orgs').select('orgs.name').whereRef('orgs.id', '=', 'org_id').as('orgName'),
          )
          .where(await signInsOf(db, caller))
          .where('expires_at', '>', platform.now())
          .orderBy('id', 'desc')
          .execute();
        const items = rows.map(({ id, name, orgName, address, created_at, last_used_at }) => ({
          id,
          name,
          orgName: orgName ?? '',
          address,
          current: id === caller.credentialId,
          createdAt: iso(created_at),
          lastUsedAt: iso(last_used_at),
        }));
        return { items };
      },
    }),

    implement(sessions.revoke, {
      effect: 'destroy',
      needs: () => MEMBER,
      run: ({ input, caller, transact }) =>
        transact(async (tx) => {
          if ((await end(tx, caller, (where) => where('id', '=', input.id))) === 0) throw notFound('sign-in');
          return DONE;
        }),
    }),

    implement(sessions.revokeOthers, {
      effect: 'destroy',
      needs: () => MEMBER,
      async run({ caller, transact }) {
        await transact((tx) => end(tx, caller, (where) => where('id', '<>', caller.credentialId ?? '')));
        return DONE;
      },
    }),

    implement(sessions.switchOrg, {
      effect: 'write',
      needs: () => MEMBER,
      run: (call) => switchOrg(platform, call),
    }),

    implementPublic(sessions.enter, {
      run: (call) =>
        startSession(platform, call, sessions.enter.name, async (tx) => {
          const { user_id, org_id } = await spendTicket(platform, tx, call.input.secret, ['entry']);
          const member = await callerFor(tx, { userId: user_id, orgId: org_id ?? '' });
          if (!member) throw deadTicket();
          return member;
        }),
    }),
  ];
}

/** A cookie belongs to its host, so with subdomains the browser carries a ticket to the other one. */
async function switchOrg(platform: Platform, call: Call<{ orgId: string }>): Promise<{ url: string }> {
  const {
    caller,
    input: { orgId },
  } = call;
  const { db } = platform.store;
  if (!(await spansOrgs(db, caller))) {
    throw new AetherError('forbidden', 'This sign-in or token is for its own org alone.', {
      remedy: 'Sign in to the other org.',
    });
  }
  const member = await callerFor(db, { userId: caller.userId, orgId });
  if (!member) throw notFound('org');
  if (platform.config.baseDomain) {
    const ticket = { kind: 'entry', user_id: caller.userId, org_id: orgId } as const;
    const path = await call.transact((tx) => issueTicket(platform, tx, ticket));
    return { url: (await originOfOrg(platform, db, orgId)) + path };
  }
  const secret = await call.transact(async (tx) => {
    await tx
      .deleteFrom('credentials')
      .where('id', '=', caller.credentialId)
      .returning('id')
      .executeTakeFirstOrThrow(() => notFound('sign-in'));
    recheckAccess(platform, tx, caller.orgId);
    return issueSession(platform, tx, { member, call, operation: sessions.enter.name });
  });
  call.setSession(secret);
  return { url: '/library' };
}
