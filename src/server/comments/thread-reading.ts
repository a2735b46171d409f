import type { Selectable, SelectQueryBuilder } from 'kysely';
import type * as Y from 'yjs';
import { QUOTE_LENGTH } from '../../common/comments/limits.ts';
import type { ThreadState } from '../../common/comments/states.ts';
import { AetherError, notFound } from '../../common/errors.ts';
import { cellsOf } from '../../common/notebooks/model.ts';
import type { Thread } from '../../common/operations/comments.ts';
import { shortened } from '../../common/words.ts';
import type { Viewer } from '../access/index.ts';
import { type Db, iso, type Tables } from '../platform/index.ts';
import type { Anchor } from './anchors/anchor.ts';
import { forAll, namesFor } from './writings.ts';

export type ThreadRow = Selectable<Tables['threads']>;
export type StandingRow = ThreadRow & { state: ThreadState };

export function selectThreads(db: Db, resourceId: string): SelectQueryBuilder<Tables, 'threads', ThreadRow> {
  return db.selectFrom('threads').selectAll().where('resource_id', '=', resourceId);
}

export function isStanding(row: ThreadRow): row is StandingRow {
  return row.state !== 'removed';
}

export async function findThread(db: Db, resourceId: string, id: string): Promise<StandingRow> {
  const row = await selectThreads(db, resourceId).where('id', '=', id).executeTakeFirst();
  if (!row || !isStanding(row))
    throw new AetherError('not_found', 'There is no such thread. It may have been deleted.');
  return row;
}

export async function hostOf(
  db: Db,
  id: string,
): Promise<{ type: 'document' | 'notebook'; ownerId: string }> {
  const { type, owner_id } = await db
    .selectFrom('resources')
    .select(['type', 'owner_id'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow(() => notFound('resource'));
  if (type === 'document' || type === 'notebook') return { type, ownerId: owner_id };
  throw new AetherError('invalid_input', `A ${type} has no comments. Documents and notebooks do.`);
}

/** Whether a cell is still there is for `withCell` to say. */
export async function threadsOf(db: Db, viewer: Viewer, rows: StandingRow[]): Promise<Thread[]> {
  const ids = rows.map(({ id }) => id);
  const comments = await forAll(ids, (some) =>
    db.selectFrom('comments').selectAll().where('thread_id', 'in', some).orderBy('position').execute(),
  );
  const anchors = await forAll(ids, (some) =>
    db.selectFrom('thread_anchors').selectAll().where('thread_id', 'in', some).orderBy('part').execute(),
  );
  const names = await namesFor(
    db,
    viewer,
    comments,
    rows.flatMap((row) => row.resolved_by ?? []),
  );
  const threads = new Map(
    rows.map((row): [string, Thread] => [
      row.id,
      {
        id: row.id,
        state: row.state,
        quote: row.quote,
        text: '',
        cellId: row.cell_id,
        ranges: [],
        orphaned: row.cell_id === null,
        resolvedBy: row.resolved_by === null ? null : names.person(row.resolved_by),
        resolvedAt: iso(row.resolved_at),
        comments: [],
        revision: row.revision,
      },
    ]),
  );
  for (const row of comments) {
    const thread = threads.get(row.thread_id) as Thread;
    const comment = names.writingOf(row);
    thread.comments.push(comment);
    thread.text ||= shortened(comment.text, QUOTE_LENGTH);
  }
  for (const row of anchors) {
    const thread = threads.get(row.thread_id) as Thread;
    const { at } = JSON.parse(row.anchor) as Anchor;
    if (!at) continue;
    thread.ranges.push({ first: at.first, last: at.last });
    thread.orphaned = false;
  }
  return [...threads.values()];
}

export function withCell(doc: Y.Doc, thread: Thread): Thread {
  return thread.cellId === null ? thread : { ...thread, orphaned: !cellsOf(doc).has(thread.cellId) };
}

export async function readThread(db: Db, viewer: Viewer, resourceId: string, id: string): Promise<Thread> {
  const [thread] = await threadsOf(db, viewer, [await findThread(db, resourceId, id)]);
  return thread as Thread;
}
