import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { formatBytes } from '../../common/bytes.ts';
import { AetherError, hasCode } from '../../common/errors.ts';
import { DEFAULT_BRANCH, OWN_REFSPECS } from '../../common/repositories/refs.ts';
import type { Platform } from '../platform/index.ts';
import { git } from './git.ts';
import type { Remote } from './remote-address.ts';
import { discoverRoute, type Route, WITH_TOKEN } from './remote-discovery.ts';
import { MAX_PACK_BYTES, type Repository } from './repository.ts';

/** A remote as it is stored. This is also the payload of an import's job. */
export interface SealedSource {
  /** Of the workspace. */
  id: string;
  /** The `Remote`, with its credentials. */
  sealedRemote: string;
  /** Of whoever gave the address. */
  platformAdmin: boolean;
}

/** Gives nothing for an address at which members have no accounts. `remedy` is for when the remote refuses. */
export type Lender = (loan: {
  userId: string;
  workspaceId: string;
  location: string;
}) => Promise<{ authorization: string | null; remedy: string } | undefined>;

export const FETCH_OPTIONS = ['--quiet', '--no-tags', '--no-auto-gc', '--no-write-fetch-head'];

const CHECK_EVERY_MS = 1000;

/** Passes the outbound guard anew, since a name can come to mean another address. */
export async function routeOf(
  { guard, secrets }: Platform,
  source: SealedSource,
  lend: Lender,
  signal: AbortSignal,
): Promise<Route> {
  const remote = JSON.parse(secrets.open(source.sealedRemote, source.id)) as Remote;
  const { location } = remote;
  if (remote.kind === 'path') {
    guard.checkHostPath(source);
    return { location, config: [['protocol.file.allow', 'always']] };
  }
  const { lenderId: userId } = remote;
  const loan = userId ? await lend({ userId, workspaceId: source.id, location }) : undefined;
  try {
    return await discoverRoute({ ...remote, ...loan }, (host) => guard.checkHost(host, source), signal);
  } catch (error) {
    if (!loan || !hasCode(error, 'connection_failed') || !error.remedy?.includes(WITH_TOKEN)) throw error;
    throw new AetherError('connection_failed', error.message, { remedy: loan.remedy });
  }
}

export async function gitAtRemote(
  repository: Repository,
  route: Route,
  args: string[],
  signal: AbortSignal,
): Promise<string> {
  try {
    return await git(repository.dir, args, { config: [...route.config, ['fetch.unpackLimit', '1']], signal });
  } catch (error) {
    throw hasCode(error, 'git_failed') ? copyFailed(route, error) : error;
  }
}

/** Runs a download, and stops it when it grows past the limit or when `stillWanted` throws. */
export async function whileWatched<Result>(
  repository: Repository,
  stillWanted: () => Promise<unknown>,
  outer: AbortSignal,
  download: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const cancel = new AbortController();
  const signal = AbortSignal.any([outer, cancel.signal]);
  const limit = (await packBytesOf(repository)) + MAX_PACK_BYTES;
  async function watch(): Promise<never> {
    while (true) {
      await pause(CHECK_EVERY_MS, undefined, { signal });
      await stillWanted();
      if ((await packBytesOf(repository)) > limit) {
        throw new AetherError('too_large', `The download is larger than ${formatBytes(MAX_PACK_BYTES)}.`);
      }
    }
  }
  const watching = watch().catch((reason: unknown) => cancel.abort(reason));
  try {
    return await download(signal);
  } finally {
    cancel.abort();
    await watching;
  }
}

/** Copies a remote's branches and tags into a new repository. Gives the branch that the remote's HEAD names. */
export async function copyRemote(repository: Repository, route: Route, signal: AbortSignal): Promise<string> {
  const run = (args: string[]): Promise<string> => gitAtRemote(repository, route, args, signal);
  const head = await run(['ls-remote', '--symref', '--', route.location, 'HEAD']);
  await run(['fetch', ...FETCH_OPTIONS, '--update-shallow', '--', route.location, ...OWN_REFSPECS]);
  if (existsSync(join(repository.dir, 'shallow'))) {
    throw new AetherError(
      'git_failed',
      `${route.location} is a shallow clone, which lacks its older history.`,
      {
        remedy: 'Run `git fetch --unshallow` in it, or give the address of the whole repository.',
      },
    );
  }
  return /^ref: refs\/heads\/(\S+)\tHEAD$/m.exec(head)?.[1] ?? DEFAULT_BRANCH;
}

function copyFailed({ location }: Route, error: AetherError): AetherError {
  const reason = /^(?:fatal|error): (.+?)\.?$/m.exec(error.message)?.[1] ?? error.message;
  return new AetherError(
    'git_failed',
    `Git could not copy ${location}: ${reason.replace(/\p{Cc}/gu, ' ')}.`,
    {
      remedy: 'Check that git clone works on that address, then try again.',
    },
  );
}

/** Git cannot limit a fetch, so the growing pack is measured. Files come and go meanwhile, and then count as 0. */
async function packBytesOf(repository: Repository): Promise<number> {
  const dir = join(repository.objectsDir, 'pack');
  const names = await readdir(dir).catch((): string[] => []);
  const files = await Promise.allSettled(names.map((name) => stat(join(dir, name))));
  return files.reduce((sum, file) => sum + (file.status === 'fulfilled' ? file.value.size : 0), 0);
}
