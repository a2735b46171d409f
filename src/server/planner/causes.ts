// What puts a turn in the queue. Each runs in the transaction of the message or decision, so neither is lost alone.
import { AetherError } from '../../common/errors.ts';
import type { ChatMessage } from '../../common/operations/comments.ts';
import { addressesPlanner } from '../../common/planner/address.ts';
import type { Viewer } from '../access/index.ts';
import { textForAnyone } from '../comments/index.ts';
import type { SettledHook } from '../decisions/index.ts';
import { hasModel } from '../models/index.ts';
import type { Db, Tx } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { enqueue, liveTurns } from './queue.ts';

const MOST_WAITING_MESSAGES = 20;

/** From someone who may not edit, or with no model, a message to the Planner is only talk. */
export async function onMessage(
  parts: Parts,
  tx: Tx,
  { documentId, by, message }: { documentId: string; by: Viewer; message: ChatMessage },
): Promise<void> {
  if (message.assistant || !addressesPlanner(message.body)) return;
  const { actions } = await parts.resources.get(tx, by, documentId);
  if (!actions.includes('edit') || !(await hasModel(parts.platform, tx, by.orgId))) return;
  const waiting = (await liveTurns(tx, documentId)).filter(
    ({ cause, state }) => cause === 'message' && state === 'queued',
  );
  if (waiting.length >= MOST_WAITING_MESSAGES) {
    throw new AetherError(
      'conflict',
      `${MOST_WAITING_MESSAGES} messages are waiting for the Planner already.`,
      {
        remedy: 'Wait for it, or take one off its queue.',
      },
    );
  }
  const request = textForAnyone(message);
  await enqueue(parts, tx, by, { document_id: documentId, cause: 'message', source_id: message.id, request });
}

export async function onSettled(parts: Parts, ...[tx, settled]: Parameters<SettledHook>): Promise<void> {
  const { documentId, source, sourceId, subject, by } = settled;
  if (!(await hasModel(parts.platform, tx, by.orgId))) return;
  const turn = { document_id: documentId, source_id: sourceId };
  if (source === 'comment')
    return enqueue(parts, tx, by, {
      ...turn,
      cause: 'comment',
      request: `Apply the comment on “${subject}”`,
    });

  const questions = await ownQuestions(tx, documentId);
  const isLast =
    questions.some(({ id }) => id === sourceId) && questions.every(({ state }) => state !== 'open');
  const isQueued = (await liveTurns(tx, documentId)).some(
    ({ cause, state }) => cause === 'answers' && state === 'queued',
  );
  if (isLast && !isQueued && questions.some(isPending))
    await enqueue(parts, tx, by, { ...turn, cause: 'answers', request: "Go on with the team's answers" });
}

interface OwnQuestion {
  id: string;
  state: string;
  decision_id: string | null;
  targets: string | null;
}

export function isPending({ decision_id, targets }: OwnQuestion): boolean {
  return decision_id !== null && targets === null;
}

/** The questions that the Planner has asked in a document, each with the decision that stands on it. */
export function ownQuestions(db: Db, documentId: string): Promise<OwnQuestion[]> {
  return db
    .selectFrom('questions')
    .innerJoin('planner_turns', 'planner_turns.id', 'questions.via_chat_id')
    .leftJoin('decisions', (join) =>
      join
        .onRef('decisions.document_id', '=', 'questions.document_id')
        .onRef('decisions.source_id', '=', 'questions.id')
        .on('decisions.reopened_at', 'is', null),
    )
    .select(['questions.id', 'questions.state', 'decisions.id as decision_id', 'decisions.targets'])
    .where('questions.document_id', '=', documentId)
    .execute();
}
