// A copy of an embedded installation, taken beside its running server. It is what a crash could have left: the store
// at one moment, and every file that the store then referred to.
import { createWriteStream, existsSync, constants as fsConstants } from 'node:fs';
import {
  chmod,
  copyFile,
  link,
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  rename,
  rm,
  stat,
  writeFile,
} from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import Database from 'better-sqlite3';
import { AetherError, messageOf } from '../../common/errors.ts';
import { VERSION } from '../../common/version.ts';
import {
  type Config,
  DAY,
  FINGERPRINT_SETTING,
  fingerprintOf,
  keyFilesOf,
  refuseIfNoData,
  STORE_FILE,
} from '../platform/index.ts';
import { tar } from './tar.ts';

export const MANIFEST = 'aether-backup.json';
export const FORMAT = 1;

const STAGING = 'backup-in-progress-';
/** What a member has closed even to themselves, which must not cost everyone their backup. */
const CLOSED = /^tar: (homes\/\.\/\w+\/.+|sandboxes\/.+\/upper\/.+): Cannot \w+: Permission denied$/;
/** What GNU tar says of a home in use. */
const PASSING =
  /file changed as we read it|File removed before|File shrank|socket ignored|due to previous errors/;

export interface Backup {
  file: string;
  bytes: number;
  /** False where the key is given by the environment. */
  hasKey: boolean;
  /** Members' files that the server's user may not read, and that are left out. */
  unreadable: string[];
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
    await stage(config, staging);
    const inPlace = await namesInPlace(dataDir);
    const places = [
      '-C',
      staging,
      ...(await readdir(staging)),
      ...(inPlace.length > 0 ? ['-C', dataDir, ...inPlace] : []),
    ];
    const { output, done } = tar(['-cf', '-', ...places], isWhole);
    const saving = createWriteStream(partial, { mode: 0o600, flags: 'wx', flush: true });
    const [, complaints] = await Promise.all([
      pipeline(output, createGzip({ level: constants.Z_BEST_SPEED }), saving),
      done,
    ]);
    await rename(partial, file);
    const unreadable = complaints.flatMap((line) => line.match(CLOSED)?.[1]?.replace('/./', '/') ?? []);
    return {
      file,
      bytes: (await stat(file)).size,
      hasKey: existsSync(join(staging, 'master.key')),
      unreadable,
    };
  } catch (cause) {
    throw new AetherError('unavailable', `No backup was made: ${messageOf(cause).replace(partial, path)}`, {
      cause,
    });
  } finally {
    await rm(partial, { force: true });
    await rm(staging, { recursive: true, force: true });
  }
}

/** Archived where they lie. The dots follow a folder that is a link to another disk. By the id, runs are known as this host's. */
async function namesInPlace(dataDir: string): Promise<string[]> {
  const environments = (await namesIn(join(dataDir, 'sandboxes'))).map(
    (id) => `sandboxes/${id}/system/upper`,
  );
  const names = ['homes/.', 'systems/.', 'sandboxes/runtime-id', ...environments];
  return names.filter((name) => existsSync(join(dataDir, name)));
}

/** GNU tar ends with 1 if a file changed as it was read, and with 2 after any other trouble. */
function isWhole(status: number, complaints: string[]): boolean {
  if (status === 1) return process.platform === 'linux';
  const troubles = complaints.filter((line) => !PASSING.test(line));
  return status === 2 && troubles.length > 0 && troubles.every((line) => CLOSED.test(line));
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
async function stage(config: Config, staging: string): Promise<void> {
  const { dataDir } = config;
  const hold = (name: string): Promise<void> => linkTree(join(dataDir, name), join(staging, name));
  // Before the store's copy, for the blobs that are deleted just after it; and after, for those made just before.
  await hold('blobs');
  await stageStore(config, staging);
  await hold('blobs');
  for (const name of await namesIn(join(dataDir, 'repositories'))) {
    // git packs a ref or an object before it deletes the loose one, and writes an object before a ref to it.
    for (const part of ['refs', 'packed-refs', '.', 'objects']) await hold(join('repositories', name, part));
  }
  // Whether this exists decides the runtime.
  if (existsSync(join(dataDir, 'docker'))) await mkdir(join(staging, 'docker'));
  const manifest = { format: FORMAT, version: VERSION, createdAt: new Date().toISOString() };
  await writeFile(join(staging, MANIFEST), JSON.stringify(manifest));
}

/** With the saved key that opens that very copy, if one does: it may be outdated, or be rotated meanwhile. */
async function stageStore(config: Config, staging: string): Promise<void> {
  const savedKeys = (): Promise<(string | undefined)[]> =>
    Promise.all(
      Object.values(keyFilesOf(config)).map((file) => readFile(file, 'utf8').catch(unless('ENOENT'))),
    );
  const copy = join(staging, STORE_FILE);
  const earlier = await savedKeys();
  reading(join(config.dataDir, STORE_FILE), (store) => store.prepare('vacuum into ?').run(copy));
  await chmod(copy, 0o600);
  const fingerprint = reading(copy, (store) =>
    store.prepare('select value from settings where name = ?').pluck().get(FINGERPRINT_SETTING),
  );
  const key = [...earlier, ...(await savedKeys())].find(
    (each) => each && fingerprintOf(each.trim()) === fingerprint,
  );
  if (key) await writeFile(join(staging, 'master.key'), key, { mode: 0o600 });
}

function reading<Result>(file: string, read: (store: Database.Database) => Result): Result {
  const store = new Database(file, { readonly: true });
  try {
    return read(store);
  } finally {
    store.close();
  }
}

/** Adds what `to` lacks. What is deleted meanwhile is passed over, as are git's locks. */
async function linkTree(from: string, to: string): Promise<void> {
  const found = await stat(from).catch(unless('ENOENT'));
  if (!found || from.endsWith('.lock')) return;
  await mkdir(found.isDirectory() ? to : dirname(to), { recursive: true });
  if (!found.isDirectory()) return linkOrCopy(from, to).catch(unless('ENOENT', 'EEXIST'));
  for (const name of await namesIn(from)) await linkTree(join(from, name), join(to, name));
}

/** No link reaches a folder that is on another disk. */
function linkOrCopy(from: string, to: string): Promise<void> {
  return link(from, to).catch((error: NodeJS.ErrnoException) =>
    error.code === 'EXDEV' ? copyFile(from, to, fsConstants.COPYFILE_EXCL) : Promise.reject(error),
  );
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
