import type { Answers, Requests } from '../../common/supervisor/protocol.ts';
import { check, type Send, startGit } from './git.ts';
import { ownRepository, type Snapshot, snapshot } from './snapshot.ts';

let running: Promise<unknown> = Promise.resolve();
let next: Promise<Snapshot> | undefined;

/** There is one index, so snapshots take turns. All who ask during one share the next. */
function nextSnapshot(base: string): Promise<Snapshot> {
  next ??= running.then(() => {
    next = undefined;
    return snapshot(base);
  });
  running = Promise.allSettled([next]);
  return next;
}

export async function sendDiff(request: Requests['diff'], send: Send): Promise<Answers['diff']> {
  const { tree } = await nextSnapshot(request.base);
  const { output, ended } = startGit(['diff', ...request.options, request.base, tree, '--'], {
    env: ownRepository(),
  });
  let room = request.maxBytes;
  for await (const chunk of output) {
    await send(chunk.subarray(0, room));
    room -= chunk.length;
    if (room < 0) return { cut: true };
  }
  check(await ended);
  return { cut: false };
}
