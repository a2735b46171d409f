// Where a turn waits for its person: for an approval, or for an answer.
import * as z from 'zod';
import type { Approval, EventOf } from '../../common/chats/events.ts';
import { AetherError } from '../../common/errors.ts';
import { afterCommit, type Tx, waitUntil } from '../platform/index.ts';
import { defineTool, type Tool } from '../tools/index.ts';
import { append, type ChatRow, lockChat, readEvents, topicOfCommands, type Writer } from './log.ts';
import { settleNotices, tellOwner } from './notices.ts';
import type { Parts } from './parts.ts';

export type Response = Omit<EventOf<'response'>, 'type' | 'callId'>;

/** One tool call of a turn. */
export interface Calling extends Required<Writer> {
  callId: string;
  /** The last event that the model had seen when it made the call. */
  through: number;
  signal: AbortSignal;
}

const OVERTAKEN = 'The person wrote a message instead, which follows.';
const UNATTENDED =
  'Nobody is here to answer. Take the most reasonable course yourself, and say in your reply what you assumed.';

export async function awaitApproval(parts: Parts, calling: Calling, approval: Approval): Promise<void> {
  const { approved, text } = await ask(parts, calling, {
    type: 'approval',
    callId: calling.callId,
    ...approval,
  });
  if (!approved)
    throw new AetherError(
      'forbidden',
      `The person did not approve this, so it was not done.${text ? ` They said: ${text}` : ''}`,
    );
}

export function questionTool(parts: Parts, calling: () => Calling): Tool {
  return defineTool({
    name: 'ask_question',
    title: 'Ask a question',
    description:
      'Asks the person one question and waits for the answer. Use it when a choice would change the outcome and no tool can settle it.',
    effect: 'read',
    timeoutMs: Number.POSITIVE_INFINITY,
    input: z.object({
      question: z.string().trim().min(1).max(2000),
      options: z
        .array(z.string().trim().min(1).max(200))
        .max(8)
        .default([])
        .describe('Likely answers; they may give another'),
    }),
    async run({ question, options }) {
      const { callId } = calling();
      return (await ask(parts, calling(), { type: 'question', callId, prompt: question, options })).text;
    },
  });
}

/** For a call that the model made before it saw the person's latest message. */
export function overtaken(asked: EventOf<'approval' | 'question'>): Response {
  return asked.type === 'approval' ? { approved: false } : { text: OVERTAKEN };
}

function automaticResponse(
  chat: ChatRow,
  asked: EventOf<'approval' | 'question'>,
  through: number,
): Response | undefined {
  if (chat.last_message > through) return overtaken(asked);
  if (asked.type === 'question')
    return chat.auto_answer_questions ? { text: UNATTENDED, automatic: true } : undefined;
  return chat.auto_approve || chat.auto_approve_tools ? { approved: true, automatic: true } : undefined;
}

async function ask(
  parts: Parts,
  calling: Calling,
  asked: EventOf<'approval' | 'question'>,
): Promise<Response> {
  const { platform, resources } = parts;
  const { chatId, callId, signal } = calling;
  const after = await platform.store.transact(async (tx) => {
    const automatic = automaticResponse(await lockChat(tx, chatId), asked, calling.through);
    if (automatic)
      return (await append(platform, tx, calling, [asked, { type: 'response', callId, ...automatic }])) - 1;
    const seq = await append(platform, tx, calling, [asked], {
      set: { state: 'waiting', waiting_call_id: callId },
    });
    const note = asked.type === 'approval' ? asked.summary : asked.prompt;
    await tellOwner(platform, tx, { chatId, seq, kind: 'chat_waiting', note });
    await resources.signal(tx, chatId);
    return seq;
  });
  let response: Response | undefined;
  await waitUntil(platform.bus, topicOfCommands(chatId), signal, async () => {
    const [found] = await readEvents(platform.store.db, chatId, { after, types: ['response'] });
    response = found?.event as Response | undefined;
    return response !== undefined;
  });
  signal.throwIfAborted();
  return response as Response;
}

/** What the chat, which must be locked, is waiting on. */
export async function waitingOn(
  tx: Tx,
  chat: ChatRow,
): Promise<EventOf<'approval' | 'question'> | undefined> {
  if (chat.waiting_call_id === null) return undefined;
  const asked = await readEvents(tx, chat.id, { types: ['approval', 'question'] });
  return asked.at(-1)?.event as EventOf<'approval' | 'question'>;
}

/** Lets the waiting turn go on, on whichever server it is. The chat must be locked. */
export async function respond(
  { platform, resources }: Parts,
  tx: Tx,
  chat: ChatRow,
  response: Response,
): Promise<void> {
  const event = { type: 'response', callId: chat.waiting_call_id as string, ...response } as const;
  await append(platform, tx, { chatId: chat.id }, [event], {
    set: { state: 'working', waiting_call_id: null },
  });
  await settleNotices(tx, chat.id);
  await resources.signal(tx, chat.id);
  afterCommit(tx, () => platform.bus.publish(topicOfCommands(chat.id)));
}
