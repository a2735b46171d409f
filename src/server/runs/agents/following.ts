// Copies an agent's events from its sandbox to the store. Each batch commits together with how far the journal
// has been read, so across any crash every event counts exactly once.
import { setTimeout as delay } from 'node:timers/promises';
import { type AgentEvent, agentEvent, type TranscriptEvent } from '../../../common/agents/events.ts';
import { MAX_EVENTS_BYTES } from '../../../common/supervisor/layout.ts';
import type { Db, Tables, Tx } from '../../platform/index.ts';
import { Supervisor } from '../../sandboxes/index.ts';
import { within } from '../deadlines.ts';
import type { Problem } from '../lifecycle.ts';
import type { Parts } from '../parts.ts';
import { lockRun, type RunRecord, readLaunch, readRun } from '../records.ts';
import { clearAttention, raiseAttention, reportCost, reportSummary } from '../reports.ts';
import { dollarsOf, microsOf } from '../settings/settings.ts';
import { attentionOf, exitProblemOf } from './problems.ts';
import { appendTranscript } from './transcripts.ts';

/** A stream of words is gathered for this long, and so costs few commits. */
const GATHER_MS = 50;
const RETRY_MS = 2000;
const REST_MS = 20_000;

type Heard = Tables['run_agents'];

export async function readHeard(db: Db, runId: string): Promise<Heard> {
  const row = await db.selectFrom('run_agents').selectAll().where('run_id', '=', runId).executeTakeFirst();
  return (
    row ?? {
      run_id: runId,
      cursor: null,
      conversation_id: null,
      conversation_owner_id: null,
      conversation_micros: 0,
      failure: null,
      transcript_length: 0,
    }
  );
}

/** Follows the agent until it has exited and all its events are stored. Gives the exit, explained if it can be. */
export async function followAgent(
  parts: Parts,
  run: RunRecord,
  exit: Promise<{ exitCode: number }>,
  signal: AbortSignal,
): Promise<{ exitCode: number; problem?: Problem }> {
  const { exitCode } = await within(null, signal, (living) => {
    void follow(parts, run, living);
    return exit;
  });
  await takeRemainingEvents(parts, run, signal);
  const { db } = parts.platform.store;
  const subject = { ...(await readLaunch(db, run.id)), mode: run.mode };
  return { exitCode, problem: exitProblemOf(subject, exitCode, (await readHeard(db, run.id)).failure) };
}

/** The agent can spoil its journal, which must cost it neither its run nor its work. So no failure gets out. */
async function follow(parts: Parts, run: RunRecord, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const hasRead = await takeEvents(parts, run, true, signal).catch((err: unknown) =>
      parts.platform.log.debug({ err, run: run.id }, "could not read an agent's events"),
    );
    await Promise.allSettled([delay(hasRead ? GATHER_MS : RETRY_MS, undefined, { signal })]);
  }
}

/** Stores what is left in the journal, whichever supervisor now has the sandbox's files. */
export async function takeRemainingEvents(parts: Parts, run: RunRecord, signal: AbortSignal): Promise<void> {
  await within(REST_MS, signal, async (limit) => {
    while (await takeEvents(parts, run, false, limit));
  }).catch((err: unknown) =>
    parts.platform.log.info({ err, run: run.id }, "could not read an agent's last events"),
  );
}

/** False if there were none. */
async function takeEvents(
  parts: Parts,
  run: RunRecord,
  wait: boolean,
  signal: AbortSignal,
): Promise<boolean> {
  const { store } = parts.platform;
  const { cursor } = await readHeard(store.db, run.id);
  const after = JSON.parse(cursor ?? 'null');
  const supervisor = new Supervisor(parts.runtime, run.id);
  const { bytes, answer } = await supervisor.read('events', { after, wait }, MAX_EVENTS_BYTES, signal);
  if (bytes.length === 0) return false;
  const events = bytes.toString().split('\n').flatMap(parseEvent);
  await store.transact(async (tx) => {
    await lockRun(parts, tx, run.id);
    const heard = await readHeard(tx, run.id);
    if (heard.cursor !== cursor) return;
    const failure = answer.cursor?.journal === after?.journal ? heard.failure : null;
    await storeEvents(parts, tx, { ...heard, failure, cursor: JSON.stringify(answer.cursor) }, events);
  });
  return true;
}

function parseEvent(line: string): AgentEvent[] {
  if (line === '') return [];
  try {
    return [agentEvent.parse(JSON.parse(line))];
  } catch {
    // A line that a full disk cut short, or that the agent wrote itself.
    return [];
  }
}

async function storeEvents(parts: Parts, tx: Tx, heard: Heard, events: AgentEvent[]): Promise<void> {
  const run = await readRun(tx, heard.run_id);
  if (!run) return;
  const transcript: TranscriptEvent[] = [];
  let micros = 0;
  for (const event of events) {
    if (event.type === 'conversation') {
      if (event.id !== heard.conversation_id) heard.conversation_micros = 0;
      heard.conversation_id = event.id;
      heard.conversation_owner_id = run.owner_id;
    } else if (event.type === 'cost') {
      micros += microsOf(event.usd);
      heard.conversation_micros += microsOf(event.usd);
    } else if (event.type === 'failure') {
      heard.failure = event.detail.replaceAll('\0', '');
    } else if (event.type !== 'summary' && event.type !== 'waiting' && event.type !== 'working') {
      transcript.push(event);
    }
  }
  heard.transcript_length = await appendTranscript(parts, tx, heard, transcript);
  await tx
    .insertInto('run_agents')
    .values(heard)
    .onConflict((conflict) => conflict.column('run_id').doUpdateSet(heard))
    .execute();
  const spent = (run.cost_micros ?? 0) - (run.earlier_cost_micros ?? 0);
  if (micros > 0) await reportCost(parts, tx, run.id, dollarsOf(spent + micros));
  await reportStanding(parts, tx, run, events);
}

/** Only the latest counts: nobody is called for a wait that is over already. */
async function reportStanding(parts: Parts, tx: Tx, run: RunRecord, events: AgentEvent[]): Promise<void> {
  const summary = events.findLast((event) => event.type === 'summary');
  if (summary) await reportSummary(parts, tx, run.id, summary.text);
  const standing = events.findLast((event) => event.type === 'waiting' || event.type === 'working');
  if (standing?.type === 'working') await clearAttention(parts, tx, run.id);
  if (standing?.type !== 'waiting') return;
  const subject = { ...(await readLaunch(tx, run.id)), mode: run.mode };
  await raiseAttention(parts, tx, run.id, attentionOf(subject, standing.cause, standing.detail));
}
