// Members' package caches. A pool is reclaimed by moving it aside, which is instant and whole, and then
// deleting it. Whatever is still aside, after a failure or a crash, is deleted at the next look.
import { mkdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ID_PATTERN, newId } from '../../common/ids.ts';
import { DAY, type Platform } from '../platform/index.ts';
import { deleteTree, SandboxFolders } from '../sandboxes/index.ts';
import { measure, namesIn } from './measuring.ts';

const GIB = 2 ** 30;
const TARGETS = { poolBytes: 4 * GIB, totalBytes: 16 * GIB, idleMs: 7 * DAY };

export interface Pool {
  homeId: string;
  /** `runs` or `terminal`. */
  kind: string;
  path: string;
  usedAt: number;
  inUse: boolean;
}

export class Caches {
  /** Holds the pools that have been reclaimed and not yet deleted. */
  readonly aside: string;
  readonly #platform: Platform;
  readonly #folders: SandboxFolders;

  constructor(platform: Platform) {
    this.#platform = platform;
    this.#folders = new SandboxFolders(platform.config.dataDir);
    this.aside = join(this.#folders.caches, 'reclaimed');
  }

  /** Oldest first. A pool is in use from before a sandbox starts until it has certainly been stopped. */
  pools(): Pool[] {
    const { caches } = this.#folders;
    const held = new Set(this.#folders.activeRecords().map(({ cache }) => cache));
    const poolsOf = (homeId: string): Pool[] =>
      namesIn(join(caches, homeId)).map((kind) => {
        const path = join(caches, homeId, kind);
        return {
          homeId,
          kind,
          path,
          usedAt: statSync(path).mtimeMs,
          inUse: held.has(`${homeId}/${kind}`),
        };
      });
    const homes = namesIn(caches).filter((name) => ID_PATTERN.test(name));
    return homes.flatMap(poolsOf).sort((a, b) => a.usedAt - b.usedAt);
  }

  /** Pools in use count towards the total, which is therefore a target and no quota. */
  async reclaimToTargets({ poolBytes, totalBytes, idleMs } = TARGETS): Promise<void> {
    for (const name of namesIn(this.aside)) await this.#delete(join(this.aside, name));
    const pools = this.pools();
    if (pools.every((pool) => pool.inUse)) return;
    const sizes = await measure(pools.map(({ path }) => path));
    const bytesOf = (pool: Pool): number => sizes.get(pool.path) ?? 0;
    const isDue = (pool: Pool): boolean =>
      bytesOf(pool) > poolBytes || this.#platform.now() - pool.usedAt > idleMs;
    let total = pools.reduce((sum, pool) => sum + bytesOf(pool), 0);
    // Those that go anyway go first, so that no other is lost to a total that they made.
    for (const pool of [...pools.filter(isDue), ...pools.filter((one) => !isDue(one))])
      if ((isDue(pool) || total > totalBytes) && (await this.#reclaim(pool))) total -= bytesOf(pool);
  }

  /** Reclaims idle pools, oldest first, each if `isWanted` says so when its turn comes. Gives their number. */
  async reclaimWhile(isWanted: (pool: Pool) => boolean): Promise<number> {
    let count = 0;
    for (const pool of this.pools()) if (isWanted(pool) && (await this.#reclaim(pool))) count++;
    return count;
  }

  /** Nothing is awaited between the look and the move, so no sandbox can start in between. */
  async #reclaim({ path, usedAt, inUse }: Pool): Promise<boolean> {
    const now = inUse ? undefined : this.pools().find((pool) => pool.path === path);
    if (!now || now.inUse || now.usedAt !== usedAt) return false;
    const moved = join(this.aside, newId());
    try {
      mkdirSync(this.aside, { recursive: true });
      renameSync(path, moved);
    } catch (err) {
      this.#platform.log.warn({ err, path }, 'could not reclaim a cache, and will try again');
      return false;
    }
    await this.#delete(moved);
    return true;
  }

  #delete(path: string): Promise<void> {
    return deleteTree(path).catch((err: unknown) =>
      this.#platform.log.warn({ err, path }, 'could not delete a cache, and will try again'),
    );
  }
}
