import type { SqlBool } from 'kysely';
import { sql } from 'kysely';
import { DONE } from '../../common/operations/fields.ts';
import type { InboxItem } from '../../common/operations/inbox.ts';
import { operations } from '../../common/operations/index.ts';
import {
  type Caller,
  type Db,
  type Handler,
  HOUR,
  implement,
  MEMBER,
  newestFirst,
  type Page,
  type PageRequest,
  type Platform,
  readPage,
  spend,
} from '../platform/index.ts';
import { isShownTo, itemOf, selectItems } from './items.ts';
import { notify } from './notices.ts';

export function inboxHandlers({ store, counters, now }: Platform): Handler[] {
  return [
    implement(operations.inbox.list, {
      effect: 'read',
      needs: () => MEMBER,
      run: async ({ input, caller }) => ({
        ...(await listItems(store.db, caller, input)),
        unread: await countUnread(store.db, caller),
      }),
    }),

    implement(operations.inbox.markRead, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input: { ids }, caller, transact }) {
        if (ids?.length === 0) return DONE;
        await transact(async (tx) => {
          const ofOrg = sql<SqlBool>`(select org_id from resources where id = resource_id) = ${caller.orgId}`;
          const unread = tx
            .updateTable('inbox_items')
            .set({ read_at: now() })
            .where('user_id', '=', caller.userId)
            .where('read_at', 'is', null)
            .where(ofOrg);
          await (ids ? unread.where('id', 'in', ids) : unread).execute();
        });
        return DONE;
      },
    }),

    implement(operations.inbox.requestAccess, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input, caller, transact }) {
        await spend(counters, {
          key: `request-access:${caller.userId}`,
          most: 30,
          windowMs: HOUR,
          of: 'requests for access',
        });
        await transact(async (tx) => {
          const resource = await tx
            .selectFrom('resources')
            .select('owner_id')
            .where((where) => where.and({ id: input.id, org_id: caller.orgId, trashed_at: null }))
            .executeTakeFirst();
          if (!resource || resource.owner_id === caller.userId) return;
          await notify(
            tx,
            {
              userId: resource.owner_id,
              kind: 'access_requested',
              resourceId: input.id,
              actorId: caller.userId,
              note: input.note,
            },
            now(),
          );
        });
        return DONE;
      },
    }),
  ];
}

async function listItems(db: Db, caller: Caller, request: PageRequest): Promise<Page<InboxItem>> {
  const page = await readPage(selectItems(db, caller), newestFirst('inbox_items'), request);
  return { ...page, items: page.items.map(itemOf) };
}

async function countUnread(db: Db, caller: Caller): Promise<number> {
  const { count } = await db
    .selectFrom('inbox_items')
    .innerJoin('resources', 'resources.id', 'resource_id')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('read_at', 'is', null)
    .where(isShownTo(caller))
    .executeTakeFirstOrThrow();
  return count;
}
