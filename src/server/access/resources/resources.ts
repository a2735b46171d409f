import type { Action, ResourceType } from '../../../common/access/actions.ts';
import { AetherError, notFound } from '../../../common/errors.ts';
import type { Resource } from '../../../common/operations/resources.ts';
import {
  afterCommit,
  type Caller,
  type Db,
  may,
  type Need,
  type Platform,
  type Tx,
} from '../../platform/index.ts';
import { recheckAccess } from '../recheck.ts';
import type { Viewer } from '../rule.ts';
import { holdersOf } from './holders.ts';
import { resourceOf, selectVisible } from './listing.ts';
import { changeOwner, insertResource, lockTree, type NewResource } from './tree.ts';

/** What a feature does when its resources change state. Each hook runs in that transaction, and may throw to refuse. */
export interface LifecycleHooks {
  /** Before they go in the trash, alone or along with their parent. */
  trashing?(tx: Tx, ids: string[]): Promise<void>;
  /** Before `lock` takes `edit` on them from everyone. */
  locking?(tx: Tx, ids: string[]): Promise<void>;
  /** Before they and the rows that they own are deleted. Queue a job here for what lives outside the store. */
  purging?(tx: Tx, ids: string[]): Promise<void>;
}

/** Runs in the transaction in which `by` named these members, and so gave them more than they had. */
export type SharedHook = (
  tx: Tx,
  share: { resourceId: string; by: Caller; memberIds: string[] },
) => Promise<void>;

/** Runs in the transaction that removes a member, with the tree's lock, before what they own goes to any `heir`. */
export type RemovalHook = (
  tx: Tx,
  member: Caller,
  removal: { by: Caller; heir: Caller | undefined },
) => Promise<void>;

const HOOK_BATCH = 500;

export function topicOfResource(id: string): string {
  return `resource:${id}`;
}

/** Published with the id of each such resource that is signalled. */
export function topicOfType(orgId: string, type: ResourceType): string {
  return `resources:${orgId}:${type}`;
}

/** The need for creating something in a folder, which is the caller's home folder unless given. */
export function mayCreateIn({ folderId }: { folderId?: string | undefined }, caller: Caller): Need {
  return may('edit', 'folder', folderId ?? caller.homeFolderId);
}

