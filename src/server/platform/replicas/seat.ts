// Each server in a data directory has a numbered seat there, held by a file lock, with a folder for what is its own:
// files being written, and copies of blobs. A server that restarts takes a seat that was left, with its cache.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { newId } from '../../../common/ids.ts';
import { directoryInUse, tryLock } from '../directory-lock.ts';
import { storedValue, storeValue } from '../store/settings.ts';
import type { Store } from '../store/store.ts';

const INSTALLATION = 'installation-id';

export interface Seat {
  /** Tells this data directory from others, whatever their paths. */
  directoryId: string;
  number: number;
  folder: string;
  leave(): void;
}

export function textIn(file: string): string | undefined {
  return (existsSync(file) && readFileSync(file, 'utf8').trim()) || undefined;
}

export function takeSeat(store: Store, dataDir: string): Promise<Seat> {
  const root = join(dataDir, 'servers');
  mkdirSync(root, { recursive: true, mode: 0o700 });
  return store.transact(async (tx) => {
    await store.lock(tx, INSTALLATION);
    const installation = (await storedValue(tx, INSTALLATION)) ?? newId();
    await storeValue(tx, INSTALLATION, installation);
    if (textIn(join(root, INSTALLATION)) !== installation) {
      // Servers of two stores would take each other's sandboxes for leftovers.
      if (isAnySeatTaken(root)) throw directoryInUse(dataDir);
      writeFileSync(join(root, INSTALLATION), installation, { flush: true });
    }
    const idFile = join(root, 'directory-id');
    if (!textIn(idFile)) writeFileSync(idFile, newId(), { flush: true });

    for (let number = 1; ; number++) {
      const leave = tryLock(join(root, `${number}.lock`));
      const folder = number === 1 ? dataDir : join(root, String(number));
      if (leave) return { directoryId: textIn(idFile) as string, number, folder, leave };
    }
  });
}

function isAnySeatTaken(root: string): boolean {
  const locks = readdirSync(root).filter((name) => name.endsWith('.lock'));
  return locks.some((name) => {
    const release = tryLock(join(root, name));
    release?.();
    return !release;
  });
}
