// The end of every run, however it came: the agent's sandbox is stopped, and a fresh one with no home and
// no way out commits the checkout. So nothing that the agent started is still there to interfere.
import { hasCode } from '../../../common/errors.ts';
import { DEFAULT_SIZE, SCROLLBACK_LINES } from '../../../common/runs/terminal-socket.ts';
import type { Answers } from '../../../common/supervisor/protocol.ts';
import { iso, MINUTE } from '../../platform/index.ts';
import { MAX_PACK_BYTES, statsBetween } from '../../repositories/index.ts';
import { Supervisor } from '../../sandboxes/index.ts';
import { takeRemainingEvents } from '../agents/following.ts';
import { baseAfter, baselineOf } from '../changes/bases.ts';
import { authorOf, signedMessage } from '../changes/credits.ts';
import { within } from '../deadlines.ts';
import { hadExited, verdictOf } from '../lifecycle.ts';
import type { Parts } from '../parts.ts';
import { storeRecording } from '../recordings.ts';
import { type Change, progressOf, type RunRecord } from '../records.ts';
import { problemOf, throwIfPassing } from './steps.ts';

const GRACE_MS = 3000;
const RECORDING_MS = 30_000;
const COMMIT_MS = 30 * MINUTE;

const SQUASHED =
  "The agent's own commits were damaged or refused, so its files were published as one commit.";
const UNRECORDED = 'The recording of the terminal could not be read.';
const RETRY =
  'The checkout is kept. Close the run to try again, or kill it with `discard` to give the work up.';

export async function publish(parts: Parts, run: RunRecord, signal: AbortSignal): Promise<Change> {
  const publisher = new Publisher(parts, run, signal);
  try {
    return await (parts.runtime.hasFiles(run.id) ? publisher.publish() : keepBranch(parts, run));
  } catch (error) {
    signal.throwIfAborted();
    throwIfPassing(parts, error);
    const { message, remedy } = await problemOf(parts, run, 'The work could not be published', error);
    const problem = { message, remedy: remedy ? `${remedy} ${RETRY}` : RETRY };
    return { event: { type: 'publishing-failed', problem }, also: { recorded: publisher.recorded } };
  } finally {
    // Having lost the lease, this server must not stop a sandbox that another may now be using.
    if (!signal.aborted) await parts.runtime.stop(run.id);
  }
}

/** A fresh sandbox would find an empty folder, and commit that as the deletion of every file. */
async function keepBranch(parts: Parts, run: RunRecord): Promise<Change> {
  const repository = parts.repositories.of(run.workspace_id);
  const commit = (await repository.resolveBranch(run.branch)) ?? run.published_commit ?? run.base_commit;
  await repository.pointRunBranch(run.branch, commit);
  const stats = JSON.stringify(await statsBetween(repository, run.base_commit, commit));
  return {
    event: { type: 'checkout-gone' },
    also: { published_commit: commit, stats, checkout_owner_id: null },
  };
}

class Publisher {
  recorded: number;
  readonly #parts: Parts;
  readonly #run: RunRecord;
  readonly #signal: AbortSignal;
  readonly #supervisor: Supervisor;
  readonly #notices: string[];

  constructor(parts: Parts, run: RunRecord, signal: AbortSignal) {
    this.recorded = run.recorded;
    this.#parts = parts;
    this.#run = run;
    this.#signal = signal;
    this.#supervisor = new Supervisor(parts.runtime, run.id);
    this.#notices = JSON.parse(run.notices);
  }

  async publish(): Promise<Change> {
    const run = this.#run;
    if (run.ending === 'closed') await this.#askAgentToExit();
    await this.#startFreshSandbox();
    await takeRemainingEvents(this.#parts, run, this.#signal);
    const exitCode = await this.#keepRecording();
    // What a check runs could have written its own outcome, and then killed the supervisor.
    if (exitCode !== null && hadExited(run, exitCode) && run.role !== 'check')
      return { event: { type: 'exited', exitCode } };

    const { commit, notices } = await this.#commit(true).catch((error: unknown) => {
      throwIfPassing(this.#parts, error);
      if (!hasCode(error, 'git_failed', 'too_large')) throw error;
      this.#notices.push(SQUASHED);
      return this.#commit(false);
    });
    const base = await baseAfter(this.#parts, run, commit);
    const stats = await statsBetween(this.#parts.repositories.of(run.workspace_id), base.base_commit, commit);
    return {
      event: { type: 'published', isCheck: run.role === 'check' },
      also: {
        ...base,
        published_commit: commit,
        stats: JSON.stringify(stats),
        notices: JSON.stringify([...this.#notices, ...notices]),
        recorded: this.recorded,
      },
    };
  }

  async #askAgentToExit(): Promise<void> {
    await within(2 * GRACE_MS, this.#signal, (limit) =>
      this.#supervisor.ask('stop', { graceMs: GRACE_MS }, limit),
    ).catch((err: unknown) =>
      this.#parts.platform.log.info({ err, run: this.#run.id }, 'stopping a sandbox that does not answer'),
    );
  }

  async #startFreshSandbox(): Promise<void> {
    this.#signal.throwIfAborted();
    const { objectsDir } = this.#parts.repositories.of(this.#run.workspace_id);
    await this.#parts.runtime.start({ id: this.#run.id, objectsDir, homeOf: null, outbound: false });
  }

  /** Gives the agent's exit code, if it left one. The agent can spoil these files, which must not cost its work. */
  async #keepRecording(): Promise<number | null> {
    try {
      return await within(RECORDING_MS, this.#signal, async (limit) => {
        const request = { size: DEFAULT_SIZE, scrollback: SCROLLBACK_LINES };
        const { exitCode, screen } = await this.#supervisor.ask('outcome', request, limit);
        await storeRecording(this.#parts, this.#run, screen, limit);
        this.recorded = 1;
        return exitCode;
      });
    } catch (err) {
      throwIfPassing(this.#parts, err);
      await this.#startFreshSandbox();
      this.#parts.platform.log.warn({ err, run: this.#run.id }, 'could not keep a recording');
      this.#notices.push(UNRECORDED);
      return null;
    }
  }

  async #commit(keepHistory: boolean): Promise<Answers['commit']> {
    const run = this.#run;
    const { branch } = run;
    const { db } = this.#parts.platform.store;
    const { base, offered } = await baselineOf(db, run);
    const previous = run.published_commit ?? undefined;
    const known = [previous, offered].filter((commit) => commit !== undefined);
    const prefix = verdictOf(progressOf(run)).state === 'completed' ? '' : 'wip: ';
    const signed = await signedMessage(db, run, prefix + run.title);
    const author = await authorOf(db, run);
    const date = iso(run.ending_at ?? this.#parts.platform.now());
    return within(COMMIT_MS, this.#signal, async (signal) => {
      const made = await this.#supervisor.ask(
        'commit',
        { base, offered, previous, branch, author, ...signed, date, keepHistory },
        signal,
      );
      const pack = this.#supervisor.stream(
        'pack',
        { base, known, commit: made.commit },
        MAX_PACK_BYTES,
        signal,
      );
      await this.#parts.repositories
        .of(run.workspace_id)
        .acceptPack({ branch, commit: made.commit, pack, signal });
      return made;
    });
  }
}
