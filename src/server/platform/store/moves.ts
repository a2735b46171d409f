// How far an embedded store has moved to PostgreSQL. Nothing may work on the copy that is not the installation's: a
// server would take the repositories and sandboxes that it does not know for leftovers.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { AetherError } from '../../../common/errors.ts';
import { type Config, STORE_FILE } from '../config.ts';
import { storedFingerprint } from '../secrets.ts';
import { storedValue, storeValue } from './settings.ts';
import type { Db } from './tables.ts';

const MOVED = 'moved-to-postgres';

/** While it is `committing`, only PostgreSQL knows whether it has the rows. */
type Move = 'committing' | 'done';

export async function moveOf(embedded: Db): Promise<Move | undefined> {
  return (await storedValue(embedded, MOVED)) as Move | undefined;
}

export async function noteMove(embedded: Db, value: Move): Promise<void> {
  await storeValue(embedded, MOVED, value);
}

export async function refuseWrongCopy({ databaseUrl, dataDir }: Config, db: Db): Promise<void> {
  const embedded = join(dataDir, STORE_FILE);
  if (databaseUrl) {
    if (!existsSync(embedded) || (await storedFingerprint(db))) return;
    throw new AetherError(
      'bad_config',
      `The PostgreSQL database is empty, and there is a store in ${embedded}.`,
      {
        remedy: 'Move it there with `aether migrate-store`, or start afresh in another data directory.',
      },
    );
  }
  const move = await moveOf(db);
  if (move === 'committing') {
    throw new AetherError('bad_config', "The move of this installation's store to PostgreSQL was cut off.", {
      remedy: 'Run `aether migrate-store` again.',
    });
  }
  if (move) {
    throw new AetherError('bad_config', "This installation's store has been moved to PostgreSQL.", {
      remedy: 'Set AETHER_DATABASE_URL.',
    });
  }
}
