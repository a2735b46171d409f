import { AetherError } from '../../common/errors.ts';
import { type Caller, type Job, type Platform, publicError, type Tx } from '../platform/index.ts';
import { parseRemote, type Remote } from './remote-address.ts';
import { copyRemote, routeOf, type SealedSource, whileWatched } from './remote-copy.ts';
import { baseAmong, type Repositories } from './repositories.ts';
import type { WorkspaceRow } from './tables.ts';

/** Copies remote repositories. A workspace is `importing` exactly as long as its one job is queued. */
export class Imports {
  readonly #platform: Platform;
  readonly #repositories: Repositories;
  readonly job: Job<SealedSource> = {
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
    // An assistant has the member's rights here, but not their accounts elsewhere.
    const mayBorrow = remote.kind === 'http' && remote.authorization === null && !author.via;
    return mayBorrow ? { ...remote, lenderId: author.userId } : remote;
  }

  async begin(tx: Tx, id: string, remote: Remote, { platformAdmin }: Caller): Promise<void> {
    const { jobs, secrets } = this.#platform;
    const cleared = { failure_message: null, failure_remedy: null };
    await this.#repositories.change(tx, id, { state: 'importing', remote_url: remote.location, ...cleared });
    const sealedRemote = secrets.seal(JSON.stringify(remote), id);
    await jobs.enqueue(tx, this.job, { id, sealedRemote, platformAdmin });
  }

  async #run(payload: SealedSource, stopping: AbortSignal): Promise<void> {
    const { store, log, now } = this.#platform;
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
    await store.transact(async (tx) => {
      await this.#repositories.change(tx, id, outcome);
      if (outcome.state !== 'ready') return;
      await tx.updateTable('workspace_mirrors').set({ fetched_at: now() }).where('id', '=', id).execute();
    });
    if (!(await this.#recordOf(id))) await repository.remove();
  }

  async #copy(payload: SealedSource, stopping: AbortSignal): Promise<Partial<WorkspaceRow>> {
    const repository = this.#repositories.of(payload.id);
    const stillWanted = async (): Promise<void> => {
      if ((await this.#recordOf(payload.id))?.trashed_at === null) return;
      throw new AetherError('cancelled', 'The import was cancelled when the workspace went in the trash.');
    };
    await repository.remove();
    return whileWatched(repository, stillWanted, stopping, async (signal) => {
      const route = await routeOf(this.#platform, payload, this.#repositories.lender, signal);
      await repository.init();
      const base = await baseAmong(repository, await copyRemote(repository, route, signal));
      return base ? { state: 'ready', base_branch: base, is_empty: 0 } : { state: 'ready' };
    });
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
