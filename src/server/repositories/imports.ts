import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { formatBytes } from '../../common/bytes.ts';
import { AetherError } from '../../common/errors.ts';
import { type Caller, type Job, type Platform, publicError, type Tx } from '../platform/index.ts';
import { parseRemote, type Remote } from './remote-address.ts';
import { copyRemote } from './remote-copy.ts';
import { discoverRoute, type Route } from './remote-discovery.ts';
import { baseAmong, type Repositories } from './repositories.ts';
import { MAX_PACK_BYTES, type Repository } from './repository.ts';
import type { WorkspaceRow } from './tables.ts';

interface ImportPayload {
  id: string;
  /** The `Remote`, with its credentials. They are gone when the job is. */
  sealedRemote: string;
  /** Of whoever gave the address. */
  platformAdmin: boolean;
}

const CHECK_EVERY_MS = 1000;

/** Copies remote repositories. A workspace is `importing` exactly as long as its one job is queued. */
export class Imports {
  readonly #platform: Platform;
  readonly #repositories: Repositories;
  readonly job: Job<ImportPayload> = {
    kind: 'repositories.import',
    run: (payload, signal) => this.#run(payload, signal),
  };

  constructor(platform: Platform, repositories: Repositories) {
    this.#platform = platform;
    this.#repositories = repositories;
  }

  /** Refuses at once an address that the import would refuse. */
  async check(address: string, author: Caller): Promise<Remote> {
    const remote = parseRemote(address);
    const { guard } = this.#platform;
    if (remote.kind === 'path') guard.checkHostPath(author);
    else await guard.checkHost(new URL(remote.location).hostname, author);
    return remote;
  }

  async begin(tx: Tx, id: string, remote: Remote, { platformAdmin }: Caller): Promise<void> {
    const { jobs, secrets } = this.#platform;
    const cleared = { failure_message: null, failure_remedy: null };
    await this.#repositories.change(tx, id, { state: 'importing', remote_url: remote.location, ...cleared });
    const sealedRemote = secrets.seal(JSON.stringify(remote), id);
    await jobs.enqueue(tx, this.job, { id, sealedRemote, platformAdmin });
  }

  async #run(payload: ImportPayload, stopping: AbortSignal): Promise<void> {
    const { store, log } = this.#platform;
    const { id } = payload;
    if ((await this.#recordOf(id))?.state !== 'importing') return;
    const repository = this.#repositories.of(id);
    const outcome = await this.#copy(payload, stopping).catch(async (thrown: unknown) => {
      await repository.remove();
      // The server is stopping. The job stays queued, and starts over.
      stopping.throwIfAborted();
      const { message, remedy = null } = publicError(thrown, log);
      return { state: 'failed', failure_message: message, failure_remedy: remedy } as const;
    });
    await store.transact((tx) => this.#repositories.change(tx, id, outcome));
    if (!(await this.#recordOf(id))) await repository.remove();
  }

  async #copy(payload: ImportPayload, stopping: AbortSignal): Promise<Partial<WorkspaceRow>> {
    const repository = this.#repositories.of(payload.id);
    const cancel = new AbortController();
    const signal = AbortSignal.any([stopping, cancel.signal]);
    const watching = this.#watch(payload.id, signal).catch((reason: unknown) => cancel.abort(reason));
    try {
      const route = await this.#routeOf(payload, signal);
      await repository.remove();
      await repository.init();
      const base = await baseAmong(repository, await copyRemote(repository, route, signal));
      return base ? { state: 'ready', base_branch: base, is_empty: 0 } : { state: 'ready' };
    } finally {
      cancel.abort();
      await watching;
    }
  }

  async #routeOf(payload: ImportPayload, signal: AbortSignal): Promise<Route> {
    const { guard, secrets } = this.#platform;
    const remote = JSON.parse(secrets.open(payload.sealedRemote, payload.id)) as Remote;
    if (remote.kind === 'path')
      return { location: remote.location, config: [['protocol.file.allow', 'always']] };
    return discoverRoute(remote, (host) => guard.checkHost(host, payload), signal);
  }

  /** Never returns: it throws the reason to stop the import. */
  async #watch(id: string, signal: AbortSignal): Promise<never> {
    while (true) {
      await pause(CHECK_EVERY_MS, undefined, { signal });
      if ((await this.#recordOf(id))?.trashed_at !== null) {
        throw new AetherError('cancelled', 'The import was cancelled when the workspace went in the trash.');
      }
      if ((await packBytesOf(this.#repositories.of(id))) > MAX_PACK_BYTES) {
        throw new AetherError('too_large', `The repository is larger than ${formatBytes(MAX_PACK_BYTES)}.`);
      }
    }
  }

  #recordOf(id: string): Promise<{ state: string; trashed_at: number | null } | undefined> {
    return this.#platform.store.db
      .selectFrom('workspaces')
      .innerJoin('resources', 'resources.id', 'workspaces.id')
      .select(['state', 'trashed_at'])
      .where('workspaces.id', '=', id)
      .executeTakeFirst();
  }
}

/** Git cannot limit a fetch, so the growing pack is measured. Files come and go meanwhile, and then count as 0. */
async function packBytesOf(repository: Repository): Promise<number> {
  const dir = join(repository.objectsDir, 'pack');
  const names = await readdir(dir).catch((): string[] => []);
  const files = await Promise.allSettled(names.map((name) => stat(join(dir, name))));
  return files.reduce((sum, file) => sum + (file.status === 'fulfilled' ? file.value.size : 0), 0);
}
