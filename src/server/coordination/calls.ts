// What each verb of the helper command does.
import * as z from 'zod';
import { CALL_INPUTS, type CallInput, type InboxItem, type Verb } from '../../common/coordination/calls.ts';
import { MAX_OPEN_QUESTIONS } from '../../common/coordination/limits.ts';
import { AetherError, notFound } from '../../common/errors.ts';
import { parseInput, type Tx } from '../platform/index.ts';
import { changeLookup, findOverlaps } from './overlaps.ts';
import { addressees, type Circle, circleOf, type Party, selfOf } from './parties.ts';
import type { Parts } from './parts.ts';
import { acknowledge, type Letter, openQuestions, PEOPLE, post, unacknowledged } from './post.ts';
import { showQuestions } from './questions.ts';

const envelope = z.object({ verb: z.enum(Object.keys(CALL_INPUTS) as Verb[]), input: z.unknown() });

interface Calling {
  parts: Parts;
  tx: Tx;
  circle: Circle;
  self: Party;
  /** Posts from the caller, once however often the call comes. */
  send(letter: Omit<Letter, 'from' | 'once'>): Promise<string>;
}

type Writes = {
  [Name in Exclude<Verb, 'status'>]: (calling: Calling, input: CallInput<Name>) => Promise<unknown>;
};

const WRITES: Writes = {
  async send({ circle, send }, { to, text }) {
    const recipients = addressees(circle, to);
    for (const party of recipients) await send({ kind: 'message', to: party, text });
    return { sentTo: recipients.map(({ address }) => address) };
  },

  async inbox({ parts, tx, circle, self }, { ack }): Promise<InboxItem[]> {
    await acknowledge(parts, tx, ack, self.box);
    if (ack.length > 0) await parts.resources.signal(tx, circle.runId);
    const rows = await unacknowledged(tx, self.box);
    return rows.map(({ id, kind, from_name, text, reply_to }) => ({
      id,
      kind,
      from: from_name,
      text,
      inReplyTo: reply_to ?? undefined,
    }));
  },

  async ask({ parts, tx, circle, send }, { to, text, options }) {
    if (to === 'all') throw new AetherError('invalid_input', 'Ask one task at a time.');
    const id = await send({
      kind: 'question',
      to: to ? (addressees(circle, to)[0] as Party) : PEOPLE,
      text,
      options,
    });
    if ((await openQuestions(tx, circle.runId)).length > MAX_OPEN_QUESTIONS)
      throw new AetherError(
        'rate_limited',
        `${MAX_OPEN_QUESTIONS} of your questions wait for an answer already.`,
      );
    await showQuestions(parts, tx, circle.runId);
    return { id };
  },

  async reply({ parts, tx, circle, self, send }, { id, text }) {
    const original = await tx
      .selectFrom('mail')
      .select('from_box')
      .where((where) => where.and({ id, to_box: self.box }))
      .executeTakeFirst();
    const to = circle.others.find(({ box }) => box === original?.from_box);
    if (!to)
      throw original
        ? new AetherError('conflict', 'Its sender takes no reply.', { remedy: 'Acknowledge it instead.' })
        : notFound('mail');
    await acknowledge(parts, tx, [id], self.box);
    return { id: await send({ kind: 'reply', to, text, replyTo: id }) };
  },

  async report({ parts, tx, circle, send }, { text, blocked }) {
    await parts.runs.report(tx, circle.runId, text);
    return { id: await send({ kind: blocked ? 'blocked' : 'report', to: PEOPLE, text }) };
  },
};

export async function answerCall(
  parts: Parts,
  runId: string,
  call: { id: string; json: string },
  signal: AbortSignal,
): Promise<unknown> {
  const { store } = parts.platform;
  const { verb, input: given } = parseInput(envelope, jsonOf(call.json));
  const input = parseInput(CALL_INPUTS[verb], given);
  const seen = await circleOf(store.db, runId);
  if (verb === 'status') return statusOf(parts, seen, signal);
  return store.transact(async (tx) => {
    await parts.resources.lockTree(tx, seen.orgId);
    const circle = await circleOf(tx, runId);
    const self = selfOf(circle);
    const send: Calling['send'] = (letter) =>
      post(parts, tx, circle, { ...letter, from: self, once: `${runId} ${call.id} ${letter.to.box}` });
    return WRITES[verb]({ parts, tx, circle, self, send }, input as never);
  });
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new AetherError('malformed_json', 'The call is not JSON.');
  }
}

async function statusOf(parts: Parts, circle: Circle, signal: AbortSignal): Promise<object> {
  const { address, title, box } = selfOf(circle);
  const overlaps = await findOverlaps(parts, circle, changeLookup(parts, signal));
  return {
    you: { address, title },
    missionId: circle.missionId,
    unread: (await unacknowledged(parts.platform.store.db, box)).length,
    others: circle.others.map((other) => {
      const { box: _, runId: __, ...shown } = other;
      return { ...shown, bothChanged: overlaps.get(other) };
    }),
  };
}
