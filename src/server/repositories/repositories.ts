import { join } from 'node:path';
import { AetherError, notFound } from '../../common/errors.ts';
import type { Workspace } from '../../common/operations/workspaces.ts';
import { DEFAULT_BRANCH, gitPathOf, isReservedBranch } from '../../common/repositories/refs.ts';
import {
  BY_NAME,
  gitIdentityOf,
  type ResourceRow,
  type Resources,
  resourceOf,
  selectVisible,
  type Viewer,
} from '../access/index.ts';
import {
  type Call,
  type Caller,
  type Db,
  type Page,
  type PageRequest,
  type Platform,
  readPage,
  type Tx,
} from '../platform/index.ts';
import { type SeedFile, writeFirstCommit } from './first-commit.ts';
import { branchesOf } from './history.ts';
import type { Lender } from './remote-copy.ts';
import { Repository } from './repository.ts';
import type { WorkspaceRow } from './tables.ts';

export type WorkspaceState = Pick<Workspace, 'state' | 'baseBranch' | 'empty'>;

/** The branches of a workspace that someone who may view it must not see. */
type HiddenBranches = (viewer: Viewer, workspaceId: string) => Promise<string[]>;

/** Workspaces, and the repository of each. */
export class Repositories {
  readonly #platform: Platform;
  readonly #resources: Resources;
  readonly #listeners: ((workspaceId: string) => Promise<void>)[] = [];
  #hidden: HiddenBranches = async () => [];
  /** Set by the feature that keeps members' accounts at a git host. */
  lender: Lender = async () => undefined;

  constructor(platform: Platform, resources: Resources) {
    this.#platform = platform;
    this.#resources = resources;
  }

