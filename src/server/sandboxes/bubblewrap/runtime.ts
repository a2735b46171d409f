import {
  chmodSync,
  chownSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { open, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { ID_PATTERN, newId } from '../../../common/ids.ts';
import { INSIDE } from '../../../common/supervisor/layout.ts';
import { killLabelled, labelOf } from '../labels.ts';
import { gateOf } from '../proxy.ts';
import type { Runtime, SandboxSpec } from '../runtime.ts';
import { connectTo, startListener } from '../unix-sockets.ts';
import { commandLine, ETC_STAND_INS, HOST_ID, type Programs } from './command.ts';
import { findPrograms, probe, runProgram } from './host.ts';
import {
  hiding,
  type Mount,
  NODE,
  nodeMounts,
  SUPERVISOR,
  supervisorMounts,
  systemMounts,
} from './mounts.ts';

export interface BubblewrapOptions {
  dataDir: string;
  /** Holds the built supervisor. */
  distDir: string;
  /** Where to look for bubblewrap; `PATH` unless given. */
  searchPath?: string;
}

const SOCKET = 'supervisor.sock';
const LOG = 'supervisor.log';
const COMPLAINT_BYTES = 500;

/** A small young generation keeps an idle supervisor small. */
const SUPERVISOR_COMMAND = [NODE, '--max-semi-space-size=2', SUPERVISOR];

/**
 * Each sandbox has a folder in the data directory. Three folders inside it are the agent's, and the host
 * only ever deletes those. The folder itself, with the socket and the log, is out of the agent's sight.
 */
export class BubblewrapRuntime implements Runtime {
  readonly id: string;
  readonly #options: BubblewrapOptions;
  readonly #dataDir: string;
  readonly #root: string;
  #host: Promise<{ programs: Programs; mounts: Mount[] }> | undefined;

  constructor(options: BubblewrapOptions) {
    mkdirSync(join(options.dataDir, 'sandboxes'), { recursive: true, mode: 0o700 });
    this.#options = options;
    this.#dataDir = realpathSync(options.dataDir);
    this.#root = join(this.#dataDir, 'sandboxes');
    this.id = readOrCreateId(join(this.#root, 'runtime-id'));
  }

  async check(): Promise<void> {
    await this.#checkedHost();
  }

  async start(spec: SandboxSpec): Promise<void> {
    const { programs, mounts } = await this.#checkedHost();
    const dir = this.#dirOf(spec.id);
    if (existsSync(dir)) await this.stop(spec.id);
    const confinement = {
      label: labelOf(this.#dataDir, spec.id),
      mounts: [...mounts, ...this.#ownMounts(spec, programs)],
      command: SUPERVISOR_COMMAND,
    };
    await startListener({
      command: commandLine(programs, confinement),
      socketPath: join(dir, SOCKET),
      logPath: join(dir, LOG),
      env: {},
    });
  }

  connect(id: string): Promise<Duplex | null> {
    return connectTo(join(this.#dirOf(id), SOCKET));
  }

  stop(id: string): Promise<void> {
    return killLabelled(labelOf(this.#dataDir, id));
  }

  async remove(id: string): Promise<void> {
    const dir = this.#dirOf(id);
    if (!existsSync(dir)) return;
    await this.stop(id);
    // Unlike Node's, these programs manage any depth of folders. Neither follows a link that it meets.
    await runProgram('/bin/sh', [
      '-c',
      'rm -rf "$0" 2>/dev/null || { chmod -R u+rwX "$0"; rm -rf "$0"; }',
      dir,
    ]);
  }

  async list(): Promise<string[]> {
    return (await readdir(this.#root)).filter((name) => ID_PATTERN.test(name));
  }

  async complaint(id: string): Promise<string> {
    const path = join(this.#dirOf(id), LOG);
    if (!existsSync(path)) return '';
    const log = await open(path);
    const { buffer, bytesRead } = await log.read({ length: COMPLAINT_BYTES }).finally(() => log.close());
    return buffer
      .toString('utf8', 0, bytesRead)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim();
  }

  #dirOf(id: string): string {
    if (!ID_PATTERN.test(id)) throw new Error(`"${id}" is not a sandbox's id.`);
    return join(this.#root, id);
  }

  /** Only success is remembered, so installing bubblewrap needs no restart. */
  #checkedHost(): Promise<{ programs: Programs; mounts: Mount[] }> {
    this.#host ??= (async () => {
      const programs = findPrograms(this.#options.searchPath ?? process.env.PATH ?? '');
      const shared = [
        ...systemMounts(),
        ...nodeMounts(process.execPath),
        ...supervisorMounts(this.#options.distDir),
      ];
      const mounts = hiding(this.#dataDir, shared);
      await probe(programs, mounts);
      return { programs, mounts };
    })().catch((error: unknown) => {
      this.#host = undefined;
      throw error;
    });
    return this.#host;
  }

  #ownMounts({ id, objectsDir, homeOf, outbound }: SandboxSpec, programs: Programs): Mount[] {
    const dir = this.#dirOf(id);
    const writable = (source: string, target: string): Mount => {
      mkdirSync(source, { recursive: true, mode: 0o700 });
      if (programs.setpriv) chownSync(source, HOST_ID, HOST_ID);
      return { kind: 'write', source, target };
    };
    const standIn = ([name, content]: [string, string]): Mount => {
      const source = join(dir, name);
      writeFileSync(source, content);
      chmodSync(source, 0o644);
      return { kind: 'read', source, target: `/etc/${name}` };
    };
    return [
      writable(join(dir, 'checkout'), INSIDE.checkout),
      writable(join(dir, 'tmp'), INSIDE.tmp),
      writable(join(dir, 'state'), INSIDE.state),
      homeOf
        ? writable(join(this.#dataDir, 'homes', homeOf), INSIDE.home)
        : { kind: 'empty', target: INSIDE.home },
      { kind: 'read', source: objectsDir, target: INSIDE.objects },
      ...(outbound ? [{ kind: 'read', source: gateOf(this.#dataDir), target: INSIDE.proxy } as const] : []),
      ...Object.entries(ETC_STAND_INS).map(standIn),
    ];
  }
}

/** Linking fails if the name is taken, so of two servers that start together, both read the same id. */
function readOrCreateId(path: string): string {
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
