import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { AetherError } from '../../../common/errors.ts';

export interface PageRequest {
  limit: number;
  cursor?: string | undefined;
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export interface PageOrder<Row> {
  /** Columns that are never null, and unique together. */
  by: { column: string; type: 'string' | 'number'; of(row: Row): string | number }[];
  direction: 'asc' | 'desc';
}

/** For a list that is not in the store, whose cursor counts the items before. */
export function offsetOf({ cursor = '0' }: PageRequest): number {
  if (/^\d{1,9}$/.test(cursor)) return Number(cursor);
  throw new AetherError('invalid_input', 'cursor: not one that this list gave out.');
}

/** Newest first, for a table whose ids come from `newId`. */
export function newestFirst(table: string): PageOrder<{ id: string }> {
  return { by: [{ column: `${table}.id`, type: 'string', of: (row) => row.id }], direction: 'desc' };
}

/** Reads one page by key, not by offset, so a late page costs no more than the first. */
export async function readPage<Database, Table extends keyof Database, Row>(
  query: SelectQueryBuilder<Database, Table, Row>,
  order: PageOrder<NoInfer<Row>>,
  { limit, cursor }: PageRequest,
): Promise<Page<Row>> {
  return pageOf(
    (await inOrder(query, order, cursor)
      .limit(limit + 1)
      .execute()) as Row[],
    order,
    limit,
  );
}

/** The rows after a cursor, or all. */
export function inOrder<Database, Table extends keyof Database, Row>(
  query: SelectQueryBuilder<Database, Table, Row>,
  order: PageOrder<never>,
  cursor?: string,
): SelectQueryBuilder<Database, Table, Row> {
  let ordered = cursor === undefined ? query : query.where(afterCursor(order, cursor));
  for (const { column } of order.by) ordered = ordered.orderBy(sql.ref(column), order.direction);
  return ordered;
}

/** `rows` has one more than `limit` if there is another page. */
export function pageOf<Row>(rows: Row[], order: PageOrder<Row>, limit: number): Page<Row> {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { items: rows.slice(0, limit), nextCursor: last ? cursorOf(order, last) : null };
}

export function cursorOf<Row>(order: PageOrder<Row>, row: Row): string {
  return Buffer.from(JSON.stringify(order.by.map((column) => column.of(row)))).toString('base64url');
}

function afterCursor<Row>(order: PageOrder<Row>, cursor: string): Expression<SqlBool> {
  const columns = sql.join(order.by.map(({ column }) => sql.ref(column)));
  const beyond = sql.raw(order.direction === 'asc' ? '>' : '<');
  // Without the cast, PostgreSQL fails on a number too large for the column.
  const values = keyOf(order, cursor).map((value) =>
    typeof value === 'number' ? sql`cast(${value} as bigint)` : value,
  );
  return sql`(${columns}) ${beyond} (${sql.join(values)})`;
}

function keyOf<Row>(order: PageOrder<Row>, cursor: string): unknown[] {
  const refusal = new AetherError('invalid_input', 'cursor: not one that this list gave out.', {
    remedy: 'Pass `nextCursor` of the page before, unchanged.',
  });
  let key: unknown;
  try {
    key = JSON.parse(Buffer.from(cursor, 'base64url').toString());
  } catch {
    throw refusal;
  }
  const fits = (value: unknown, index: number): boolean =>
    order.by[index]?.type === 'number'
      ? Number.isSafeInteger(value)
      : typeof value === 'string' && !value.includes('\0');
  if (!Array.isArray(key) || key.length !== order.by.length || !key.every(fits)) throw refusal;
  return key;
}
