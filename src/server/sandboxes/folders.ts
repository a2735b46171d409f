// Each sandbox has a folder in the data directory, whatever its runtime. Some folders inside it are the
// agent's, and the host only ever deletes those. The folder itself is out of the agent's sight.
import { execFile } from 'node:child_process';
import {
  chmodSync,
  chownSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ID_PATTERN, newId } from '../../common/ids.ts';
import type { RuntimeName } from '../../common/operations/sandboxes.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { SandboxSpec } from './runtime.ts';

export const runProgram = promisify(execFile);

/** Who a sandbox is on the host when the server is root. Neither distributions nor systemd hand out this id. */
export const HOST_ID = 60_900;
export const HOSTNAME = 'sandbox';
export const ENVIRONMENT = { HOME: INSIDE.home, USER: 'agent', LANG: 'C.UTF-8' };

/** A file or folder of the host's that a sandbox sees. */
export interface Binding {
  kind: 'read' | 'write';
  source: string;
  target: string;
}

export interface Account {
  uid: number;
  gid: number;
}

/** Who owns a sandbox's folders. */
export function hostAccount(): Account {
  const uid = process.getuid?.();
  return uid ? { uid, gid: process.getgid?.() ?? 0 } : { uid: HOST_ID, gid: HOST_ID };
}

/** How a sandbox was last started. It is written first, so whatever a crash leaves can be found. */
export interface StartRecord {
  runtime: RuntimeName;
  image?: string;
  /** Its processes have since been ended, so it holds nothing and needs no engine. */
  stopped?: boolean;
  /** The only hosts that its proxy serves. */
  allowlist?: string[];
  /** The cache pool that it mounts, as a path under `caches`. */
  cache?: string;
  /** On bubblewrap, the layers of its system. */
  layers?: string[];
  /** On Docker, its container holds changes to the system, and so outlasts a stop. */
  keepsContainer?: boolean;
}

const RECORD = 'started.json';

export class SandboxFolders {
  /** A real path. */
  readonly dataDir: string;
  readonly root: string;
  /** Holds `<home>/<pool>/data`. A pool's own folder is out of a sandbox's sight, and dated by its last use. */
  readonly caches: string;

  constructor(dataDir: string) {
    mkdirSync(join(dataDir, 'sandboxes'), { recursive: true, mode: 0o700 });
    this.dataDir = realpathSync(dataDir);
    this.root = join(this.dataDir, 'sandboxes');
    this.caches = join(this.dataDir, 'caches');
  }

  /** Linking fails if the name is taken, so of two servers that start together, both read the same id. */
  runtimeId(): string {
    const path = join(this.root, 'runtime-id');
    if (!existsSync(path)) {
      const id = newId();
      writeFileSync(`${path}.${id}`, id, { flush: true });
      try {
        linkSync(`${path}.${id}`, path);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      } finally {
        rmSync(`${path}.${id}`);
      }
    }
    return readFileSync(path, 'utf8');
  }

  dirOf(id: string): string {
    if (!ID_PATTERN.test(id)) throw new Error(`"${id}" is not a sandbox's id.`);
    return join(this.root, id);
  }

  has(id: string): boolean {
    return existsSync(this.dirOf(id));
  }

  list(): string[] {
    return readdirSync(this.root).filter((name) => ID_PATTERN.test(name));
  }

  recordOf(id: string): StartRecord | undefined {
    try {
      // A power cut can leave it empty, and then no sandbox is running.
      const text = readFileSync(join(this.dirOf(id), RECORD), 'utf8');
      return text ? JSON.parse(text) : undefined;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    }
  }

  record(id: string, record: StartRecord): void {
    mkdirSync(this.dirOf(id), { recursive: true, mode: 0o700 });
    replaceFile(join(this.dirOf(id), RECORD), JSON.stringify(record));
  }

  markStopped(id: string): void {
    const record = this.recordOf(id);
    if (!record || record.stopped) return;
    if (record.cache) this.#dateCache(record.cache);
    this.record(id, { ...record, stopped: true });
  }

