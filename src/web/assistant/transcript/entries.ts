// A chat's events as what a person reads. Pure. An entry keeps its identity until it changes.
import type { ChatEvent, EventOf, LoggedEvent, ToolCall } from '../../../common/chats/events.ts';

export interface CallEntry extends ToolCall {
  approval?: EventOf<'approval'>;
  question?: EventOf<'question'>;
  response?: EventOf<'response'>;
  subagents?: EventOf<'subagents'>;
  result?: EventOf<'result'>;
  undone?: EventOf<'undone'>;
}

export interface Words {
  type: 'text' | 'reasoning';
  text: string;
}

export type Entry = Words | CallEntry | EventOf<'message' | 'note' | 'retry' | 'summary' | 'turn-ended'>;

export interface Log {
  /** The `seq` of the last event. */
  cursor: number;
  entries: Entry[];
  /** The reply under way, apart from the entries so that a token changes none of them. */
  streaming: Words[];
  /** Sent during a turn, and not yet seen by the model. */
  queued: { seq: number; message: EventOf<'message'> }[];
  state: 'idle' | 'working' | 'waiting';
}

export const EMPTY_LOG: Log = { cursor: 0, entries: [], streaming: [], queued: [], state: 'idle' };

export function withEvents(log: Log, events: LoggedEvent[]): Log {
  const next = { ...log };
  for (const { seq, event } of events)
    if (seq > next.cursor) Object.assign(next, changeBy(next, event, seq), { cursor: seq });
  return next;
}

function changeBy(log: Log, event: ChatEvent, seq: number): Partial<Log> {
  const { entries, streaming, queued, state } = log;
  switch (event.type) {
    case 'message':
      return state === 'idle'
        ? { entries: [...entries, event] }
        : { queued: [...queued, { seq, message: event }] };
    case 'turn-started':
      return { state: 'working' };
    case 'step':
      return takenUp(log, event.through);
    case 'delta':
      return { streaming: extended(streaming, event) };
    case 'reply':
      return {
        entries: [
          ...entries,
          ...event.parts.filter((part) => part.type === 'call' || part.text.trim() !== ''),
        ],
        streaming: [],
      };
    case 'retry':
      return { entries: [...(entries.at(-1)?.type === 'retry' ? entries.slice(0, -1) : entries), event] };
    case 'note':
    case 'summary':
      return { entries: [...entries, event] };
    case 'turn-ended': {
      const all = takenUp(log, seq).entries;
      return {
        entries: event.outcome === 'done' ? all : [...all, event],
        queued: [],
        streaming: [],
        state: 'idle',
      };
    }
    case 'approval':
    case 'question':
      return { entries: withCall(entries, event), state: 'waiting' };
    case 'response':
      return { entries: withCall(entries, event), state: 'working' };
    default:
      return { entries: withCall(entries, event) };
  }
}

/** A message goes where the model first saw it. */
function takenUp({ entries, queued }: Log, through: number): Pick<Log, 'entries' | 'queued'> {
  const seen = queued.filter(({ seq }) => seq <= through).map(({ message }) => message);
  return { entries: seen.length > 0 ? [...entries, ...seen] : entries, queued: queued.slice(seen.length) };
}

function extended(words: Words[], { kind, text }: EventOf<'delta'>): Words[] {
  const last = words.at(-1);
  return last?.type === kind
    ? words.with(-1, { type: kind, text: last.text + text })
    : [...words, { type: kind, text }];
}

function withCall(entries: Entry[], event: Extract<ChatEvent, { callId: string }>): Entry[] {
  const index = entries.findLastIndex((entry) => entry.type === 'call' && entry.callId === event.callId);
  return index < 0 ? entries : entries.with(index, { ...(entries[index] as CallEntry), [event.type]: event });
}
