// A system that differs from the host's is an overlay: the host's folders, the base layer, and then either an
// environment's own changes or, read-only, a saved copy of them.
import { chmodSync, existsSync, readdirSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { AetherError, hasCode } from '../../../common/errors.ts';
import { newId } from '../../../common/ids.ts';
import { deleteTree, type SandboxFolders, writable } from '../folders.ts';
import type { SandboxSpec } from '../runtime.ts';
import type { Systems } from '../systems.ts';
import { BASE_SCRIPT, baseNameOf, DPKG, packagingMounts } from './base-layer.ts';
import { type CheckedHost, runConfined } from './host.ts';
import type { Mount } from './mounts.ts';

const HOST_FOLDERS: Record<string, string> = { '/usr': '/usr', '/opt': '/opt', [DPKG.inside]: DPKG.host };
const COPY_MS = 60 * 60_000;

export interface Layered {
  /** In place of the host's. */
  mounts: Mount[];
  /** The names of the layers that must last as long as the sandbox. */
  layers: string[];
}

export class Overlays implements Systems {
  readonly #folders: SandboxFolders;
  readonly #host: () => Promise<CheckedHost>;
  readonly #root: string;
  readonly #making = new Map<string, Promise<void>>();
  #works = false;

  constructor(folders: SandboxFolders, host: () => Promise<CheckedHost>) {
    this.#folders = folders;
    this.#host = host;
    this.#root = join(folders.dataDir, 'systems');
  }

  /** Tries a real overlay. Only success is remembered, so a newer bubblewrap needs no restart. */
  async obstacle(): Promise<AetherError | undefined> {
    if (this.#works) return undefined;
    const host = await this.#host();
    const targets = targetsOf(host);
    if (!targets.includes('/usr')) return readOnly('the data directory is inside /usr', 'Move it elsewhere');
    const trial = join(this.#root, `trial-${newId()}`);
    try {
      const base = makeLayer(join(trial, 'base'), targets);
      const mounts = overlaid(host, [base], makeChanges(trial, targets));
      await runConfined(host.programs, mounts, 'touch /usr/trial');
      this.#works = true;
      return undefined;
    } catch (error) {
      if (!hasCode(error, 'unavailable')) throw error;
      return /--overlay/.test(error.message)
        ? readOnly('its bubblewrap has no overlays', 'Install bubblewrap 0.11 or newer, not setuid')
        : readOnly(error.message, 'Use Linux 5.11 or newer, with the data directory on ext4, XFS or Btrfs');
    } finally {
      await deleteTree(trial);
    }
  }

  /** Undefined for a sandbox that has the host's system as it is. */
  async layered({ id, system }: SandboxSpec): Promise<Layered | undefined> {
    if (!system || (await this.obstacle())) return undefined;
    const host = await this.#host();
    const layers = [await this.#base(host), ...(system === 'writable' ? [] : [system.saved])];
    const changes = system === 'writable' ? makeChanges(this.#changesOf(id), targetsOf(host)) : undefined;
    const paths = layers.map((name) => join(this.#root, name));
    return { mounts: overlaid(host, paths, changes), layers };
  }

  /** The copy is made in a sandbox, where a link that is swapped in meanwhile leads nowhere. */
  async save(id: string, name: string): Promise<void> {
    const host = await this.#host();
    const upper = join(makeChanges(this.#changesOf(id), targetsOf(host)), 'upper');
    const mounts: Mount[] = [
      ...host.mounts,
      { kind: 'read', source: upper, target: '/from' },
      writable(join(this.#root, name), '/to'),
    ];
    await runConfined(host.programs, mounts, 'cp -a --reflink=auto /from/. /to', COPY_MS);
  }

  async has(name: string): Promise<boolean> {
    return existsSync(join(this.#root, name));
  }

  /** Renamed first, so that a crash cannot leave half of the changes in force. */
  async discard(id: string): Promise<void> {
    const changes = this.#changesOf(id);
    await deleteTree(`${changes}-discarded`);
    if (existsSync(changes)) renameSync(changes, `${changes}-discarded`);
    await deleteTree(`${changes}-discarded`);
  }

  async list(): Promise<string[]> {
    return this.#names().filter((name) => !isShared(name));
  }

  async delete(name: string): Promise<void> {
    if (!this.#folders.activeRecords().some(({ layers }) => layers?.includes(name)))
      await deleteTree(join(this.#root, name));
  }

  #names(): string[] {
    return existsSync(this.#root) ? readdirSync(this.#root) : [];
  }

  #changesOf(id: string): string {
    return join(this.#folders.dirOf(id), 'system');
  }

  async #base(host: CheckedHost): Promise<string> {
    const mounts = [...host.mounts, ...packagingMounts()];
    const name = baseNameOf(mounts);
    if (await this.has(name)) return name;
    const making =
      this.#making.get(name) ??
      this.#makeBase(name, { ...host, mounts }).finally(() => this.#making.delete(name));
    this.#making.set(name, making);
    await making;
    return name;
  }

  /** Earlier ones go then, but for any that another server may still be making, or about to mount. */
  async #makeBase(name: string, { programs, mounts }: CheckedHost): Promise<void> {
    const isOld = (other: string): boolean =>
      Date.now() - statSync(join(this.#root, other)).ctimeMs > COPY_MS;
    for (const other of this.#names().filter(isShared).filter(isOld)) await this.delete(other);
    const draft = join(this.#root, `trial-${newId()}`);
    try {
      await runConfined(programs, [...mounts, writable(draft, '/to')], BASE_SCRIPT, COPY_MS);
      if (!existsSync(join(this.#root, name))) renameSync(draft, join(this.#root, name));
    } finally {
      await deleteTree(draft);
    }
  }
}

function isShared(name: string): boolean {
  return /^(base|trial)-/.test(name);
}

/** A folder that holds the data directory cannot lie under layers that are kept there. */
function targetsOf({ mounts }: CheckedHost): string[] {
  const isPlain = (path: string): boolean =>
    mounts.some((mount) => mount.kind === 'read' && mount.target === path && !mount.covered);
  return [
    ...['/usr', '/opt'].filter(isPlain),
    '/etc',
    '/var',
    ...(existsSync(DPKG.host) ? [DPKG.inside] : []),
  ];
}

function overlaid(host: CheckedHost, layers: string[], changes: string | undefined): Mount[] {
  const targets = targetsOf(host);
  const isReplaced = (path: string): boolean => targets.some((target) => `${path}/`.startsWith(`${target}/`));
  return [
    ...targets.map((target): Mount => {
      const having = layers.filter((layer) => existsSync(layer + target));
      return { kind: 'overlay', target, host: HOST_FOLDERS[target], layers: having, changes };
    }),
    ...host.mounts.filter(({ target }) => !isReplaced(target)),
  ];
}

function makeLayer(dir: string, targets: string[]): string {
  writable(dir, '/');
  for (const target of targets) chmodSync(writable(dir + target, target).source, 0o755);
  return dir;
}

/** A sandbox sees only the overlays, so it cannot replace any of these folders. */
function makeChanges(dir: string, targets: string[]): string {
  writable(dir, '/');
  for (const part of ['upper', 'work']) makeLayer(join(dir, part), targets);
  return dir;
}

function readOnly(why: string, remedy: string): AetherError {
  return new AetherError(
    'conflict',
    `This server cannot keep changes to the system: ${why.replace(/\.$/, '')}.`,
    {
      remedy: `Install tools in ~/.local, which every run has. For whoever runs the server: ${remedy}, or use Docker.`,
    },
  );
}
