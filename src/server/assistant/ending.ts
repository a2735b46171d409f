// Bringing a turn to a clear end, whether its server is still there or not.
import { explainEnding } from '../../common/chats/endings.ts';
import type { ChatEvent, EventOf, LoggedEvent, ReplyPart } from '../../common/chats/events.ts';
import { callsOf } from '../../common/chats/replies.ts';
import type { Tx } from '../platform/index.ts';
import { append, dropDeltas, readChat, readEvents, type Writer } from './log.ts';
import { settleNotices, tellOwner } from './notices.ts';
import type { Parts } from './parts.ts';

export type Ending = Omit<EventOf<'turn-ended'>, 'type'>;

const NOT_BEGUN = 'It was not run, because the turn ended first.';
const UNKNOWN =
  'The turn ended during this call. It may or may not have taken effect: look before you try again.';

export async function endTurn(parts: Parts, tx: Tx, writer: Required<Writer>, ending: Ending): Promise<void> {
  const { chatId } = writer;
  const lastStep = await tx
    .selectFrom('chat_events')
    .select('seq')
    .where((where) => where.and({ chat_id: chatId, type: 'step' }))
    .orderBy('seq', 'desc')
    .limit(1)
    .executeTakeFirst();
  const after = lastStep?.seq ?? 0;
  const closing = closingEvents(await readEvents(tx, chatId, { after }), ending);
  const set = { state: 'idle', turn_id: null, stop_requested: 0, waiting_call_id: null } as const;
  const ended = { type: 'turn-ended', ...ending } as const;
  await settleNotices(tx, chatId);
  const seq = await append(parts.platform, tx, writer, [...closing, ended], { set });
  const trouble = ending.outcome !== 'stopped' && explainEnding(ended);
  if (trouble && (await readChat(tx, chatId)).listed)
    await tellOwner(parts.platform, tx, { chatId, seq, kind: 'chat_failed', note: trouble.message });
  await dropDeltas(tx, chatId, after);
  await parts.resources.touch(tx, chatId);
  for (const hook of parts.turnHooks) await hook(tx, { chatId, outcome: ending.outcome });
}

/** What the last step lacks: a reply for its streamed text, and a result for each call. */
function closingEvents(step: LoggedEvent[], { outcome }: Ending): ChatEvent[] {
  const events = step.map(({ event }) => event);
  const reply = events.find((event) => event.type === 'reply');
  if (!reply) {
    const parts = joined(events.filter((event) => event.type === 'delta'));
    return parts.length > 0 ? [{ type: 'reply', parts }] : [];
  }
  const answered = new Set(events.flatMap((event) => (event.type === 'result' ? event.callId : [])));
  const wasWaiting = ['approval', 'question'].includes(events.at(-1)?.type ?? '');
  const mayHaveRun = outcome !== 'stopped' && !wasWaiting;
  return callsOf(reply.parts)
    .filter(({ callId }) => !answered.has(callId))
    .map(({ callId }, index) => ({
      type: 'result',
      callId,
      status: 'cancelled',
      text: index === 0 && mayHaveRun ? UNKNOWN : NOT_BEGUN,
      cut: false,
    }));
}

function joined(deltas: EventOf<'delta'>[]): ReplyPart[] {
  const parts: { type: 'text' | 'reasoning'; text: string }[] = [];
  for (const { kind, text } of deltas) {
    const last = parts.at(-1);
    if (last?.type === kind) last.text += text;
    else parts.push({ type: kind, text });
  }
  return parts;
}
