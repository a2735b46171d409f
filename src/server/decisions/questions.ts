import type * as Y from 'yjs';
import { ensureDraft, writeChoices, writeText } from '../../common/decisions/drafts.ts';
import { MAX_QUESTIONS } from '../../common/decisions/limits.ts';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { ParsedInputOf } from '../../common/operations/contract.ts';
import type { Question } from '../../common/operations/decisions.ts';
import { type Operations, operations } from '../../common/operations/index.ts';
import { insertCard } from '../documents/index.ts';
import { notify } from '../inbox/index.ts';
import {
  type Call,
  type Caller,
  type Handler,
  implement,
  may,
  type Need,
  type Tx,
} from '../platform/index.ts';
import type { Parts } from './parts.ts';
import {
  findStored,
  getQuestion,
  listQuestions,
  moveQuestion,
  type QuestionRef,
  refusalOf,
} from './question-records.ts';
import { markReopened, recordDecision } from './records.ts';
import { settleAnswer, settleChoices, settleOptions } from './wording.ts';

type CallOf<Verb extends keyof Operations['questions']> = Call<ParsedInputOf<Operations['questions'][Verb]>>;

const PLACE = 'panel=decisions';

export function questionHandlers(parts: Parts): Handler[] {
  const { questions } = operations;
  const writes = {
    effect: 'write',
    needs: ({ id }: { id: string }): Need => may('edit', 'document', id),
  } as const;
  return [
    implement(questions.list, {
      effect: 'read',
      needs: ({ id }) => may('view', 'document', id),
      run: async ({ input }) => ({ items: await listQuestions(parts, input.id) }),
    }),
    implement(questions.ask, { ...writes, run: (call) => ask(parts, call) }),
    implement(questions.draft, { ...writes, run: (call) => changeDraft(parts, call) }),
    implement(questions.answer, { ...writes, run: (call) => answer(parts, call) }),
    implement(questions.withdraw, { ...writes, run: (call) => withdraw(parts, call) }),
    implement(questions.reopen, { ...writes, run: (call) => reopen(parts, call) }),
  ];
}

async function ask(parts: Parts, call: CallOf<'ask'>): Promise<Question> {
  const { platform, resources } = parts;
  const { input, caller } = call;
  const { kind, options } = settleOptions(input.options, input.kind);
  const questionId = newId(platform.now());
  call.audit({ questionId });
  async function record(tx: Tx, doc: Y.Doc): Promise<void> {
    await refuseTooMany(tx, input.id);
    ensureDraft(doc, questionId);
    await tx
      .insertInto('questions')
      .values({
        id: questionId,
        document_id: input.id,
        kind,
        prompt: input.prompt,
        context: input.context,
        options: JSON.stringify(options),
        state: 'open',
        asked_by: caller.userId,
        via: caller.via?.name,
        via_chat_id: caller.via?.chatId,
        asked_at: platform.now(),
      })
      .execute();
    await resources.signal(tx, input.id);
    const { owner } = await resources.get(tx, caller, input.id);
    if (owner.id === caller.userId && !caller.via) return;
    const note = caller.via ? `${caller.via.name}: ${input.prompt}` : input.prompt;
    const notice = { userId: owner.id, resourceId: input.id, actorId: caller.userId, note };
    await notify(tx, { ...notice, kind: 'question_asked', place: PLACE }, platform.now());
  }
  await insertCard(parts, call, { component: 'Question', id: questionId, record });
  return getQuestion(parts, { id: input.id, questionId });
}

async function refuseTooMany(tx: Tx, documentId: string): Promise<void> {
  const { count } = await tx
    .selectFrom('questions')
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .where('document_id', '=', documentId)
    .executeTakeFirstOrThrow();
  if (count < MAX_QUESTIONS) return;
  throw new AetherError('too_large', `A document holds at most ${MAX_QUESTIONS} questions.`, {
    remedy: 'Go on in another document.',
  });
}

async function changeDraft(parts: Parts, call: CallOf<'draft'>): Promise<Question> {
  const { input } = call;
  await parts.rooms.edit(call, input.id, async (doc, tx) => {
    const question = await findStored(tx, input);
    if (question.state !== 'open') throw refusalOf(question);
    if (input.choices) writeChoices(doc, question, settleChoices(question, input.choices));
    if (input.text !== undefined) writeText(doc, question.id, input.text);
  });
  return getQuestion(parts, input);
}

/** The draft is only read, so it is still there if the store fails or the question is reopened. */
async function answer(parts: Parts, call: CallOf<'answer'>): Promise<Question> {
  const { input, caller } = call;
  const question = await getQuestion(parts, input);
  if (question.state !== 'open') throw refusalOf(question);
  const isGiven = input.choices !== undefined || input.text !== undefined;
  const settled = settleAnswer(question, isGiven ? input : question.draft);
  call.audit({ questionId: question.id });
  await call.transact(async (tx) => {
    await moveQuestion(tx, input, 'answered');
    await recordDecision(parts, tx, {
      documentId: input.id,
      source: 'question',
      sourceId: question.id,
      subject: question.prompt,
      answer: settled,
      userId: caller.userId,
    });
    await tellHooks(parts, tx, caller, input);
    if (question.askedBy.id === caller.userId) return;
    const notice = { userId: question.askedBy.id, resourceId: input.id, actorId: caller.userId };
    await notify(
      tx,
      { ...notice, kind: 'question_answered', place: PLACE, note: question.prompt },
      parts.platform.now(),
    );
  });
  return getQuestion(parts, input);
}

async function tellHooks({ settledHooks }: Parts, tx: Tx, by: Caller, ref: QuestionRef): Promise<void> {
  const { id: sourceId, prompt: subject } = await findStored(tx, ref);
  for (const hook of settledHooks)
    await hook(tx, { documentId: ref.id, source: 'question', sourceId, subject, by });
}

async function withdraw(
  parts: Parts,
  { input, caller, audit, transact }: CallOf<'withdraw'>,
): Promise<Question> {
  audit({ questionId: input.questionId });
  await transact(async (tx) => {
    await moveQuestion(tx, input, 'withdrawn');
    await parts.resources.touch(tx, input.id);
    await tellHooks(parts, tx, caller, input);
  });
  return getQuestion(parts, input);
}

async function reopen(parts: Parts, { input, caller, audit, transact }: CallOf<'reopen'>): Promise<Question> {
  audit({ questionId: input.questionId });
  await transact(async (tx) => {
    await moveQuestion(tx, input, 'open');
    await markReopened(parts, tx, {
      documentId: input.id,
      sourceId: input.questionId,
      userId: caller.userId,
    });
  });
  return getQuestion(parts, input);
}
