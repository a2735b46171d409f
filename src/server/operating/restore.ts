import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { sql } from 'kysely';
import { AetherError, messageOf } from '../../common/errors.ts';
import { type Config, type Migration, RESTORING, STORE_FILE, withStore } from '../platform/index.ts';
import { renewEpochs } from '../rooms/index.ts';
import { deleteTree } from '../sandboxes/index.ts';
import { FORMAT, MANIFEST } from './backup.ts';
import { tar } from './tar.ts';

/** Lists what is being put in place, so that the next restore can take it away again. */
const PLACING = 'placing';
/** What an empty volume, a lock and a restore that was cut off leave. */
const HARMLESS = ['lost+found', 'server.lock', RESTORING];

export interface Restored {
  dataDir: string;
  /** The release that made the backup, and when. */
  version: string;
  createdAt: string;
  hasKey: boolean;
}

/** Nothing is put in place before the whole archive has been read and its store checked. */
export async function restore(config: Config, migrations: Migration[], file: string): Promise<Restored> {
  const { dataDir } = config;
  if (!existsSync(file)) throw new AetherError('not_found', `There is no file ${file}.`);
  const staging = join(dataDir, RESTORING);
  await undo(dataDir);
  try {
    if ((await readdir(dataDir)).some((name) => !HARMLESS.includes(name)))
      throw new AetherError('conflict', `${dataDir} is not empty.`, {
        remedy: 'Restore into a new directory, given with --data.',
      });
    await mkdir(staging);
    const { version, createdAt } = await unpack(file, staging);
    await withStore({ ...config, dataDir: staging, databaseUrl: undefined }, migrations, async (store) => {
      const { rows } = await sql<{ quick_check: string }>`pragma quick_check`.execute(store.db);
      if (rows[0]?.quick_check !== 'ok') throw damaged(file, 'its store does not pass its check');
      await store.transact(renewEpochs);
    });
    // The store comes last: without it, nothing here is taken for a whole installation.
    const names = (await readdir(staging)).filter(
      (name) => ![...HARMLESS, MANIFEST, STORE_FILE].includes(name),
    );
    await writeFile(join(staging, PLACING), names.join('\n'), { flush: true });
    for (const name of [...names, STORE_FILE]) await rename(join(staging, name), join(dataDir, name));
    return { dataDir, version, createdAt, hasKey: names.includes('master.key') };
  } finally {
    await undo(dataDir);
  }
}

/** Removes what a restore leaves on its way: all of it, unless it came as far as the store. */
async function undo(dataDir: string): Promise<void> {
  const placing = join(dataDir, RESTORING, PLACING);
  if (existsSync(placing) && !existsSync(join(dataDir, STORE_FILE))) {
    const placed = (await readFile(placing, 'utf8')).split('\n');
    for (const name of await readdir(dataDir))
      if (placed.includes(name)) await deleteTree(join(dataDir, name));
  }
  await deleteTree(join(dataDir, RESTORING));
}

async function unpack(file: string, staging: string): Promise<{ version: string; createdAt: string }> {
  // Reading on past the archive's end is what has gzip compare its checksum.
  const { input, output, done } = tar(['-xpf', '-', '--ignore-zeros', '-C', staging]);
  output.resume();
  const [reading, unpacking] = await Promise.allSettled([
    pipeline(createReadStream(file), createGunzip(), input),
    done,
  ]);
  if (reading.status === 'rejected' && reading.reason.code?.startsWith('Z_'))
    throw damaged(file, messageOf(reading.reason));
  for (const outcome of [unpacking, reading]) {
    if (outcome.status === 'rejected')
      throw new AetherError('unreadable_file', `Nothing was restored: ${messageOf(outcome.reason)}`);
  }
  if (![MANIFEST, STORE_FILE].every((name) => existsSync(join(staging, name))))
    throw damaged(file, 'it has no store');
  const manifest = JSON.parse(await readFile(join(staging, MANIFEST), 'utf8'));
  if (manifest.format === FORMAT) return manifest;
  throw new AetherError('bad_config', `This backup was made by a newer release (${manifest.version}).`, {
    remedy: 'Upgrade Aether.',
  });
}

function damaged(file: string, why: string): AetherError {
  return new AetherError('unreadable_file', `${file} is damaged, or is no backup of Aether's: ${why}.`, {
    remedy: 'Nothing was restored.',
  });
}
