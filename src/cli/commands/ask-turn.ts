// One turn of a chat in a terminal.

import { createInterface } from 'node:readline/promises';
import { PassThrough } from 'node:stream';
import { text as readAll } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';
import type { Command } from 'commander';
import { WebSocket } from 'ws';
import { explainEnding } from '../../common/chats/endings.ts';
import type { EventOf, LoggedEvent } from '../../common/chats/events.ts';
import { AetherError, hasCode } from '../../common/errors.ts';
import { API_PREFIX } from '../../common/operations/contract.ts';
import { type Connection, connect, serverOf } from '../connection.ts';
import { resolveId } from '../names.ts';
import { printAnswer, printable, say, wantsJson } from '../output.ts';
import { Teller } from './ask-teller.ts';

export interface AskOptions {
  chat?: string;
  notebook?: string;
  assistant?: string;
}

type Request = EventOf<'approval' | 'question'>;

const NEEDS_A_PERSON = 3;
const INTERRUPTED = 130;
const RECONNECT_MS = 500;
const MOST_FAILURES = 120;

/** Gives the exit code. */
export async function ask(given: string, options: AskOptions, command: Command): Promise<number> {
  const connection = await connect();
  const { api } = connection;
  const text = given === '-' ? await readAll(process.stdin) : given;
  if (text.trim() === '') command.error('error: the message is empty');
  const notebookId = options.notebook && (await resolveId(api, 'notebook', options.notebook));
  const { id, head } = options.chat
    ? await api.chats.get({ id: await resolveId(api, 'chat', options.chat) })
    : await api.chats.create({
        notebookId,
        assistantId: options.assistant && (await resolveId(api, 'assistant', options.assistant)),
      });
  await api.chats.send({ id, text, page: notebookId ? { resourceId: notebookId } : undefined });
  process.once('SIGINT', () => void api.chats.stop({ id }).catch(() => process.exit(INTERRUPTED)));

  const teller = new Teller(!wantsJson(command));
  const last = await follow(connection, id, head, teller);
  if (wantsJson(command)) {
    const outcome = last.type === 'turn-ended' ? last.outcome : 'waiting';
    printAnswer(command, {
      ...(await api.chats.get({ id })),
      outcome,
      reply: teller.reply,
      events: teller.events,
    });
  }
  if (last.type !== 'turn-ended') {
    const response = last.type === 'approval' ? '--approved' : '--text ANSWER';
    say(
      `It waits for you at ${connection.url}/chats/${id}\nor: aether chats respond ${id} ${last.callId} ${response}`,
    );
    return NEEDS_A_PERSON;
  }
  const { message, remedy } = explainEnding(last) ?? {};
  if (message) say(printable([message, remedy].join(' ').trim()));
  say(`To go on: aether ask --chat ${id} TEXT`);
  return message ? 1 : 0;
}

/** Until the turn ends, or waits for a person who is not here. */
async function follow(
  connection: Connection,
  id: string,
  head: number,
  teller: Teller,
): Promise<EventOf<'turn-ended'> | Request> {
  let isOurs = false;
  for await (const { events, saySeen } of framesOf(connection, id, head)) {
    for (const { event } of events) {
      // The turn before may have ended just as the message was on its way.
      isOurs ||= event.type === 'message';
      if (isOurs) teller.tell(event);
      if (isOurs && event.type === 'turn-ended') return saySeen().then(() => event);
    }
    const last = events.at(-1)?.event;
    if (!isOurs || (last?.type !== 'approval' && last?.type !== 'question')) continue;
    if (!process.stdin.isTTY) return last;
    await saySeen();
    const response = await responseTo(last);
    if (!response) await connection.api.chats.stop({ id });
    else await connection.api.chats.respond({ id, callId: last.callId, ...response }).catch(unlessAnswered);
  }
  throw new AetherError('unavailable', 'The server did not come back in a minute.', {
    remedy: `The chat is kept at ${connection.url}/chats/${id}.`,
  });
}

function unlessAnswered(error: unknown): void {
  if (!hasCode(error, 'conflict')) throw error;
  say('That has had its response elsewhere.');
}

/** The chat's socket, taken up again from its cursor if it breaks. */
async function* framesOf(
  connection: Connection,
  id: string,
  head: number,
): AsyncGenerator<{ events: LoggedEvent[]; saySeen(): Promise<unknown> }> {
  const { url, ...options } = serverOf(connection);
  for (let after = head, failures = 0; failures < MOST_FAILURES; failures++) {
    const socket = new WebSocket(
      `${url.replace(/^http/, 'ws')}${API_PREFIX}/socket/chats/${id}?after=${after}`,
      options,
    );
    const frames = new PassThrough({ objectMode: true });
    socket.on('message', (frame) => frames.write(JSON.parse(String(frame))));
    socket.on('error', () => socket.terminate()).on('close', () => frames.end());
    const saySeen = (): Promise<unknown> => new Promise((sent) => socket.send(String(after), sent));
    try {
      for await (const events of frames as AsyncIterable<LoggedEvent[]>) {
        [after, failures] = [events.at(-1)?.seq ?? after, 0];
        yield { events, saySeen };
      }
    } finally {
      socket.close();
    }
    if (failures === 0) say('The connection broke. Trying again…');
    await pause(RECONNECT_MS);
    await connection.api.chats.get({ id }).catch((error: unknown) => {
      if (!hasCode(error, 'unavailable')) throw error;
    });
  }
}

/** Undefined if they press Ctrl-C or Ctrl-D. */
async function responseTo(request: Request): Promise<{ approved?: boolean; text?: string } | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  terminal.setPrompt(request.type === 'approval' ? 'Approve? [y/N, or say why not] ' : 'Answer: ');
  terminal.prompt();
  try {
    for await (const line of terminal) {
      const text = line.trim();
      if (request.type === 'approval')
        return /^y(es)?$/i.test(text)
          ? { approved: true }
          : { approved: false, ...(!/^(no?)?$/i.test(text) && { text }) };
      if (text)
        return { text: (!request.options.includes(text) && request.options[Number(text) - 1]) || text };
      terminal.prompt();
    }
    return undefined;
  } finally {
    terminal.close();
  }
}
