// The platform admin's view of all orgs and users.
import { type Expression, type SqlBool, sql } from 'kysely';
import { AetherError, notFound } from '../../../common/errors.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import {
  type Handler,
  holdsWord,
  implement,
  iso,
  newestFirst,
  originOfSlug,
  PLATFORM_ADMIN,
  type Platform,
  readPage,
  type Tx,
} from '../../platform/index.ts';
import { recheckAccess } from '../recheck.ts';
import { wordsOf } from '../words.ts';
import { orgIdsOf } from './account-audit.ts';
import { firstAdminLink } from './orgs.ts';
import { keepPlatformAdmin } from './platform-admins.ts';
import { makePlatformAdmin } from './proof.ts';
import { resetLinkOf } from './recovery.ts';
import { setSlug } from './slugs.ts';

const { platform: contracts } = operations;
const needs = (): typeof PLATFORM_ADMIN => PLATFORM_ADMIN;

function hasWords(search = ''): Expression<SqlBool>[] {
  return wordsOf(search).map((word) => holdsWord('search_key', word));
}

export function orgDirectoryHandlers(platform: Platform): Handler[] {
  const { store, config } = platform;
  const findOrg = (tx: Tx, id: string): Promise<{ name: string }> =>
    tx
      .selectFrom('orgs')
      .select('name')
      .where('id', '=', id)
      .executeTakeFirstOrThrow(() => notFound('org'));
  return [
    implement(contracts.orgs, {
      effect: 'read',
      needs,
      async run({ input }) {
        const keyed = store.db
          .selectFrom('orgs')
          .selectAll()
          .select(sql`lower(name || ' ' || slug)`.as('search_key'));
        const query = store.db
          .selectFrom(keyed.as('org'))
          .select(['id', 'name', 'slug', 'created_at'])
          .select(sql<number>`(select count(*) from members where org_id = org.id)`.as('members'))
          .where((where) => where.and(hasWords(input.search)));
        const { items, nextCursor } = await readPage(query, newestFirst('org'), input);
        const orgs = items.map(({ created_at, ...org }) => ({
          ...org,
          url: config.baseDomain ? originOfSlug(config, platform.url, org.slug) : null,
          createdAt: iso(created_at),
        }));
        return { items: orgs, nextCursor };
      },
    }),

    implement(contracts.setSlug, {
      effect: 'write',
      needs,
      run: ({ input: { id, slug }, transact, audit }) =>
        transact(async (tx) => {
          audit({ ...(await findOrg(tx, id)), slug });
          await setSlug(platform, tx, id, slug);
          return DONE;
        }),
    }),

    implement(contracts.inviteAdmin, {
      effect: 'write',
      needs,
      run: ({ input: { id: orgId }, caller, origin, transact, audit }) =>
        transact(async (tx) => {
          audit(await findOrg(tx, orgId));
          if (await tx.selectFrom('members').select('user_id').where('org_id', '=', orgId).executeTakeFirst())
            throw new AetherError('conflict', 'This org has its own admin.', {
              remedy: 'Ask them for a link.',
            });
          await tx.deleteFrom('invites').where('org_id', '=', orgId).execute();
          return { link: await firstAdminLink(platform, tx, { orgId, createdBy: caller.userId, origin }) };
        }),
    }),
  ];
}

export function userDirectoryHandlers(platform: Platform): Handler[] {
  const { db } = platform.store;
  const findUser = (tx: Tx, id: string): Promise<{ name: string; email: string }> =>
    tx
      .selectFrom('users')
      .select(['name', 'email'])
      .where('id', '=', id)
      .executeTakeFirstOrThrow(() => notFound('user'));
  return [
    implement(contracts.users, {
      effect: 'read',
      needs,
      async run({ input }) {
        const keyed = db
          .selectFrom('users')
          .selectAll()
          .select(sql`lower(name || ' ' || email)`.as('search_key'));
        const query = db
          .selectFrom(keyed.as('account'))
          .selectAll()
          .where((where) => where.and(hasWords(input.search)));
        const { items, nextCursor } = await readPage(query, newestFirst('account'), input);
        const memberships = await db
          .selectFrom('members')
          .innerJoin('orgs', 'orgs.id', 'org_id')
          .select(['user_id', 'name'])
          .where('user_id', 'in', ['', ...items.map(({ id }) => id)])
          .orderBy('joined_at')
          .execute();
        const users = items.map(({ id, name, email, ...row }) => ({
          id,
          name,
          email,
          platformAdmin: row.platform_admin === 1,
          emailProven: row.email_proven_at !== null,
          orgs: memberships.filter(({ user_id }) => user_id === id).map((org) => org.name),
          createdAt: iso(row.created_at),
        }));
        return { items: users, nextCursor };
      },
    }),

    implement(contracts.setAdmin, {
      effect: 'write',
      needs,
      run: ({ input: { id, on }, transact, audit }) =>
        transact(async (tx) => {
          audit({ ...(await findUser(tx, id)), on });
          if (on) await makePlatformAdmin(tx, id);
          else await takeFlag(platform, tx, id);
          for (const orgId of await orgIdsOf(tx, id)) recheckAccess(platform, tx, orgId);
          return DONE;
        }),
    }),

    implement(contracts.resetLink, {
      effect: 'write',
      needs,
      run: ({ input: { id }, caller, origin, transact, audit }) =>
        transact(async (tx) => {
          audit(await findUser(tx, id));
          const ticket = { kind: 'platform_reset', user_id: id, created_by: caller.userId } as const;
          return { link: await resetLinkOf(platform, tx, ticket, origin) };
        }),
    }),
  ];
}

/** With the links that only a platform admin could have made. */
async function takeFlag(platform: Platform, tx: Tx, userId: string): Promise<void> {
  await tx.updateTable('users').set({ platform_admin: 0 }).where('id', '=', userId).execute();
  await keepPlatformAdmin(platform, tx);
  await tx
    .deleteFrom('tickets')
    .where((where) => where.and({ created_by: userId, kind: 'platform_reset' }))
    .execute();
  const ownOrgs = tx
    .selectFrom('members')
    .select('org_id')
    .where((where) => where.and({ user_id: userId, role: 'admin' }));
  await tx
    .deleteFrom('invites')
    .where('created_by', '=', userId)
    .where('org_id', 'not in', ownOrgs)
    .execute();
}
