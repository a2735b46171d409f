import type { Baseline } from '../../common/runs/baseline.ts';
import type { Answers, Requests } from '../../common/supervisor/protocol.ts';
import { check, git, type Send, startGit } from './git.ts';
import { ownRepository, snapshot } from './snapshot.ts';
import { currentBase } from './tips.ts';

interface Printed {
  /** The two sides that were compared, and the paths. */
  subject: string;
  bytes: Buffer;
  cut: boolean;
}

let running: Promise<unknown> = Promise.resolve();
/** By request, the diffs that wait for their turn. */
const waiting = new Map<string, Promise<Printed>>();
let lastTree: string | undefined;
let last: Printed | undefined;

/** There is one index, so all who use it take turns. */
export function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = running.then(work);
  running = Promise.allSettled([result]);
  return result;
}

/** All who ask for the same during one diff share the next. */
export async function sendDiff(request: Requests['diff'], send: Send): Promise<Answers['diff']> {
  const key = JSON.stringify(request);
  const print = (): Promise<Printed> => {
    waiting.delete(key);
    return printDiff(request);
  };
  const next = waiting.get(key) ?? inTurn(print);
  waiting.set(key, next);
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

async function printDiff({ options, maxBytes, paths = [], ...baseline }: Requests['diff']): Promise<Printed> {
  const sides = await sidesOf(baseline);
  const subject = JSON.stringify([sides, paths]);
  if (subject === last?.subject) return last;

  const { output, ended } = startGit(['--literal-pathspecs', 'diff', ...options, ...sides, '--', ...paths], {
    env: ownRepository(),
  });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of output) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  if (size <= maxBytes) check(await ended);
  last = {
    subject,
    bytes: Buffer.concat(chunks, Math.min(size, maxBytes)),
    cut: size > maxBytes,
  };
  return last;
}
