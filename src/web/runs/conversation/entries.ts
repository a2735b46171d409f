// A transcript's events, folded into what the page shows. An entry that changes is replaced, and the rest stay.
import type { EventOf, TranscriptEvent } from '../../../common/agents/events.ts';

export type Request = EventOf<'permission'> & { answer?: EventOf<'answer'> };
export type ToolEntry = EventOf<'tool'> & { request?: Request; isOver?: boolean };
export type Entry = EventOf<'prompt' | 'message' | 'thought' | 'notice'> | ToolEntry;

export interface Transcript {
  entries: Entry[];
  /** Prompts whose turn has not come. */
  queued: EventOf<'prompt'>[];
  plan: EventOf<'plan'>['steps'];
  /** Where the entries of the turn under way start; null between turns. */
  turnStart: number | null;
}

export const EMPTY: Transcript = { entries: [], queued: [], plan: [], turnStart: null };

export function withEvents(before: Transcript, events: TranscriptEvent[]): Transcript {
  const transcript = { ...before, entries: [...before.entries], queued: [...before.queued] };
  for (const event of events) take(transcript, event);
  return transcript;
}

function take(transcript: Transcript, event: TranscriptEvent): void {
  const { entries } = transcript;
  switch (event.type) {
    case 'prompt':
      transcript.queued.push(event);
      break;
    case 'turn':
      takeTurn(transcript, event);
      break;
    case 'message':
    case 'thought': {
      const last = entries.at(-1);
      if (last?.type !== event.type || last.id !== event.id) entries.push(event);
      else entries[entries.length - 1] = { ...event, text: last.text + event.text };
      break;
    }
    case 'tool':
      // The result of a call that was shown as a plan has no title, and nothing to add.
      if (!changeTool(transcript, (tool) => tool.id === event.id && event) && event.title)
        entries.push(event);
      break;
    case 'permission':
      if (!changeTool(transcript, (tool) => tool.id === event.toolId && { request: event })) {
        entries.push({ type: 'tool', id: event.toolId, request: event });
      }
      break;
    case 'answer':
      changeTool(
        transcript,
        ({ request }) => request?.id === event.id && { request: { ...request, answer: event } },
      );
      break;
    case 'plan':
      transcript.plan = event.steps;
      break;
    case 'notice':
      entries.push(event);
  }
}

/** A turn whose sandbox was lost never ends, so the start of the next ends it too. */
function takeTurn(transcript: Transcript, { state, promptId }: EventOf<'turn'>): void {
  const { entries, queued } = transcript;
  for (let index = transcript.turnStart ?? entries.length; index < entries.length; index++) {
    const entry = entries[index];
    if (entry?.type === 'tool') entries[index] = { ...entry, isOver: true };
  }
  if (state === 'interrupted') entries.push({ type: 'notice', level: 'info', text: 'Interrupted' });
  if (state === 'started')
    entries.push(...queued.splice(0, queued.findIndex(({ id }) => id === promptId) + 1));
  transcript.turnStart = state === 'started' ? entries.length : null;
}

/** Changes the turn's latest call for which `changeOf` gives a change. False if there is none. */
function changeTool(
  { entries, turnStart }: Transcript,
  changeOf: (tool: ToolEntry) => Partial<ToolEntry> | false,
): boolean {
  const start = turnStart ?? entries.findLastIndex(({ type }) => type === 'prompt');
  for (let index = entries.length - 1; index >= Math.max(start, 0); index--) {
    const entry = entries[index];
    const change = entry?.type === 'tool' && changeOf(entry);
    if (!change) continue;
    entries[index] = { ...entry, ...change };
    return true;
  }
  return false;
}
