// Getting a mission on. Each step is worked out from the store and from git, and stored only if the mission has not
// changed meanwhile. So picking up after a crash, or on two servers at once, is no different from carrying on.
import { hasCode } from '../../common/errors.ts';
import { type Job, MINUTE } from '../platform/index.ts';
import { ADVANCE_JOB, amend, conclude, lockMission } from './changing.ts';
import { land } from './delivery.ts';
import { dispatch } from './dispatch.ts';
import { followIntegrator } from './integrators.ts';
import type { Step } from './launching.ts';
import type { Parts } from './parts.ts';
import { followTasks } from './submissions.ts';
import { followVerification, freeze } from './verification.ts';
import { readMission, readWork, type Work } from './work.ts';

const MOVING_STATES = ['planning', 'running', 'verifying', 'delivering'] as const;

export class Advancer {
  readonly #parts: Parts;
  /** By mission: the pass under way, and the one that is to follow it. */
  readonly #passes = new Map<string, { current: Promise<void>; next?: Promise<void> }>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** The first is queued with every change to a mission or its runs. The second is for what nothing announces. */
  get jobs(): Job[] {
    const { store, jobs } = this.#parts.platform;
    const advance: Job<string> = { ...ADVANCE_JOB, run: (id, signal) => this.advance(id, signal) };
    const sweep: Job = {
      kind: 'missions.sweep',
      everyMs: MINUTE / 4,
      async run(): Promise<void> {
        const moving = await store.db
          .selectFrom('missions')
          .select('id')
          .where('state', 'in', MOVING_STATES)
          .execute();
        for (const { id } of moving) await store.transact((tx) => jobs.enqueue(tx, advance, id));
      },
    };
    return [advance, sweep];
  }

  /** Resolves when the mission has nothing more to do for now. */
  advance(id: string, signal: AbortSignal): Promise<void> {
    const pass = this.#passes.get(id);
    if (pass) {
      pass.next ??= Promise.allSettled([pass.current]).then(() => this.advance(id, signal));
      return pass.next;
    }
    const current = this.#takeSteps(id, signal).finally(() => this.#passes.delete(id));
    this.#passes.set(id, { current });
    return current;
  }

  async #takeSteps(id: string, signal: AbortSignal): Promise<void> {
    const { db } = this.#parts.platform.store;
    while (
      await db
        .selectFrom('missions')
        .select('id')
        .where('id', '=', id)
        .where('state', 'in', MOVING_STATES)
        .executeTakeFirst()
    ) {
      signal.throwIfAborted();
      const work = await readWork(db, id);
      try {
        const step = await this.#nextStep(work, signal);
        if (!step) return await this.#hold(work, null);
        await this.#commit(work, step);
      } catch (error) {
        if (!hasCode(error, 'conflict', 'forbidden', 'not_found', 'too_large', 'git_failed')) throw error;
        if ((await readMission(db, id)).seq === work.mission.seq)
          return this.#hold(work, `${error.message} ${error.remedy ?? ''}`.trim());
      }
    }
  }

  async #nextStep(work: Work, signal: AbortSignal): Promise<Step | undefined> {
    const parts = this.#parts;
    const { state } = work.mission;
    if (state === 'planning') return followIntegrator(parts, work);
    if (state === 'verifying') return followVerification(parts, work, signal);
    if (state === 'delivering') return land(parts, work);
    if (state !== 'running') return undefined;
    return (
      (await followTasks(parts, work)) ??
      (await followIntegrator(parts, work)) ??
      (await dispatch(parts, work)) ??
      freeze(parts, work)
    );
  }

  /** Records why it cannot go on, as when the budget is spent, or that it can again. */
  async #hold(work: Work, reason: string | null): Promise<void> {
    if (work.mission.held_by !== reason)
      await this.#commit(work, (tx) => amend(tx, work.mission.id, { held_by: reason }));
  }

  #commit(work: Work, step: Step): Promise<void> {
    const { id, seq } = work.mission;
    return this.#parts.platform.store.transact(async (tx) => {
      await lockMission(this.#parts, tx, id);
      if ((await readMission(tx, id)).seq !== seq) return;
      await step(tx);
      await conclude(this.#parts, tx, work);
    });
  }
}
