// The agent's events, a line of JSON each, among the sandbox's files. A server reads on from where it left
// off: after being away, or from a later supervisor once this one has gone.

import { randomUUID } from 'node:crypto';
import { appendFileSync, createReadStream, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { AgentEvent } from '../../common/agents/events.ts';
import { INSIDE, MAX_EVENTS_BYTES } from '../../common/supervisor/layout.ts';
import type { Answers, Requests } from '../../common/supervisor/protocol.ts';
import type { Send } from '../git/git.ts';
import { masked } from '../secrets.ts';

const JOURNAL = `${INSIDE.state}/journal`;
/** Tells this journal from those of a run's earlier sandboxes. */
const JOURNAL_ID = `${JOURNAL}.id`;
const NEWLINE = 0x0a;
/** The fields of events that hold the agent's own words. */
const PROSE = new Set(['text', 'title', 'name', 'input', 'output', 'path', 'patch', 'detail']);

let wakeReader = (): void => {};

export function startJournal(): void {
  writeFileSync(JOURNAL, '');
  writeFileSync(JOURNAL_ID, randomUUID());
}

function withoutSecrets(field: string, value: unknown): unknown {
  return PROSE.has(field) && typeof value === 'string' ? masked(value) : value;
}

export function append(event: AgentEvent): void {
  try {
    appendFileSync(JOURNAL, `${JSON.stringify(event, withoutSecrets)}\n`);
  } catch (error) {
    // A full disk costs some of the transcript, and must not cost the agent its supervisor too.
    console.error(error);
  }
  wakeReader();
}

/** Only the run's driver waits, so a new reader takes the place of the last, whose server may be gone. */
export async function sendEvents(
  { after, wait }: Requests['events'],
  send: Send,
): Promise<Answers['events']> {
  if (!existsSync(JOURNAL_ID)) return { cursor: null };
  const journal = readFileSync(JOURNAL_ID, 'utf8');
  const start = after?.journal === journal ? after.offset : 0;
  if (wait && statSync(JOURNAL).size <= start) {
    wakeReader();
    await new Promise<void>((resolve) => {
      wakeReader = resolve;
    });
  }
  const bytes = await buffer(createReadStream(JOURNAL, { start, end: start + MAX_EVENTS_BYTES - 1 }));
  // A line with no end is longer than any event, and is passed over.
  const length = bytes.lastIndexOf(NEWLINE) + 1 || bytes.length;
  await send(bytes.subarray(0, length));
  return { cursor: { journal, offset: start + length } };
}
