import { type RawBuilder, type Selectable, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import type { InboxItem } from '../../common/operations/inbox.ts';
import { permits } from '../access/index.ts';
import { type Caller, type Db, iso, type Tables } from '../platform/index.ts';

type ItemRow = Selectable<Tables['inbox_items']> &
  Pick<InboxItem['resource'], 'type' | 'name'> & { actor_name: string | null; actor_email: string | null };

/** An item shows only while its reader may view what it is about. */
export function isShownTo(caller: Caller): RawBuilder<SqlBool> {
  return sql`inbox_items.user_id = ${caller.userId} and resources.trashed_at is null and ${permits(caller, 'view')}`;
}

export function selectItems(db: Db, caller: Caller): SelectQueryBuilder<Tables, 'inbox_items', ItemRow> {
  return db
    .selectFrom('inbox_items')
    .innerJoin('resources', 'resources.id', 'resource_id')
    .leftJoin('users', 'users.id', 'actor_id')
    .selectAll('inbox_items')
    .select(['resources.type', 'resources.name', 'users.name as actor_name', 'users.email as actor_email'])
    .where(isShownTo(caller)) as unknown as SelectQueryBuilder<Tables, 'inbox_items', ItemRow>;
}

export function itemOf(row: ItemRow): InboxItem {
  return {
    id: row.id,
    kind: row.kind,
    actor: row.actor_id
      ? { id: row.actor_id, name: row.actor_name ?? '', email: row.actor_email ?? '' }
      : null,
    resource: { id: row.resource_id, type: row.type, name: row.name },
    note: row.note,
    place: row.place,
    createdAt: iso(row.created_at),
    read: row.read_at !== null,
  };
}