  /** The repository is on disk once the workspace is not `empty`. */
  of(workspaceId: string): Repository {
    return new Repository(join(this.#platform.config.dataDir, 'repositories', `${workspaceId}.git`));
  }

  /** Runs decide who sees their branches. */
  hideBranches(hidden: HiddenBranches): void {
    this.#hidden = hidden;
  }

  /** Hears of it whenever refs of a workspace have moved, before whoever moved them is answered. */
  onRefsMoved(listener: (workspaceId: string) => Promise<void>): void {
    this.#listeners.push(listener);
  }

  hiddenFrom(viewer: Viewer, id: string): Promise<string[]> {
    return this.#hidden(viewer, id);
  }

  /** The commit at the tip of a branch, or null if there is no such branch for this viewer. */
  async tipFor(viewer: Viewer, id: string, branch: string): Promise<string | null> {
    const { empty } = await this.get(id);
    if (empty || (await this.hiddenFrom(viewer, id)).includes(branch)) return null;
    return this.of(id).resolveBranch(branch);
  }

  /** The base branch, if it follows a remote. Then nothing else may move it. */
  async mirroredBase(id: string): Promise<string | null> {
    const row = await this.#platform.store.db
      .selectFrom('workspaces')
      .innerJoin('workspace_mirrors', 'workspace_mirrors.id', 'workspaces.id')
      .select('base_branch')
      .where('workspaces.id', '=', id)
      .where('is_empty', '=', 0)
      .executeTakeFirst();
    return row?.base_branch ?? null;
  }

  /** Checks no permission. Throws `not_found`. */
  async get(id: string, db: Db = this.#platform.store.db): Promise<WorkspaceState> {
    const query = db.selectFrom('workspaces').selectAll().where('id', '=', id);
    return stateOf(await query.executeTakeFirstOrThrow(() => notFound('workspace')));
  }

  async show(db: Db, viewer: Caller, id: string): Promise<Workspace> {
    const row = await selectVisible(db, viewer)
      .innerJoin('workspaces', 'workspaces.id', 'resources.id')
      .selectAll('workspaces')
      .where('resources.id', '=', id)
      .executeTakeFirstOrThrow(() => notFound('workspace'));
    return workspaceOf(row);
  }

  async list(viewer: Caller, request: PageRequest): Promise<Page<Workspace>> {
    const query = selectVisible(this.#platform.store.db, viewer)
      .innerJoin('workspaces', 'workspaces.id', 'resources.id')
      .selectAll('workspaces');
    const page = await readPage(query, BY_NAME, request);
    return { ...page, items: page.items.map(workspaceOf) };
  }

  /** Records an empty workspace. Its repository is made on first use, so a crash leaves nothing to clear. */
  async insert(tx: Tx, owner: Caller, name: string): Promise<string> {
    const { id } = await this.#resources.create(tx, owner, { type: 'workspace', name });
    await tx
      .insertInto('workspaces')
      .values({ id, state: 'ready', base_branch: DEFAULT_BRANCH, is_empty: 1 })
      .execute();
    return id;
  }

  async change(tx: Tx, id: string, fields: Partial<WorkspaceRow>): Promise<void> {
    await tx.updateTable('workspaces').set(fields).where('id', '=', id).execute();
    await this.#resources.touch(tx, id);
  }

  /** Creates a workspace whose base branch is one commit of these files, by the caller. */
  async createFromFiles(
    call: Pick<Call, 'caller' | 'transact'>,
    seed: { name: string; message: string; files: SeedFile[] },
  ): Promise<Workspace> {
    const id = await call.transact((tx) => this.insert(tx, call.caller, seed.name));
    const author = await gitIdentityOf(this.#platform.store.db, call.caller);
    await writeFirstCommit(await this.open(id), { ...seed, author });
    await this.followRefs(id);
    return this.show(this.#platform.store.db, call.caller, id);
  }

  /** The repository, brought into line with the record: made if need be, and with HEAD at the base branch. */
  async open(id: string): Promise<Repository> {
    const { empty, baseBranch } = await this.get(id);
    const repository = this.of(id);
    if (empty && !repository.exists()) await repository.init();
    await repository.pointHeadAt(baseBranch);
    return repository;
  }

  /** After refs have moved: tells watchers, and if the base branch does not exist, adopts one that does. */
  async followRefs(id: string): Promise<void> {
    const { baseBranch } = await this.get(id);
    const base = await baseAmong(this.of(id), baseBranch);
    await this.#platform.store.transact(async (tx) => {
      if (base) {
        await tx
          .updateTable('workspaces')
          .set({ base_branch: base, is_empty: 0 })
          .where((where) => where.and({ id, base_branch: baseBranch }))
          .execute();
      }
      await this.#resources.touch(tx, id);
    });
    await this.open(id);
    // The refs have moved, whatever a listener makes of it.
    for (const listener of this.#listeners) {
      await listener(id).catch((err: unknown) =>
        this.#platform.log.warn({ err, id }, 'could not follow refs'),
      );
    }
  }

  /** A crash can come between a first push and its record. */
  async reconcile(): Promise<void> {
    const { db } = this.#platform.store;
    const isWaiting = { state: 'ready', is_empty: 1 } as const;
    const rows = await db
      .selectFrom('workspaces')
      .select('id')
      .where((where) => where.and(isWaiting))
      .execute();
    for (const { id } of rows) {
      const repository = this.of(id);
      if (repository.exists() && (await baseAmong(repository, DEFAULT_BRANCH))) await this.followRefs(id);
    }
  }
}

/** Commands take a name in place of an id, which two of one owner's workspaces would make ambiguous. */
export async function refuseSecondOfName(tx: Tx, caller: Caller, id: string): Promise<void> {
  const namesake = await selectVisible(tx, caller)
    .where('resources.type', '=', 'workspace')
    .where('resources.owner_id', '=', caller.userId)
    .where('resources.id', '<>', id)
    .where('resources.name_key', '=', tx.selectFrom('resources').select('name_key').where('id', '=', id))
    .executeTakeFirst();
  if (!namesake) return;
  throw new AetherError('conflict', `You already have a workspace named "${namesake.name}".`, {
    remedy: 'Choose another name, or push to that one.',
  });
}

/** The wanted branch if it exists; otherwise the likeliest of the rest, if any. */
export async function baseAmong(repository: Repository, wanted: string): Promise<string | undefined> {
  if (!isReservedBranch(wanted) && (await repository.resolveBranch(wanted))) return wanted;
  const names = (await branchesOf(repository))
    .map(({ name }) => name)
    .filter((name) => !isReservedBranch(name));
  return [DEFAULT_BRANCH, 'master'].find((name) => names.includes(name)) ?? names[0];
}

function stateOf(row: WorkspaceRow): WorkspaceState {
  return { state: row.state, baseBranch: row.base_branch, empty: row.is_empty === 1 };
}

function workspaceOf(row: ResourceRow & WorkspaceRow): Workspace {
  const { failure_message: message, failure_remedy: remedy } = row;
  return {
    ...resourceOf(row),
    ...stateOf(row),
    failure: message === null ? null : { message, remedy: remedy ?? undefined },
    remoteUrl: row.remote_url,
    clonePath: gitPathOf(row.id),
  };
}
