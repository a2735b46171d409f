// What was delivered to a mirrored target waits on a proposal branch, until the remote takes it.
import type { Db, Tx } from '../platform/index.ts';
import { change } from './changing.ts';
import { recordLanding } from './delivery.ts';
import type { Parts } from './parts.ts';
import { approvedOf, readWork, verificationOf } from './work.ts';

export interface Proposal {
  commit: string;
  target: string;
  taskTitles: string[];
  /** The command that it passed. */
  verify: string;
}

/** Checks no permission. */
export class Proposals {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Null unless the mission has one that waits. */
  async of(db: Db, missionId: string): Promise<Proposal | null> {
    const work = await readWork(db, missionId);
    const { candidate } = work;
    if (!candidate?.delivered_to) return null;
    const { target, tasks } = approvedOf(work);
    if (candidate.delivered_to === target) return null;
    const taskTitles = tasks.map(({ title }) => title);
    return { commit: candidate.commit_id, target, taskTitles, verify: verificationOf(candidate).command };
  }

  markMerged(tx: Tx, missionId: string, commit: string): Promise<void> {
    return change(this.#parts, tx, missionId, async (work) => {
      if (work.candidate?.commit_id === commit)
        await recordLanding(this.#parts, tx, work, approvedOf(work).target);
    });
  }
}
