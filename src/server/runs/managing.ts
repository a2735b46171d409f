// Runs that another feature launches and follows, as a mission does.

import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import type { Agent } from '../../common/operations/agents.ts';
import { isLive } from '../../common/runs/states.ts';
import type { Viewer } from '../access/index.ts';
import type { Db, Tx } from '../platform/index.ts';
import { Supervisor } from '../sandboxes/index.ts';
import { getAgent } from './agents/definitions.ts';
import { baselineOf, targetOf } from './changes/bases.ts';
import { within } from './deadlines.ts';
import type { CallHandler } from './driving/helper-calls.ts';
import { readLogs } from './inspection.ts';
import { commandOf, insertRun } from './launch.ts';
import type { RunEvent } from './lifecycle.ts';
import { withSandbox } from './live-sandbox.ts';
import type { Parts } from './parts.ts';
import { existingRun, lockRun, readRun, record, type Transition } from './records.ts';
import { reportSummary } from './reports.ts';
import { refuseIfCheck } from './roles.ts';
import { presentTerms } from './settings/terms.ts';
import { addSteerer } from './steerers.ts';

/** What someone has accepted to run with their home while they are away. Later edits do not reach it. It can be stored. */
export interface PinnedAgent extends Pick<Agent, 'id' | 'name' | 'profile'> {
  command: string[];
  /** A digest of the workspace's set-up script, variables and image. */
  terms: string;
}

export interface ManagedRun {
  owner: Viewer;
  workspaceId: string;
  /** Without one, the task is a shell script that checks the commit. It has no home, and takes no messages. */
  agent: PinnedAgent | null;
  title: string;
  task: string;
  base: { branch: string; commit: string };
  timeLimitSeconds?: number;
}

const MAX_LISTING_BYTES = 1024 ** 2;
const LISTING_MS = 20_000;
const STARTING_MS = 30_000;

/** The script is read whole before it starts, since what it runs could rewrite the file. */
const CHECKER: Omit<PinnedAgent, 'terms'> = {
  id: 'verification',
  name: 'Verification',
  profile: null,
  command: ['sh', '-ec', 'eval "$(cat "$0")"', '{taskFile}'],
};

async function digestOfTerms(db: Db, workspaceId: string): Promise<string> {
  const terms = JSON.stringify(await presentTerms(db, workspaceId));
  return createHash('sha256').update(terms).digest('hex');
}

/** Checks no permission. */
export class ManagedRuns {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async pinAgent(db: Db, viewer: Viewer, agentId: string, workspaceId: string): Promise<PinnedAgent> {
    const agent = await getAgent(db, viewer, agentId);
    return {
      terms: await digestOfTerms(db, workspaceId),
      id: agent.id,
      name: agent.name,
      profile: agent.profile,
      command: commandOf(agent, 'headless'),
    };
  }

  /** Throws `unavailable`, with the remedy, if no sandbox can start. */
  check(): Promise<void> {
    return this.#parts.runtime.check();
  }

  /** Queues a headless run, and gives its id. Its owner's Inbox is not told of its end. */
  async launch(
    tx: Tx,
    { owner, workspaceId, agent, title, task, base, timeLimitSeconds }: ManagedRun,
  ): Promise<string> {
    if (agent && agent.terms !== (await digestOfTerms(tx, workspaceId))) {
      throw new AetherError(
        'conflict',
        "The workspace's set-up script, variables or image have changed since this work was approved.",
        {
          remedy: 'Read them, since they run with your home. Then revise the mission and approve it again.',
        },
      );
    }
    const id = newId();
    await insertRun(this.#parts, tx, {
      id,
      owner,
      request: { workspaceId, task, timeLimitSeconds },
      agent: agent ?? CHECKER,
      mode: 'headless',
      command: (agent ?? CHECKER).command,
      base: { ...base, followsRemote: false },
      managed: { title, role: agent ? 'part' : 'check' },
    });
    return id;
  }

  /** What it has done so far is published to its branch. */
  async kill(tx: Tx, id: string): Promise<void> {
    await lockRun(this.#parts, tx, id);
    const run = await readRun(tx, id);
    if (!run || !isLive(run.state)) return;
    await record(this.#parts, tx, id, { event: { type: 'stop-requested', how: 'killed' } });
  }

  /** For work that has landed as another commit. A run that has gone on since `commit` holds more than that. */
  async markMerged(tx: Tx, id: string, commit: string): Promise<void> {
    await lockRun(this.#parts, tx, id);
    const run = await readRun(tx, id);
    if (run?.published_commit === commit && !run.unpublished)
      await record(this.#parts, tx, id, { event: { type: 'merged' } });
  }

  async logOf(id: string, signal: AbortSignal): Promise<string> {
    const { body } = await readLogs(this.#parts, id, 'text', signal);
    return text(body instanceof Readable ? body : Readable.from([body]));
  }

  /** The paths at which a working run's checkout differs from its base. */
  async changedFiles(id: string, signal: AbortSignal): Promise<string[]> {
    const { db } = this.#parts.platform.store;
    const baseline = await baselineOf(db, await existingRun(db, id));
    const request = { ...baseline, options: ['--name-only', '--no-renames'], maxBytes: MAX_LISTING_BYTES };
    const supervisor = new Supervisor(this.#parts.runtime, id);
    const { bytes } = await within(LISTING_MS, signal, (limit) =>
      supervisor.read('diff', request, request.maxBytes, limit),
    );
    return bytes
      .toString()
      .split('\n')
      .slice(0, -1)
      .filter((path) => /^\P{Cc}{1,500}$/u.test(path));
  }

  /** A live run's supervisor. Whoever will change something through it becomes a co-author of the run's work. */
  async enter(id: string, writer: Pick<Viewer, 'userId'> | null, signal: AbortSignal): Promise<Supervisor> {
    const run = await within(STARTING_MS, signal, (limit) => withSandbox(this.#parts, id, limit));
    if (writer) {
      refuseIfCheck(run);
      await this.#parts.platform.store.transact((tx) => addSteerer(tx, id, writer.userId));
    }
    return new Supervisor(this.#parts.runtime, id);
  }

  report(tx: Tx, id: string, summary: string): Promise<void> {
    return reportSummary(this.#parts, tx, id, summary);
  }

  /** The run needs attention until this is called with null. */
  async setQuestion(tx: Tx, id: string, message: string | null): Promise<void> {
    const event: RunEvent =
      message === null
        ? { type: 'attention-cleared', isAnswered: true }
        : { type: 'attention-raised', cause: 'question', problem: { message, remedy: null } };
    await record(this.#parts, tx, id, { event });
  }

  /** The branch that a run is to be merged into. */
  async targetOf(id: string): Promise<string> {
    return (await targetOf(this.#parts, await existingRun(this.#parts.platform.store.db, id))).branch;
  }

  nameOrigins(originOf: Parts['originOf']): void {
    this.#parts.originOf = originOf;
  }

  onHelperCall(handler: CallHandler): void {
    this.#parts.onHelperCall = handler;
  }

  /** Runs in the transaction that changes a run's state. */
  onTransition(listener: (tx: Tx, transition: Transition) => Promise<void>): void {
    this.#parts.listeners.push(listener);
  }
}
