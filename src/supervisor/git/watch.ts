// Tells the server when the diff has changed, for as long as someone looks at it.
import { type FSWatcher, statSync, watch } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { posix } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { Requests } from '../../common/supervisor/protocol.ts';
import { inTurn, sidesOf } from './diff.ts';
import { entriesOf, git, inputOf, type Send, tryGit } from './git.ts';
import { ownRepository } from './snapshot.ts';

/** Lets a burst of writes end before the look. */
const SETTLE_MS = 40;
const POLL_MS = 1500;
/** A look is followed by a rest this many times as long, so that watching leaves the agent most of a core. */
const REST_FACTOR = 2;
/** For the index, a merge's start and end, and the checkout's own ignore rules. */
const GIT_FOLDERS = ['.git', '.git/info'];

export async function watchChanges(
  request: Requests['watch'],
  send: Send,
  closed: AbortSignal,
): Promise<void> {
  let wake = (): void => {};
  const watches = new Watches(request.maxWatches, () => wake());
  closed.addEventListener('abort', () => wake());
  let told: string | undefined;
  try {
    while (!closed.aborted) {
      const disturbed = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const began = performance.now();
      const sides = (await inTurn(() => sidesOf(request))).join();
      if (sides !== told) await send(Uint8Array.of(1));
      told = sides;
      // What was written in a folder before its watch began has made no event.
      if (watches.cover(await inTurn(() => foldersToWatch(request.maxWatches)))) wake();
      await pause((performance.now() - began) * REST_FACTOR);
      await (watches.refused ? pause(POLL_MS) : disturbed.then(() => pause(SETTLE_MS)));
    }
  } finally {
    watches.cover([]);
  }
}

/** Paths are in Latin-1, as git's output is read. */
class Watches {
  /** Whether some folder is not watched, because there are too many or the system will give no more watches. */
  refused = false;
  readonly #open = new Map<string, FSWatcher>();
  readonly #max: number;
  readonly #onEvent: () => void;

  constructor(max: number, onEvent: () => void) {
    this.#max = max;
    this.#onEvent = onEvent;
  }

  /** Watches exactly these folders. Says whether one of them is new. */
  cover(folders: string[]): boolean {
    this.refused = folders.length > this.#max;
    // A folder that was removed and made again has the same name, and needs a new watch.
    const wanted = new Map((this.refused ? [] : folders).map((folder) => [identityOf(folder), folder]));
    for (const [identity, watcher] of this.#open) {
      if (wanted.has(identity)) continue;
      watcher.close();
      this.#open.delete(identity);
    }
    const before = this.#open.size;
    for (const [identity, folder] of wanted) if (!this.#open.has(identity)) this.#add(identity, folder);
    return this.#open.size > before;
  }

  #add(identity: string, folder: string): void {
    try {
      const watcher = watch(pathOf(folder), this.#onEvent).on('error', () => {
        this.#open.delete(identity);
        this.#onEvent();
      });
      this.#open.set(identity, watcher);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') this.refused = true;
    }
  }
}

function pathOf(folder: string): Buffer {
  return Buffer.from(`${INSIDE.checkout}/${folder}`, 'latin1');
}

function identityOf(folder: string): string {
  try {
    const { ino, birthtimeMs } = statSync(pathOf(folder));
    return `${ino} ${birthtimeMs} ${folder}`;
  } catch {
    // Watching it will fail too, and say why.
    return folder;
  }
}

/** Those that hold a file of the diff's tree, and those that are not ignored. It stops once past `max`. */
async function foldersToWatch(max: number): Promise<string[]> {
  const env = ownRepository();
  const folders = new Set(['.']);
  for (const file of entriesOf(await git(['ls-files', '-z'], { env }))) {
    for (let up = posix.dirname(file); !folders.has(up); up = posix.dirname(up)) folders.add(up);
  }
  for (let level = [...folders]; level.length > 0 && folders.size <= max; ) {
    const found = (await Promise.all(level.map(subfoldersOf))).flat().filter((path) => !folders.has(path));
    if (found.length === 0) break;
    // Without `./`, a name that starts with a colon would be read as a pattern.
    const input = inputOf(found.map((path) => `./${path}`));
    const { output } = await tryGit(['check-ignore', '--no-index', '-z', '--stdin'], { env, input });
    const ignored = new Set(entriesOf(output));
    level = found.filter((path) => !ignored.has(`./${path}`));
    for (const path of level) folders.add(path);
  }
  return [...folders, ...GIT_FOLDERS];
}

async function subfoldersOf(folder: string): Promise<string[]> {
  // A folder that has gone meanwhile has made an event in the one above.
  const entries = await readdir(pathOf(folder), { withFileTypes: true, encoding: 'latin1' }).catch(() => []);
  return entries
    .filter((entry) => entry.isDirectory() && entry.name !== '.git')
    .map((entry) => posix.join(folder, entry.name));
}
