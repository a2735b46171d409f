import type { Duplex } from 'node:stream';
import { HEAD_START_SCRIPT } from '../../common/supervisor/head-start.ts';
import type { Answers } from '../../common/supervisor/protocol.ts';
import { SandboxFolders } from './folders.ts';
import { DEFAULT_SETTINGS, type Runtime, type SandboxSpec } from './runtime.ts';
import { Supervisor } from './supervisor.ts';
import type { Systems } from './systems.ts';

const ANSWER_MS = 30_000;
const MAX_COMPLAINT_LENGTH = 500;

/** These keep an idle supervisor small. */
export const NODE_OPTIONS = ['--max-semi-space-size=2', '--expose-gc'];

/** The supervisor's command, with a head start on the checkout if it can have one. */
export function withHeadStart({ firstCommit }: SandboxSpec, supervisor: string[]): string[] {
  return firstCommit ? ['/bin/sh', '-c', HEAD_START_SCRIPT, firstCommit, ...supervisor] : supervisor;
}

/** What a spec comes to, with every default filled in. */
export interface Terms {
  memoryMb: number;
  processes: number;
  network: 'proxy' | 'off' | 'runtime';
  allowlist: string[] | undefined;
}

export function termsOf({ outbound, settings = DEFAULT_SETTINGS }: SandboxSpec, hostBytes: number): Terms {
  const network = outbound ? settings.network : 'off';
  return {
    memoryMb: settings.memoryMb ?? Math.floor(hostBytes / 2 / 2 ** 20),
    processes: settings.processes,
    network: network === 'allowlist' ? 'proxy' : network,
    allowlist: network === 'allowlist' ? settings.allowlist : undefined,
  };
}

/** Text from a sandbox, fit to be part of a message. */
export function oneLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, MAX_COMPLAINT_LENGTH);
}

/** What the runtimes share whose sandboxes keep their files in the data directory. */
export abstract class LocalRuntime implements Runtime {
  readonly id: string;
  protected readonly folders: SandboxFolders;

  constructor(dataDir: string) {
    this.folders = new SandboxFolders(dataDir);
    this.id = this.folders.runtimeId();
  }

  abstract readonly systems: Systems;
  abstract check(): Promise<void>;
  abstract start(spec: SandboxSpec): Promise<void>;
  abstract connect(id: string): Promise<Duplex | null>;
  abstract stop(id: string): Promise<void>;
  abstract complaint(id: string): Promise<string>;

  async pause(id: string): Promise<void> {
    await this.#askIfRunning(id, 'pause');
  }

  async resume(id: string): Promise<void> {
    await this.#askIfRunning(id, 'resume');
  }

  async remove(id: string): Promise<void> {
    await this.stop(id);
    await this.folders.delete(id);
  }

  async list(): Promise<string[]> {
    return this.folders.list();
  }

  hasFiles(id: string): boolean {
    return this.folders.has(id);
  }

  async ranOutOfMemory(id: string): Promise<boolean> {
    return (await this.#askIfRunning(id, 'memory'))?.ranOut ?? false;
  }

  async #askIfRunning<Type extends 'pause' | 'resume' | 'memory'>(
    id: string,
    type: Type,
  ): Promise<Answers[Type] | undefined> {
    try {
      return await new Supervisor(this, id).ask(type, {}, AbortSignal.timeout(ANSWER_MS));
    } catch (error) {
      if ((await this.connect(id))?.on('error', () => {}).destroy()) throw error;
      return undefined;
    }
  }
}
