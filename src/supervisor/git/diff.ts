import type { Answers, Requests } from '../../common/supervisor/protocol.ts';
import { check, git, type Send, startGit } from './git.ts';
import { ownRepository, snapshot } from './snapshot.ts';

interface Printed {
  tree: string;
  bytes: Buffer;
  cut: boolean;
}

let running: Promise<unknown> = Promise.resolve();
let next: Promise<Printed> | undefined;
let last: Printed | undefined;

/** There is one index, so diffs take turns. All who ask during one share the next. */
export async function sendDiff(request: Requests['diff'], send: Send): Promise<Answers['diff']> {
  next ??= running.then(() => {
    next = undefined;
    return printDiff(request);
  });
  running = Promise.allSettled([next]);
  const { bytes, cut } = await next;
  await send(bytes);
  return { cut };
}

async function printDiff({ base, options, maxBytes }: Requests['diff']): Promise<Printed> {
  const { tree } = await snapshot(base);
  if (tree === last?.tree) return last;
  const env = ownRepository();
  // Otherwise each look at a growing file would keep another copy of it.
  if (last) await git(['prune'], { env });

  const { output, ended } = startGit(['diff', ...options, base, tree, '--'], { env });
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of output) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  if (size <= maxBytes) check(await ended);
  last = { tree, bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), cut: size > maxBytes };
  return last;
}