/** How features create, read and signal their resources. */
export class Resources {
  readonly #platform: Platform;
  readonly #lifecycle: { type: ResourceType; hooks: LifecycleHooks }[] = [];
  readonly #sharedHooks: SharedHook[] = [];
  readonly #removalHooks: RemovalHook[] = [];

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** Creates a resource owned by the caller. The operation's `needs` must have covered the parent. */
  async create(tx: Tx, owner: Viewer, resource: NewResource): Promise<Resource> {
    await this.lockTree(tx, owner.orgId);
    const id = await insertResource(tx, owner, resource, this.#platform.now());
    if (resource.parentId) await this.signal(tx, resource.parentId);
    return this.get(tx, owner, id);
  }

  /** Makes `tx` take turns with every change to the org's tree and sharing. Take it before writing any row. */
  lockTree(tx: Tx, orgId: string): Promise<void> {
    return lockTree(this.#platform.store, tx, orgId);
  }

  /** The ids of the members who hold an action, outside admin mode. */
  async membersWhoMay(db: Db, action: Action, resource: Pick<Resource, 'id' | 'type'>): Promise<string[]> {
    const holders = [...(await holdersOf(db, resource)).values()];
    return holders.filter(({ actions }) => actions.includes(action)).map(({ member }) => member.id);
  }

  /** Whether showing `source` in `place` would show it to nobody new. */
  async isKnownIn(
    db: Db,
    source: Pick<Resource, 'id' | 'type'>,
    place: Pick<Resource, 'id' | 'type'>,
  ): Promise<boolean> {
    const knowing = new Set(await this.membersWhoMay(db, 'view', source));
    return (await this.membersWhoMay(db, 'view', place)).every((id) => knowing.has(id));
  }

  /** Gives a resource to another member, who has agreed to that. The caller holds the tree's lock. */
  async transfer(tx: Tx, id: string, ownerId: string): Promise<void> {
    const orgId = await changeOwner(tx, id, ownerId);
    await this.touch(tx, id);
    recheckAccess(this.#platform, tx, orgId);
  }

  /** Throws `not_found` unless the viewer may view it. */
  async get(db: Db, viewer: Viewer, id: string): Promise<Resource> {
    return resourceOf(
      await selectVisible(db, viewer)
        .where('resources.id', '=', id)
        .executeTakeFirstOrThrow(() => notFound('resource')),
    );
  }

  /** Lets whoever may view another resource view this one, where no entry says otherwise. Null ends that. */
  async follow(tx: Tx, orgId: string, id: string, followedId: string | null): Promise<void> {
    await tx.updateTable('resources').set({ follows_id: followedId }).where('id', '=', id).execute();
    if (followedId === null) recheckAccess(this.#platform, tx, orgId);
  }

  /** Takes `edit` from everyone, open sockets included, until it is called with null. Locking twice is a conflict. */
  async lock(tx: Tx, orgId: string, id: string, reason: string | null): Promise<void> {
    const row = await tx
      .selectFrom('resources')
      .select(['id', 'type', 'locked_because'])
      .where('id', '=', id)
      .executeTakeFirst();
    if (reason !== null && row) {
      if (row.locked_because) throw new AetherError('conflict', row.locked_because);
      await this.runHooks(tx, 'locking', [row]);
    }
    await tx.updateTable('resources').set({ locked_because: reason }).where('id', '=', id).execute();
    recheckAccess(this.#platform, tx, orgId);
  }

  /** Records a change, and has every browser that watches the resource fetch it again. */
  async touch(tx: Tx, id: string): Promise<void> {
    await this.markEdited(tx, id);
    await this.signal(tx, id);
  }

  /** Moves the resource up the list of recent ones, and tells nobody. */
  async markEdited(tx: Tx, id: string): Promise<void> {
    await tx
      .updateTable('resources')
      .set({ updated_at: this.#platform.now() })
      .where('id', '=', id)
      .execute();
  }

  /** Has watchers fetch again, without counting as a change to the resource itself. */
  async signal(tx: Tx, id: string): Promise<void> {
    const resource = await tx
      .updateTable('resources')
      .set((column) => ({ version: column('version', '+', 1) }))
      .where('id', '=', id)
      .returning(['org_id', 'type'])
      .executeTakeFirst();
    afterCommit(tx, () => {
      this.#platform.bus.publish(topicOfResource(id));
      if (resource) this.#platform.bus.publish(topicOfType(resource.org_id, resource.type), id);
    });
  }

  on(type: ResourceType, hooks: LifecycleHooks): void {
    this.#lifecycle.push({ type, hooks });
  }

  onShared(hook: SharedHook): void {
    this.#sharedHooks.push(hook);
  }

  onMemberRemoved(hook: RemovalHook): void {
    this.#removalHooks.push(hook);
  }

  async runRemovalHooks(...given: Parameters<RemovalHook>): Promise<void> {
    for (const hook of this.#removalHooks) await hook(...given);
  }

  async runHooks(
    tx: Tx,
    event: keyof LifecycleHooks,
    affected: { id: string; type: ResourceType }[],
  ): Promise<void> {
    for (const { type, hooks } of this.#lifecycle) {
      const ids = affected.filter((resource) => resource.type === type).map((resource) => resource.id);
      for (let start = 0; start < ids.length; start += HOOK_BATCH) {
        await hooks[event]?.(tx, ids.slice(start, start + HOOK_BATCH));
      }
    }
  }

  async runSharedHooks(...[tx, share]: Parameters<SharedHook>): Promise<void> {
    for (const hook of this.#sharedHooks) await hook(tx, share);
  }
}
