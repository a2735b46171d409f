// Questions in the store: reading them, and the one way to change their state.
import { summaryOf } from '../../common/decisions/answers.ts';
import { readDraft } from '../../common/decisions/drafts.ts';
import { AetherError, notFound } from '../../common/errors.ts';
import type { Question } from '../../common/operations/decisions.ts';
import { peopleOf } from '../access/index.ts';
import { type Db, iso, type Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { readDecisions } from './records.ts';

export interface QuestionRef {
  id: string;
  questionId: string;
}

type StoredQuestion = Omit<Question, 'draft'>;

async function readStored(db: Db, documentId: string, questionId?: string): Promise<StoredQuestion[]> {
  const rows = await db
    .selectFrom('questions')
    .selectAll()
    .where((where) => where.and({ document_id: documentId, id: questionId }))
    .orderBy('asked_at')
    .orderBy('id')
    .execute();
  const standing = await readDecisions(db, documentId, { source_id: questionId, reopened_at: null });
  const decisions = new Map(
    standing.map(({ sourceId, id, answer, decidedBy, decidedAt }) => [
      sourceId,
      { id, answer, decidedBy, decidedAt },
    ]),
  );
  const personOf = await peopleOf(
    db,
    rows.map((row) => row.asked_by),
  );
  return rows.map((row) => ({
    id: row.id,
    kind: row.kind,
    prompt: row.prompt,
    context: row.context,
    options: JSON.parse(row.options),
    state: row.state,
    askedBy: { ...personOf(row.asked_by), via: row.via ?? undefined },
    askedAt: iso(row.asked_at),
    decision: (row.state === 'answered' && decisions.get(row.id)) || null,
  }));
}

export async function findStored(db: Db, { id, questionId }: QuestionRef): Promise<StoredQuestion> {
  const [question] = await readStored(db, id, questionId);
  if (!question) throw notFound('question');
  return question;
}

export async function listQuestions({ platform, rooms }: Parts, documentId: string): Promise<Question[]> {
  const stored = await readStored(platform.store.db, documentId);
  if (stored.length === 0) return [];
  return rooms.read(documentId, (doc) => stored.map((each) => ({ ...each, draft: readDraft(doc, each) })));
}

export async function getQuestion({ platform, rooms }: Parts, ref: QuestionRef): Promise<Question> {
  const stored = await findStored(platform.store.db, ref);
  return { ...stored, draft: await rooms.read(ref.id, (doc) => readDraft(doc, stored)) };
}

/** What each open question asks, oldest first. */
export async function openPromptsOf(db: Db, documentId: string): Promise<string[]> {
  const open = await db
    .selectFrom('questions')
    .select('prompt')
    .where((where) => where.and({ document_id: documentId, state: 'open' }))
    .orderBy('asked_at')
    .execute();
  return open.map(({ prompt }) => prompt);
}

/** Of several who try at once one succeeds, and the others are told what happened. */
export async function moveQuestion(tx: Tx, ref: QuestionRef, to: Question['state']): Promise<void> {
  const { numUpdatedRows } = await tx
    .updateTable('questions')
    .set({ state: to })
    .where((where) => where.and({ id: ref.questionId, document_id: ref.id }))
    .where('state', to === 'open' ? '!=' : '=', 'open')
    .executeTakeFirstOrThrow();
  if (numUpdatedRows === 0n) throw refusalOf(await findStored(tx, ref));
}

export function refusalOf({ state, decision }: StoredQuestion): AetherError {
  if (state === 'open') return new AetherError('conflict', 'This question is open already.');
  const message = decision
    ? `${decision.decidedBy.name} answered first: ${summaryOf(decision.answer)}`
    : 'This question has been withdrawn.';
  return new AetherError('conflict', message, {
    remedy: 'Reopen it to decide again. Its draft is kept.',
    details: { state, decision },
  });
}
