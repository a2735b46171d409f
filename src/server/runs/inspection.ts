// A run's diff and logs: from its sandbox while it lives, and from what was published once it has ended.
import { AetherError, notFound } from '../../common/errors.ts';
import { DIFF_OPTIONS, parseDiff } from '../../common/repositories/parse-diff.ts';
import { DIFF_LIMITS, type Diff, diff, EMPTY_DIFF } from '../../common/runs/diff.ts';
import { type FileAnswer, MINUTE } from '../platform/index.ts';
import { Supervisor } from '../sandboxes/index.ts';
import { baselineOf } from './changes/bases.ts';
import { within } from './deadlines.ts';
import type { Parts } from './parts.ts';
import { type LogFormat, liveRecording, storedRecording } from './recordings.ts';
import { existingRun, isOver, nextStep, type RunRow, untilRun } from './records.ts';

const ANSWER_MS = MINUTE;
/** How long a driver may take to notice that a sandbox has failed. */
const NOTICE_MS = 2000;

interface Sources<Answer> {
  beforeStart(run: RunRow): Promise<Answer>;
  live(run: RunRow, signal: AbortSignal): Promise<Answer>;
  ended(run: RunRow): Promise<Answer>;
}

export function readDiff(
  parts: Parts,
  { id, paths }: { id: string; paths?: string[] },
  signal: AbortSignal,
): Promise<Diff> {
  const published = async (run: RunRow): Promise<Diff> =>
    run.published_commit
      ? parts.repositories.of(run.workspace_id).diff(run.base_commit, run.published_commit, signal, paths)
      : EMPTY_DIFF;
  return inspect(parts, id, signal, {
    beforeStart: published,
    async live(run, limit) {
      const baseline = await baselineOf(parts.platform.store.db, run);
      const request = { ...baseline, paths, options: DIFF_OPTIONS, maxBytes: DIFF_LIMITS.totalBytes };
      const { bytes, answer } = await new Supervisor(parts.runtime, id).read(
        'diff',
        request,
        request.maxBytes,
        limit,
      );
      const parsed = diff.safeParse(parseDiff(bytes.toString(), answer.cut));
      if (parsed.success) return parsed.data;
      throw new AetherError('unavailable', 'The sandbox answered with something that is not a diff.');
    },
    async ended(run) {
      if (run.unpublished)
        throw new AetherError('conflict', run.problem ?? '', { remedy: run.remedy ?? undefined });
      return published(run);
    },
  });
}

export async function readLogs(
  parts: Parts,
  id: string,
  format: LogFormat,
  signal: AbortSignal,
): Promise<FileAnswer> {
  const body = await inspect<FileAnswer['body']>(parts, id, signal, {
    beforeStart: (run) => storedRecording(parts, run, format),
    live: (run, limit) => liveRecording(parts, run, format, limit),
    ended: (run) => storedRecording(parts, run, format),
  });
  return { body, contentType: 'text/plain; charset=utf-8', filename: `run-${id}.log` };
}

async function inspect<Answer>(
  parts: Parts,
  id: string,
  signal: AbortSignal,
  sources: Sources<Answer>,
): Promise<Answer> {
  const run = await existingRun(parts.platform.store.db, id);
  if (nextStep(run) === 'provision') return sources.beforeStart(run);
  if (nextStep(run) === 'attend') {
    refuseIfElsewhere(parts, run);
    try {
      return await within(ANSWER_MS, signal, (limit) => sources.live(run, limit));
    } catch (error) {
      // The run may have come to its end meanwhile.
      const isEnding = (now: RunRow): boolean => nextStep(now) !== 'attend' || isOver(run, now);
      const later = await within(NOTICE_MS, signal, (limit) => untilRun(parts, id, isEnding, limit));
      if (later && !isEnding(later)) throw error;
    }
  }
  return sources.ended(await untilEnded(parts, run, signal));
}

/** Gives the run once this attempt of it is over. */
export async function untilEnded(parts: Parts, attempt: RunRow, signal: AbortSignal): Promise<RunRow> {
  const run = await within(ANSWER_MS, signal, (limit) =>
    untilRun(parts, attempt.id, (now) => isOver(attempt, now), limit),
  );
  if (!run) throw notFound('run');
  if (isOver(attempt, run)) return run;
  throw new AetherError('timed_out', 'The run is still being stopped and published.', {
    remedy: 'That goes on by itself. Wait for the run to end.',
  });
}

export function refuseIfElsewhere({ runtime }: Parts, run: RunRow): void {
  if (run.runtime_id === runtime.id) return;
  throw new AetherError('conflict', "This run's sandbox is on another server.", {
    remedy: 'Open the run on the server that launched it.',
  });
}
