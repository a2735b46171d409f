// A copy of an embedded installation, taken beside its running server. It is what a crash could have left: the store
// at one moment, and every file that the store then referred to.
import { createWriteStream, existsSync } from 'node:fs';
import { copyFile, link, mkdir, mkdtemp, readdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import Database from 'better-sqlite3';
import { AetherError, messageOf } from '../../common/errors.ts';
import { VERSION } from '../../common/version.ts';
import { type Config, DAY, refuseIfNoData } from '../platform/index.ts';
import { tar } from './tar.ts';

export const MANIFEST = 'aether-backup.json';
export const FORMAT = 1;

const STAGING = 'backup-in-progress-';
/** Archived where they lie. Whether `docker` exists decides the runtime, and with the id, runs are known as this host's. */
const IN_PLACE = ['homes', 'systems', 'sandboxes/runtime-id'];
/** GNU tar's status when a file changed as it was read, as those of a home in use do. */
const SOME_CHANGED = process.platform === 'linux' ? [1] : [];

export interface Backup {
  file: string;
  bytes: number;
  /** False where the key is given by the environment. */
  hasKey: boolean;
}

export async function backUp(config: Config, path: string): Promise<Backup> {
  const { dataDir } = config;
  const file = resolve(path);
  refuseUnlessEmbedded(config);
  refuseIfNoData(config);
  if (existsSync(file))
    throw new AetherError('conflict', `${path} exists already.`, { remedy: 'Choose another name.' });
  await removeAbandoned(dataDir);
  const staging = await mkdtemp(join(dataDir, STAGING));
  const partial = `${file}.${process.pid}.partial`;
  try {
    await stage(dataDir, staging);
    const inPlace = IN_PLACE.filter((name) => existsSync(join(dataDir, name)));
    const places = [
      '-C',
      staging,
      ...(await readdir(staging)),
      ...(inPlace.length > 0 ? ['-C', dataDir, ...inPlace] : []),
    ];
    const { output, done } = tar(['-cf', '-', ...places], [0, ...SOME_CHANGED]);
    const saving = createWriteStream(partial, { mode: 0o600, flags: 'wx', flush: true });
    await Promise.all([pipeline(output, createGzip({ level: constants.Z_BEST_SPEED }), saving), done]);
    await rename(partial, file);
    return { file, bytes: (await stat(file)).size, hasKey: existsSync(join(staging, 'master.key')) };
  } catch (cause) {
    throw new AetherError('unavailable', `No backup was made: ${messageOf(cause).replace(partial, path)}`, {
      cause,
    });
  } finally {
    await rm(partial, { force: true });
    await rm(staging, { recursive: true, force: true });
  }
}

function refuseUnlessEmbedded({ databaseUrl, storageBackend }: Config): void {
  if (databaseUrl || storageBackend === 's3') {
    throw new AetherError(
      'invalid_input',
      'This backs up an embedded server, and this one uses PostgreSQL or S3.',
      {
        remedy: 'Back those up with their own tools, and then the data directory.',
      },
    );
  }
}

async function removeAbandoned(dataDir: string): Promise<void> {
  for (const name of (await readdir(dataDir)).filter((each) => each.startsWith(STAGING))) {
    const path = join(dataDir, name);
    if ((await stat(path)).mtimeMs < Date.now() - DAY) await rm(path, { recursive: true, force: true });
  }
}

/** Neither blobs nor git ever change a file in place, so a hard link holds its content, whatever is deleted later. */
async function stage(dataDir: string, staging: string): Promise<void> {
  const hold = (name: string): Promise<void> => linkTree(join(dataDir, name), join(staging, name));
  // Before the store's copy, for the blobs that are deleted just after it; and after, for those made just before.
  await hold('blobs');
  const store = new Database(join(dataDir, 'aether.db'), { readonly: true });
  try {
    store.prepare('vacuum into ?').run(join(staging, 'aether.db'));
  } finally {
    store.close();
  }
  await hold('blobs');
  for (const name of await namesIn(join(dataDir, 'repositories'))) {
    // git packs a ref or an object before it deletes the loose one, and writes an object before a ref to it.
    for (const part of ['refs', 'packed-refs', '.', 'objects']) await hold(join('repositories', name, part));
  }
  for (const key of ['master.key', 'master.key.next'])
    if (existsSync(join(dataDir, key))) await copyFile(join(dataDir, key), join(staging, key));
  if (existsSync(join(dataDir, 'docker'))) await mkdir(join(staging, 'docker'));
  const manifest = { format: FORMAT, version: VERSION, createdAt: new Date().toISOString() };
  await writeFile(join(staging, MANIFEST), JSON.stringify(manifest));
}

/** Adds what `to` lacks. What is deleted meanwhile is passed over, as are git's locks. */
async function linkTree(from: string, to: string): Promise<void> {
  const found = await stat(from).catch(unless('ENOENT'));
  if (!found || from.endsWith('.lock')) return;
  await mkdir(found.isDirectory() ? to : dirname(to), { recursive: true });
  if (!found.isDirectory()) return void (await link(from, to).catch(unless('ENOENT', 'EEXIST')));
  for (const name of await namesIn(from)) await linkTree(join(from, name), join(to, name));
}

async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(unless('ENOENT'))) ?? [];
}

function unless(...codes: string[]): (error: NodeJS.ErrnoException) => undefined {
  return (error) => {
    if (!codes.includes(error.code ?? '')) throw error;
    return undefined;
  };
}
