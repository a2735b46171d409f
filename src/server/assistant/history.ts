// What the model is to see of a chat's log. Pure.
import type { EventOf, LoggedEvent, ToolResult } from '../../common/chats/events.ts';

/** A message, or a reply with the results of its calls: the smallest thing that can be left out of a prompt. */
export type Entry =
  | { seq: number; message: EventOf<'message'> }
  | { seq: number; reply: EventOf<'reply'>; results: Map<string, ToolResult>; followsSummary: boolean }
  | { seq: number; note: string };

export interface History {
  /** Stands for all that came before the entries. */
  summary: string | undefined;
  entries: Entry[];
}

const ENDING_NOTES: Partial<Record<EventOf<'turn-ended'>['outcome'], string>> = {
  stopped: 'The person stopped your last turn.',
  interrupted: 'Your last turn was interrupted by a restart of the server.',
  failed: 'Your last turn broke off with an error.',
  cut: 'Your last reply reached the limit on tokens and was cut. None of its tool calls were made. Work in smaller steps.',
};

/** A message that arrives during a step goes after that step's results, where the model first saw it. */
export function historyOf(log: LoggedEvent[]): History {
  const entries: Entry[] = [];
  let unseen: Entry[] = [];
  let summary: (EventOf<'summary'> & { seq: number }) | undefined;
  const editLabels = new Map<string, string>();
  for (const { seq, event } of log) {
    if (event.type === 'message') unseen.push({ seq, message: event });
    else if (event.type === 'summary') summary = { ...event, seq };
    else if (event.type === 'step') {
      entries.push(...unseen.filter((entry) => entry.seq <= event.through));
      unseen = unseen.filter((entry) => entry.seq > event.through);
    } else if (event.type === 'reply' && event.parts.length > 0) {
      entries.push({ seq, reply: event, results: new Map(), followsSummary: true });
    } else if (event.type === 'result') {
      const last = entries.at(-1);
      if (last && 'results' in last) last.results.set(event.callId, event);
      if (event.edit) editLabels.set(event.callId, event.edit.label);
    } else if (event.type === 'undone') {
      unseen.push({ seq, note: `The person undid an edit of yours: ${editLabels.get(event.callId)}.` });
    } else if (event.type === 'turn-ended' && ENDING_NOTES[event.outcome]) {
      unseen.push({ seq, note: ENDING_NOTES[event.outcome] as string });
    }
  }
  const all = [...entries, ...unseen];
  if (!summary) return { summary: undefined, entries: all };
  const { from, seq: summarisedAt, text } = summary;
  const start = all.findIndex((entry) => entry.seq === from);
  const kept = start < 0 ? all.filter((entry) => entry.seq > summarisedAt) : all.slice(start);
  return {
    summary: text,
    entries: kept.map((entry) =>
      'reply' in entry ? { ...entry, followsSummary: entry.seq > summarisedAt } : entry,
    ),
  };
}
