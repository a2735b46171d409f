// A run's transcript in the store, and the operations that read it and answer it.
import { once } from 'node:events';
import type { TranscriptEvent } from '../../../common/agents/events.ts';
import { AetherError, notFound } from '../../../common/errors.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import type { TranscriptPage } from '../../../common/operations/run-transcripts.ts';
import {
  afterCommit,
  type Db,
  type Handler,
  implement,
  may,
  type Tables,
  type Tx,
} from '../../platform/index.ts';
import { Supervisor } from '../../sandboxes/index.ts';
import { within } from '../deadlines.ts';
import { refuseIfElsewhere } from '../inspection.ts';
import type { Parts } from '../parts.ts';
import { nextStep, readRun } from '../records.ts';
import { addSteerer } from '../steerers.ts';

/** Past this, tool calls are kept without their details. At twice this, nothing more is kept. */
const FULL_LENGTH = 32 * 1024 * 1024;
const PAGE_LENGTH = 1024 * 1024;
const WAIT_MS = 20_000;
const ANSWER_MS = 20_000;

const TOO_LONG: TranscriptEvent = {
  type: 'notice',
  level: 'error',
  text: 'The transcript has reached its limit. The terminal shows what follows.',
};

function topicOf(runId: string): string {
  return `transcript:${runId}`;
}

/** Gives the transcript's new length. */
export async function appendTranscript(
  { platform }: Parts,
  tx: Tx,
  { run_id, transcript_length: start }: Tables['run_agents'],
  events: TranscriptEvent[],
): Promise<number> {
  if (events.length === 0 || start >= 2 * FULL_LENGTH) return start;
  const kept = start < FULL_LENGTH ? events : events.map(withoutDetails);
  const whole = JSON.stringify(kept);
  const json = start + whole.length < 2 * FULL_LENGTH ? whole : JSON.stringify([...kept, TOO_LONG]);
  await tx.insertInto('run_transcripts').values({ run_id, start, events: json }).execute();
  afterCommit(tx, () => platform.bus.publish(topicOf(run_id)));
  return start + json.length;
}

function withoutDetails(event: TranscriptEvent): TranscriptEvent {
  return event.type === 'tool' ? { ...event, output: undefined, diffs: undefined } : event;
}

async function readPage(db: Db, runId: string, after: number): Promise<TranscriptPage> {
  const rows = await db
    .selectFrom('run_transcripts')
    .select(['start', 'events'])
    .where('run_id', '=', runId)
    .where('start', '>=', after)
    .where('start', '<', after + PAGE_LENGTH)
    .orderBy('start')
    .execute();
  const last = rows.at(-1);
  const cursor = last ? last.start + last.events.length : after;
  return {
    events: rows.flatMap((row) => JSON.parse(row.events)),
    cursor,
    more: cursor >= after + PAGE_LENGTH,
  };
}

async function awaitPage(
  { platform }: Parts,
  runId: string,
  after: number,
  signal: AbortSignal,
): Promise<TranscriptPage> {
  const grown = new AbortController();
  const unsubscribe = platform.bus.subscribe(topicOf(runId), () => grown.abort());
  try {
    return await within(WAIT_MS, signal, async (limit) => {
      const woken = Promise.race([once(limit, 'abort'), once(grown.signal, 'abort')]);
      const page = await readPage(platform.store.db, runId, after);
      return page.events.length > 0 ? page : woken.then(() => readPage(platform.store.db, runId, after));
    });
  } finally {
    unsubscribe();
  }
}

async function supervisorOf(parts: Parts, id: string): Promise<Supervisor> {
  const run = await readRun(parts.platform.store.db, id);
  if (!run) throw notFound('run');
  if (run.mode !== 'enhanced') throw new AetherError('conflict', `This run is ${run.mode}, not enhanced.`);
  if (nextStep(run) !== 'attend') throw new AetherError('conflict', "This run's agent is not at work.");
  if (run.paused_at !== null)
    throw new AetherError('conflict', 'This run is paused.', { remedy: 'Resume it first.' });
  refuseIfElsewhere(parts, run);
  return new Supervisor(parts.runtime, id);
}

const REFUSALS = {
  closed: new AetherError('conflict', 'No such request is open: it has been answered or withdrawn.'),
  ambiguous: new AetherError('conflict', 'Several requests are open.', {
    remedy: 'Name one, by its id in the transcript.',
  }),
  'unknown-option': new AetherError('invalid_input', 'The request has no such option.', {
    remedy: "Give `allow`, `reject`, or an option's id from the run's logs.",
  }),
};

export function transcriptHandlers(parts: Parts): Handler[] {
  const { db } = parts.platform.store;
  return [
    implement(operations.runs.transcript, {
      effect: 'read',
      needs: ({ id }) => may('view', 'run', id),
      async run({ input: { id, after, wait }, caller, signal }) {
        if (!wait) return readPage(db, id, after);
        const page = await awaitPage(parts, id, after, signal);
        // Access may have been withdrawn meanwhile.
        await parts.resources.get(db, caller, id);
        return page;
      },
    }),

    implement(operations.runs.answer, {
      effect: 'write',
      needs: ({ id }) => may('steer', 'run', id),
      async run({ input: { id, request, option }, caller, signal, transact, audit }) {
        const supervisor = await supervisorOf(parts, id);
        const { outcome } = await within(ANSWER_MS, signal, (limit) =>
          supervisor.ask('permit', { request, option, by: caller.name }, limit),
        );
        if (outcome !== 'taken') throw REFUSALS[outcome];
        audit({ request, option });
        await transact((tx) => addSteerer(tx, id, caller.userId));
        return DONE;
      },
    }),

    implement(operations.runs.interrupt, {
      effect: 'write',
      needs: ({ id }) => may('steer', 'run', id),
      async run({ input: { id }, caller, signal, transact }) {
        const supervisor = await supervisorOf(parts, id);
        await within(ANSWER_MS, signal, (limit) => supervisor.ask('interrupt', {}, limit));
        await transact((tx) => addSteerer(tx, id, caller.userId));
        return DONE;
      },
    }),
  ];
}
