// Decisions in the store. Nothing in a document's text can write, change or remove one.
import type { Answer } from '../../common/decisions/answers.ts';
import type { Target } from '../../common/decisions/links.ts';
import { newId } from '../../common/ids.ts';
import type { Decision } from '../../common/operations/decisions.ts';
import { peopleOf } from '../access/index.ts';
import { type Db, iso, type Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';

/** A question or a comment thread. */
export interface Matter {
  documentId: string;
  sourceId: string;
}

export interface NewDecision extends Matter, Pick<Decision, 'source' | 'subject'> {
  answer: Answer;
  userId: string;
}

export type StoredDecision = Omit<Decision, 'link' | 'blocks'> & { targets: Target[] | null };

export async function recordDecision(
  { platform, resources }: Parts,
  tx: Tx,
  made: NewDecision,
): Promise<void> {
  await tx
    .insertInto('decisions')
    .values({
      id: newId(platform.now()),
      document_id: made.documentId,
      source: made.source,
      source_id: made.sourceId,
      subject: made.subject,
      answer: JSON.stringify(made.answer),
      decided_by: made.userId,
      decided_at: platform.now(),
    })
    .execute();
  await resources.touch(tx, made.documentId);
}

/** The decision that stands on a matter, if there is one, stands no longer. */
export async function markReopened(
  { platform, resources }: Parts,
  tx: Tx,
  { documentId, sourceId, userId }: Matter & { userId: string },
): Promise<void> {
  await tx
    .updateTable('decisions')
    .set({ reopened_by: userId, reopened_at: platform.now() })
    .where((where) => where.and({ document_id: documentId, source_id: sourceId, reopened_at: null }))
    .execute();
  await resources.touch(tx, documentId);
}

export async function readDecisions(
  db: Db,
  documentId: string,
  only: { id?: string; source_id?: string; reopened_at?: null } = {},
): Promise<StoredDecision[]> {
  const rows = await db
    .selectFrom('decisions')
    .selectAll()
    .where((where) => where.and({ ...only, document_id: documentId }))
    .orderBy('decided_at')
    .orderBy('id')
    .execute();
  const personOf = await peopleOf(
    db,
    rows.flatMap((row) => [row.decided_by, row.reopened_by ?? row.decided_by]),
  );
  return rows.map((row) => ({
    id: row.id,
    source: row.source,
    sourceId: row.source_id,
    subject: row.subject,
    answer: JSON.parse(row.answer),
    decidedBy: personOf(row.decided_by),
    decidedAt: iso(row.decided_at),
    reopenedBy: row.reopened_by === null ? null : personOf(row.reopened_by),
    reopenedAt: iso(row.reopened_at),
    targets: row.targets === null ? null : JSON.parse(row.targets),
  }));
}
