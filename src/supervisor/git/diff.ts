import type { Baseline } from '../../common/runs/baseline.ts';
import type { Answers, Requests } from '../../common/supervisor/protocol.ts';
import { check, git, type Send, startGit } from './git.ts';
import { ownRepository, snapshot } from './snapshot.ts';
import { currentBase } from './tips.ts';

interface Printed {
  /** The two sides that were compared. */
  sides: string;
  bytes: Buffer;
  cut: boolean;
}

let running: Promise<unknown> = Promise.resolve();
let next: Promise<Printed> | undefined;
let lastTree: string | undefined;
let last: Printed | undefined;

/** There is one index, so all who use it take turns. */
export function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = running.then(work);
  running = Promise.allSettled([result]);
  return result;
}

/** All who ask during one diff share the next. */
export async function sendDiff(request: Requests['diff'], send: Send): Promise<Answers['diff']> {
  next ??= inTurn(() => {
    next = undefined;
    return printDiff(request);
  });
  const { bytes, cut } = await next;
  await send(bytes);
  return { cut };
}

/** The commit and the tree that a diff would compare now. Call it in turn. */
export async function sidesOf(baseline: Baseline): Promise<[base: string, tree: string]> {
  const base = await currentBase(baseline);
  const { tree } = await snapshot(base);
  // Otherwise each look at a growing file would keep another copy of it.
  if (lastTree && tree !== lastTree) await git(['prune'], { env: ownRepository() });
  lastTree = tree;
  return [base, tree];
}

async function printDiff({ options, maxBytes, ...baseline }: Requests['diff']): Promise<Printed> {
  const sides = await sidesOf(baseline);
  if (sides.join() === last?.sides) return last;

  const { output, ended } = startGit(['diff', ...options, ...sides, '--'], { env: ownRepository() });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of output) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  if (size <= maxBytes) check(await ended);
  last = {
    sides: sides.join(),
    bytes: Buffer.concat(chunks, Math.min(size, maxBytes)),
    cut: size > maxBytes,
  };
  return last;
}
