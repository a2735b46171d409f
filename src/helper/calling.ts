import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import type { InboxItem, Verb } from '../common/coordination/calls.ts';
import { AetherError } from '../common/errors.ts';
import { HELPER } from '../common/supervisor/layout.ts';

const POLL_MS = 500;

/** Under the time that coding agents give one command. */
export const USUAL_WAIT_SECONDS = 90;

export const DESCRIPTIONS: Record<Verb, string> = {
  status: 'Show your task, the runs that work beside you, and the files that you both have changed',
  send: "Send mail to a task's or a run's id, to `integrator`, or to `all`",
  inbox: 'Show your mail. It is shown again until you acknowledge it',
  ask: 'Ask a person, or another task, and wait a while for the answer. A later answer comes as mail',
  reply: 'Answer a question or a message, which also acknowledges it',
  report: 'Say how your work stands. People see it on your run',
};

export async function call<Answer>(verb: Verb, input: object): Promise<Answer> {
  const reply = await text(connect(HELPER.socket).end(JSON.stringify({ verb, input })));
  if (reply === '')
    throw new AetherError('too_large', 'The call was dropped: it is too long, or too many are waiting.');
  const { answer, error } = JSON.parse(reply);
  if (error) throw AetherError.fromBody(error);
  return answer;
}

/** The inbox, as soon as it holds something that is wanted, or when the time is up. */
export async function readInbox(
  ack: string[],
  seconds: number,
  isWanted: (item: InboxItem) => boolean = () => true,
): Promise<InboxItem[]> {
  const deadline = Date.now() + seconds * 1000;
  for (let input = { ack }; ; input = { ack: [] }) {
    const wanted = (await call<InboxItem[]>('inbox', input)).filter(isWanted);
    if (wanted.length > 0 || Date.now() >= deadline) return wanted;
    await delay(POLL_MS);
  }
}

/** An answer that comes in time is acknowledged. */
export async function ask(
  question: object,
  seconds: number,
): Promise<{ id: string; answer: InboxItem | null }> {
  const { id } = await call<{ id: string }>('ask', question);
  const [answer = null] = await readInbox([], seconds, ({ inReplyTo }) => inReplyTo === id);
  if (answer) await call('inbox', { ack: [answer.id] });
  return { id, answer };
}
