// What block operations have changed, kept for each member until they have seen it.
import type { Node } from '@tiptap/pm/model';
import type { Selectable } from 'kysely';
import { MAX_MARKS } from '../../../common/documents/limits.ts';
import { newId } from '../../../common/ids.ts';
import type { BlockChange, BlockMark } from '../../../common/operations/blocks.ts';
import { type Caller, type Db, iso, type Tables, type Tx } from '../../platform/index.ts';
import type { Parts } from '../parts.ts';
import type { Applied } from './layout.ts';

const KEPT_TEXT = /^.{0,2000}/su;
const ROWS_AT_ONCE = 200;

type Row = Selectable<Tables['block_changes']> & { name: string; email: string; seen_by: string | null };

/** Call with the room locked, which keeps the numbers in order. */
export async function recordMarks(
  { platform, resources }: Parts,
  tx: Tx,
  { id, author }: { id: string; author: Caller },
  applied: Applied[],
  markdownOf: (node: Node) => string,
): Promise<void> {
  const shown = applied.filter(
    ({ change, was }) => change !== 'removed' || was?.type.name !== 'paragraph' || was.childCount > 0,
  );
  if (shown.length === 0) return;
  const latest = await tx
    .selectFrom('block_changes')
    .select(({ fn }) => fn.max('number').as('number'))
    .where('document_id', '=', id)
    .executeTakeFirst();
  const last = latest?.number ?? 0;
  const rows = shown.slice(0, MAX_MARKS).map((each, index) => ({
    id: newId(),
    document_id: id,
    number: last + index + 1,
    block_id: each.id,
    change: each.change,
    author_id: author.userId,
    via: author.via?.name ?? null,
    via_chat_id: author.via?.chatId ?? null,
    was: each.was ? startOf(markdownOf(each.was)) : null,
    after_id: each.afterId ?? null,
    created_at: platform.now(),
  }));
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    await tx
      .insertInto('block_changes')
      .values(rows.slice(start, start + ROWS_AT_ONCE))
      .execute();
  }
  await tx
    .deleteFrom('block_changes')
    .where('document_id', '=', id)
    .where('number', '<=', last + rows.length - MAX_MARKS)
    .execute();
  await resources.signal(tx, id);
}

function startOf(markdown: string): string {
  const start = KEPT_TEXT.exec(markdown)?.[0] ?? '';
  return (start === markdown ? start : `${start}…`).replaceAll('\0', ' ');
}

function changesOf(db: Db, id: string, userId: string): Promise<Row[]> {
  return db
    .selectFrom('block_changes')
    .innerJoin('users', 'users.id', 'author_id')
    .leftJoin('block_changes_seen as seen', (join) =>
      join.onRef('change_id', '=', 'block_changes.id').on('seen.user_id', '=', userId),
    )
    .selectAll('block_changes')
    .select(['users.name', 'users.email', 'seen.user_id as seen_by'])
    .where('document_id', '=', id)
    .orderBy('number')
    .execute();
}

/** One mark for each block, which sums up all that the member has not seen of it, in the order of `blockIds`. */
export async function listMarks(
  db: Db,
  id: string,
  userId: string,
  blockIds: string[],
): Promise<BlockMark[]> {
  const rows = await changesOf(db, id, userId);
  const positions = new Map<string | null, number>(blockIds.map((blockId, index) => [blockId, index]));
  const unseen = new Map<string, Row[]>();
  for (const row of rows)
    if (!row.seen_by) unseen.set(row.block_id, [...(unseen.get(row.block_id) ?? []), row]);

  const leaders = new Map(
    rows.filter((row) => row.change === 'removed').map((row) => [row.block_id, row.after_id]),
  );
  /** The block that a removed one followed may have been removed too. */
  const surviving = (afterId: string | null): string | null => {
    let leader = afterId;
    for (let steps = leaders.size; leader && !positions.has(leader); steps--)
      leader = steps > 0 ? (leaders.get(leader) ?? null) : null;
    return leader;
  };
  const positionOf = ({ blockId, afterId }: BlockMark): number =>
    positions.get(blockId) ?? (positions.get(afterId) ?? -1) + 0.5;
  return [...unseen.values()]
    .flatMap(markOf)
    .filter((mark) => positions.has(mark.blockId) === (mark.change !== 'removed'))
    .map((mark) => ({ ...mark, afterId: surviving(mark.afterId) }))
    .sort((one, other) => positionOf(one) - positionOf(other));
}

function markOf(rows: Row[]): BlockMark[] {
  const last = rows.at(-1) as Row;
  const has = (change: BlockChange): boolean => rows.some((row) => row.change === change);
  if (has('added') && last.change === 'removed') return [];
  const change =
    last.change === 'removed' ? last.change : ((['added', 'changed'] as const).find(has) ?? 'moved');
  const authors = new Map(
    rows.map(({ author_id: id, name, email, via }) => [
      `${id} ${via}`,
      { id, name, email, via: via ?? undefined },
    ]),
  );
  return [
    {
      id: last.id,
      blockId: last.block_id,
      change,
      by: [...authors.values()],
      at: iso(last.created_at),
      was: change === 'added' ? null : (rows.find((row) => row.was !== null)?.was ?? null),
      afterId: last.after_id,
    },
  ];
}

/** A mark stands for the changes to its block up to its own, so one made since stays unseen. */
export async function markSeen(
  tx: Tx,
  id: string,
  userId: string,
  markIds: string[] | undefined,
): Promise<void> {
  const rows = await changesOf(tx, id, userId);
  const named = new Set(markIds ?? rows.map((row) => row.id));
  const upTo = new Map(rows.filter((row) => named.has(row.id)).map((row) => [row.block_id, row.number]));
  const seen = rows.filter((row) => !row.seen_by && row.number <= (upTo.get(row.block_id) ?? 0));
  if (seen.length === 0) return;
  await tx
    .insertInto('block_changes_seen')
    .values(seen.map((row) => ({ change_id: row.id, user_id: userId })))
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

/** The block at which the assistant of a chat last worked. */
export async function lastBlockOf(db: Db, documentId: string, chatId: string): Promise<string | null> {
  const row = await db
    .selectFrom('block_changes')
    .select(['change', 'block_id', 'after_id'])
    .where((where) => where.and({ document_id: documentId, via_chat_id: chatId }))
    .orderBy('number', 'desc')
    .limit(1)
    .executeTakeFirst();
  return (row?.change === 'removed' ? row.after_id : row?.block_id) ?? null;
}
