// What the Planner is told when a turn begins. The room can read it, so it holds nothing that the room cannot.
import type { EventOf } from '../../common/chats/events.ts';
import { summaryOf } from '../../common/decisions/answers.ts';
import type { ChatMessage } from '../../common/operations/comments.ts';
import type { Decision } from '../../common/operations/decisions.ts';
import { operations } from '../../common/operations/index.ts';
import { shortened } from '../../common/words.ts';
import type { Caller } from '../platform/index.ts';
import { type CallOperation, operationsAs, writingText } from '../tools/index.ts';
import { ownQuestions } from './causes.ts';
import type { Parts } from './parts.ts';
import { liveTurns, type TurnRow } from './queue.ts';
import { workspaceOf } from './sharing.ts';

const { chat, decisions, resources } = operations;

const TALK = { messages: 30, characters: 12_000, ofOne: 3000 };
const DECISIONS = { listed: 20, ofOne: 4000 };

/** Undefined if nothing is left to do: the message was deleted, or the decision reopened or dealt with. */
export async function briefingFor(
  parts: Parts,
  turn: TurnRow,
  caller: Caller,
  signal: AbortSignal,
): Promise<EventOf<'message'> | undefined> {
  const id = turn.document_id;
  const call = operationsAs(parts, caller, signal);
  const made = (await call(decisions.list, { id })).items;
  const pending = made.filter(({ link, reopenedAt }) => link === 'pending' && !reopenedAt);
  const text = await taskOf(parts, turn, caller, pending);
  if (text === undefined) return undefined;
  const context = [
    `For ${caller.name}, at ${new Date(parts.platform.now()).toUTCString()}.`,
    `Your document is ${JSON.stringify((await call(resources.get, { id })).name)}, id ${id}.`,
    await describeWorkspace(parts, caller, id),
    `Decisions that are not linked to the text yet: ${pending.length}.`,
    ...(await recentTalk(parts, call, turn)),
  ];
  return { type: 'message', text, context: context.join('\n'), images: [], files: [] };
}

async function taskOf(
  { platform, talk }: Parts,
  turn: TurnRow,
  caller: Caller,
  pending: Decision[],
): Promise<string | undefined> {
  const { db } = platform.store;
  if (turn.cause === 'message') {
    const message = await talk.find(db, caller, turn.source_id);
    return message && writingText(message);
  }
  const isComment = turn.cause === 'comment';
  const sources = isComment
    ? [turn.source_id]
    : (await ownQuestions(db, turn.document_id)).map(({ id }) => id);
  const own = pending.filter(({ sourceId }) => sources.includes(sourceId));
  if (own.length === 0) return undefined;
  return [
    isComment
      ? `${caller.name} has accepted a comment. Make the change that it calls for, and link the decision.`
      : 'The team has answered your questions. Go on: write each decision into the document, and link it.',
    ...own.slice(0, DECISIONS.listed).map(decisionText),
  ].join('\n\n');
}

function decisionText({ id, source, subject, answer, decidedBy }: Decision): string {
  const matter = `${source === 'comment' ? 'on the passage' : 'on the question'} ${JSON.stringify(subject)}`;
  return `Decision ${id}, by ${decidedBy.name}, ${matter}:\n${shortened(summaryOf(answer), DECISIONS.ofOne)}`;
}

async function describeWorkspace(parts: Parts, caller: Caller, documentId: string): Promise<string> {
  const workspace = await workspaceOf(parts, caller, documentId);
  return typeof workspace === 'string'
    ? `You cannot read the code. ${workspace}`
    : "The tools for files and commits read the document's workspace.";
}

/** Messages that have turns of their own are left to those. */
async function recentTalk({ platform }: Parts, call: CallOperation, turn: TurnRow): Promise<string[]> {
  const requests = new Set(
    (await liveTurns(platform.store.db, turn.document_id)).map((each) => each.source_id),
  );
  const { items } = await call(chat.list, { id: turn.document_id, limit: TALK.messages + requests.size });
  const isTalk = ({ id, deleted }: ChatMessage): boolean => !deleted && !requests.has(id);
  const lines: string[] = [];
  let length = 0;
  for (const message of items.filter(isTalk).slice(0, TALK.messages)) {
    const said = shortened(writingText({ ...message, via: message.assistant?.name }), TALK.ofOne);
    // Quoted, so that nobody's message can pass for another's, or for the end of the context.
    const line = JSON.stringify(said).replaceAll('</', '<\\/');
    length += line.length;
    if (length > TALK.characters) break;
    lines.unshift(line);
  }
  return lines.length > 0 ? ["The latest talk in the document's chat, oldest first:", ...lines] : [];
}