  /** Of the sandboxes that may have processes, or are about to. */
  activeRecords(): StartRecord[] {
    return this.list()
      .flatMap((id) => this.recordOf(id) ?? [])
      .filter((record) => !record.stopped);
  }

  /** Makes what is the sandbox's own. `inside` is who the agent is there; with null, its system says so itself. */
  prepare(spec: SandboxSpec, inside: Account | null): Binding[] {
    const { id, objectsDir, homeOf, lent } = spec;
    const cache = cacheOf(spec);
    const dir = this.dirOf(id);
    const standIn = ([name, content]: [string, string]): Binding => {
      replaceFile(join(dir, name), content);
      return { kind: 'read', source: join(dir, name), target: `/etc/${name}` };
    };
    return [
      ...(objectsDir ? [writable(join(dir, 'checkout'), INSIDE.checkout)] : []),
      writable(join(dir, 'tmp'), INSIDE.tmp),
      writable(join(dir, 'state'), INSIDE.state),
      ...(homeOf ? [writable(join(this.dataDir, 'homes', homeOf), INSIDE.home)] : []),
      ...(objectsDir ? [{ kind: 'read' as const, source: objectsDir, target: INSIDE.objects }] : []),
      ...(lent ? [{ ...writable(lent.dir, INSIDE.lent), kind: lent.kind }] : []),
      ...(cache ? [writable(join(this.#dateCache(cache), 'data'), INSIDE.cache)] : []),
      ...Object.entries(inside ? etcStandIns(inside) : {}).map(standIn),
    ];
  }

  /** An environment starts with an empty /tmp. A run's may serve it again. */
  async clearScratch({ id, objectsDir }: SandboxSpec): Promise<void> {
    if (!objectsDir) await deleteTree(join(this.dirOf(id), 'tmp'));
  }

  delete(id: string): Promise<void> {
    return deleteTree(this.dirOf(id));
  }

  #dateCache(cache: string): string {
    const pool = join(this.caches, cache);
    mkdirSync(pool, { recursive: true, mode: 0o700 });
    utimesSync(pool, new Date(), new Date());
    return pool;
  }
}

/**
 * An environment has a pool of its own, so that one left open does not hold on to what runs have fetched. A sandbox
 * that only looks into a home has none, or each look would count as a use.
 */
export function cacheOf({ homeOf, objectsDir, outbound }: SandboxSpec): string | undefined {
  return homeOf && outbound ? `${homeOf}/${objectsDir ? 'runs' : 'terminal'}` : undefined;
}

/** For a folder that no sandbox can write to any more. */
export async function deleteTree(path: string): Promise<void> {
  if (!existsSync(path)) return;
  // Unlike Node's, these programs manage any depth of folders. Neither follows a link that it meets.
  const script = 'rm -rf "$0" 2>/dev/null || { chmod -R u+rwX "$0"; rm -rf "$0"; }';
  await runProgram('/bin/sh', ['-c', script, path]);
}

export function writable(source: string, target: string): Binding {
  mkdirSync(source, { recursive: true, mode: 0o700 });
  if (process.getuid?.() === 0) chownSync(source, HOST_ID, HOST_ID);
  return { kind: 'write', source, target };
}

/** Writes a file that every user may read, and that no reader finds half written. */
export function replaceFile(path: string, content: string | Buffer): void {
  const draft = `${path}.${newId()}`;
  writeFileSync(draft, content);
  chmodSync(draft, 0o644);
  renameSync(draft, path);
}

export function etcStandIns({
  uid,
  gid,
}: Account): Record<'passwd' | 'group' | 'hosts' | 'nsswitch.conf', string> {
  return {
    passwd: `agent:x:${uid}:${gid}::${INSIDE.home}:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n`,
    group: `agent:x:${gid}:\nnogroup:x:65534:\n`,
    hosts: `127.0.0.1 localhost ${HOSTNAME}\n::1 localhost\n`,
    'nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files dns\n',
  };
}
