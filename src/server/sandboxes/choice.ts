// New sandboxes go to the chosen runtime. Each stays with the one that started it, whatever is chosen later.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { AetherError, hasCode } from '../../common/errors.ts';
import type { RuntimeName } from '../../common/operations/sandboxes.ts';
import type { Config } from '../platform/index.ts';
import { BubblewrapRuntime } from './bubblewrap/runtime.ts';
import { findEngineSocket } from './docker/engine.ts';
import { DockerRuntime } from './docker/runtime.ts';
import { SandboxFolders } from './folders.ts';
import { KubernetesRuntime } from './kubernetes/runtime.ts';
import { NoRuntime } from './off.ts';
import type { Runtime, SandboxSpec } from './runtime.ts';

export type RuntimeConfig = Pick<Config, 'dataDir' | 'runtime' | 'dockerSocket' | 'baseImage' | 'kubeconfig'>;

/** How often the engine is asked for containers that have no folder. */
const STRAY_SEARCH_MS = 60_000;

export class Runtimes implements Runtime {
  readonly id: string;
  readonly bubblewrap: BubblewrapRuntime;
  readonly docker: DockerRuntime;
  readonly kubernetes: KubernetesRuntime;
  readonly off: NoRuntime;
  readonly #folders: SandboxFolders;
  readonly #wanted: RuntimeName | undefined;
  #hasDockerAnswered = false;
  #strays = new Set<string>();
  #nextSearchAt = 0;

  constructor({ dataDir, runtime, dockerSocket, baseImage, kubeconfig }: RuntimeConfig, distDir: string) {
    const socket = (): string => dockerSocket ?? findEngineSocket(process.env);
    this.bubblewrap = new BubblewrapRuntime({ dataDir, distDir });
    this.docker = new DockerRuntime({ dataDir, distDir, socket, baseImage });
    this.kubernetes = new KubernetesRuntime({ dataDir, distDir, kubeconfig });
    this.off = new NoRuntime(dataDir);
    this.id = this.bubblewrap.id;
    this.#folders = new SandboxFolders(dataDir);
    this.#wanted = runtime ?? (process.platform === 'linux' ? undefined : 'docker');
  }

  /** Once Docker has answered it stays the choice, so that a restart of it does not change what runs have. */
  async chosen(): Promise<RuntimeName> {
    if (this.#wanted) return this.#wanted;
    if (staysOnBubblewrap(this.#folders.dataDir)) return 'bubblewrap';
    this.#hasDockerAnswered ||= !(await faultOf(this.docker.check()));
    return this.#hasDockerAnswered ? 'docker' : 'bubblewrap';
  }

  async check(): Promise<void> {
    const name = await this.chosen();
    const fault = await faultOf(this[name].check());
    if (!fault) return;
    if (this.#wanted || name === 'docker') throw fault;
    const other = staysOnBubblewrap(this.#folders.dataDir) ? 'set AETHER_RUNTIME=docker' : 'start Docker';
    throw new AetherError(fault.code, fault.message, {
      details: fault.details,
      remedy: `${fault.remedy} Or ${other}.`,
    });
  }

  /** Files suit either runtime, so those that get a new agent, with today's settings, move to today's choice. */
  async start(spec: SandboxSpec): Promise<void> {
    const owner = this.#folders.has(spec.id) ? this.#ownerOf(spec.id) : undefined;
    const runtime = owner && !spec.settings ? owner : this[await this.chosen()];
    if (owner !== runtime) await owner?.stop(spec.id);
    await runtime.start(spec);
  }

  startedBy(id: string): RuntimeName | undefined {
    return this.#folders.recordOf(id)?.runtime;
  }

  connect(id: string): Promise<Duplex | null> {
    return this.#ownerOf(id).connect(id);
  }

  pause(id: string): Promise<void> {
    return this.#ownerOf(id).pause(id);
  }

  resume(id: string): Promise<void> {
    return this.#ownerOf(id).resume(id);
  }

  stop(id: string): Promise<void> {
    return this.#ownerOf(id).stop(id);
  }

  async remove(id: string): Promise<void> {
    await this.#ownerOf(id).remove(id);
    this.#strays.delete(id);
  }

  async list(): Promise<string[]> {
    const mayHaveStrays = this.#wanted === 'kubernetes' || hasUsedDocker(this.#folders.dataDir);
    if (mayHaveStrays && Date.now() >= this.#nextSearchAt) {
      this.#nextSearchAt = Date.now() + STRAY_SEARCH_MS;
      // An engine that is away must not hold up the runs that do not need it.
      await faultOf(this.#findStrays());
    }
    return [...new Set([...this.#folders.list(), ...this.#strays])];
  }

  hasFiles(id: string): boolean {
    return this.#folders.has(id);
  }

  complaint(id: string): Promise<string> {
    return this.#ownerOf(id).complaint(id);
  }

  ranOutOfMemory(id: string): Promise<boolean> {
    return this.#ownerOf(id).ranOutOfMemory(id);
  }

  /** The engine may finish making a container after the server that asked for it has been killed. */
  async #findStrays(): Promise<void> {
    await this.#engine.check();
    const ids = await this.#engine.listContainers();
    this.#strays = new Set(ids.filter((id) => !this.#folders.recordOf(id)));
  }

  #ownerOf(id: string): Runtime {
    const name = this.startedBy(id);
    if (name) return this[name];
    // On a shared volume, another server's record may show a moment late.
    return this.#strays.has(id) || this.#wanted === 'kubernetes' ? this.#engine : this.bubblewrap;
  }

  get #engine(): DockerRuntime | KubernetesRuntime {
    return this.#wanted === 'kubernetes' ? this.kubernetes : this.docker;
  }
}

function hasUsedDocker(dataDir: string): boolean {
  return existsSync(join(dataDir, 'docker'));
}

/** Runs that have had the host's programs would lose them in an image. The first run makes the homes. */
export function staysOnBubblewrap(dataDir: string): boolean {
  return process.platform === 'linux' && existsSync(join(dataDir, 'homes')) && !hasUsedDocker(dataDir);
}

/** Why a runtime cannot be used, if it cannot. */
export async function faultOf(asking: Promise<unknown>): Promise<AetherError | undefined> {
  try {
    await asking;
    return undefined;
  } catch (error) {
    if (hasCode(error, 'unavailable', 'conflict', 'not_found')) return error;
    throw error;
  }
}
