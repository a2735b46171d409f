// Warning runs that have changed the same file.
import { createHash } from 'node:crypto';
import type { Job } from '../platform/index.ts';
import { type Circle, circleOf, type Party } from './parties.ts';
import type { Parts } from './parts.ts';
import { post } from './post.ts';

const LOOK_EVERY_MS = 15_000;
const MOST_NAMED = 20;
const AT_WORK = ['running', 'needs-attention'];

/** Asks each run's sandbox at most once. One that cannot say just now has changed nothing that is known. */
export function changeLookup(
  { runs, platform }: Parts,
  signal: AbortSignal,
): (runId: string) => Promise<string[]> {
  const asked = new Map<string, Promise<string[]>>();
  return (runId) => {
    const files =
      asked.get(runId) ??
      runs.changedFiles(runId, signal).catch((err: unknown) => {
        platform.log.debug({ err, run: runId }, "could not list a run's changed files");
        return [];
      });
    asked.set(runId, files);
    return files;
  };
}

/** Gives, for each other party that is at work, the files that both have changed. Each is told of them once. */
export async function findOverlaps(
  parts: Parts,
  circle: Circle,
  changesOf: ReturnType<typeof changeLookup>,
): Promise<Map<Party, string[]>> {
  const overlaps = new Map<Party, string[]>();
  const { self } = circle;
  const beside = circle.others.filter(({ state }) => AT_WORK.includes(state));
  const own = new Set(self && beside.length > 0 ? await changesOf(circle.runId) : []);
  for (const other of own.size > 0 ? beside : []) {
    const both = (await changesOf(other.runId as string)).filter((path) => own.has(path));
    if (both.length > 0) overlaps.set(other, both.slice(0, MOST_NAMED));
  }
  for (const [other, files] of overlaps) await warn(parts, circle, other, files);
  return overlaps;
}

function warn(parts: Parts, circle: Circle, other: Party, files: string[]): Promise<void> {
  const self = circle.self as Party;
  const digest = createHash('sha256').update(files.join('\0')).digest('hex');
  return parts.platform.store.transact(async (tx) => {
    await parts.resources.lockTree(tx, circle.orgId);
    for (const [to, about] of [
      [self, other],
      [other, self],
    ] as [Party, Party][]) {
      const text = `You and “${about.title}” (${about.address}) have both changed ${files.join(', ')}. Keep your edits there small, or agree by mail who changes what.`;
      const letter = {
        kind: 'warning',
        from: { title: 'Aether' },
        to,
        text,
        once: `${to.runId} ${about.runId} ${digest}`,
      } as const;
      await post(parts, tx, { ...circle, runId: to.runId as string }, letter);
    }
  });
}

/** Other runs are looked at only when they ask for their status, so that an idle one costs nothing. */
export function overlapJob(parts: Parts): Job {
  const { db } = parts.platform.store;
  return {
    kind: 'coordination.find-overlaps',
    everyMs: LOOK_EVERY_MS,
    async run(_, signal): Promise<void> {
      const changesOf = changeLookup(parts, signal);
      const working = await db
        .selectFrom('runs')
        .select('id')
        .where((where) => where.and({ role: 'part', state: 'running' }))
        .execute();
      for (const { id } of working) await findOverlaps(parts, await circleOf(db, id), changesOf);
    },
  };
}
