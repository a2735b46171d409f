import type { Duplex } from 'node:stream';
import type { SandboxSettings } from '../../common/operations/sandboxes.ts';

export const DEFAULT_SETTINGS: SandboxSettings = {
  image: null,
  memoryMb: null,
  processes: 4096,
  network: 'proxy',
  allowlist: [],
};

export interface SandboxSpec {
  id: string;
  /** The git objects that its checkout borrows. With null it has no checkout, as a member's environment. */
  objectsDir: string | null;
  /** The id of the durable home that is `$HOME`. With null, the home is empty and is not kept. */
  homeOf: string | null;
  /** A folder of the server's for a lent installation: one sandbox fills it, and later ones read it. */
  lent?: { dir: string; kind: 'read' | 'write' };
  /** Whether it has the network that its settings name. If not, it has none. */
  outbound: boolean;
  /** Its workspace's, from `sandboxSettingsOf`. Without them: the defaults, and the image that it last had. */
  settings?: SandboxSettings;
  /** An environment's system keeps its changes, where the host allows. A run's may be one that was saved. */
  system?: 'writable' | { saved: string };
  /** The commit that will be checked out, if the sandbox has no files yet. A runtime may start on it at once. */
  firstCommit?: string;
  /** Hears a line for people, about once a second, while an image is being built or pulled. */
  onProgress?(line: string): void;
  /** Gives up waiting for an image. */
  signal?: AbortSignal;
}

/**
 * Starts and stops sandboxes, and opens a byte stream to the supervisor in each. All else crosses that
 * stream. A sandbox outlives the server. Its files (checkout, `/tmp`, recording) outlive its processes.
 */
export interface Runtime {
  /** The same for all servers that see the same sandboxes, and for no others. */
  readonly id: string;
  /** Throws `unavailable`, with the remedy, if no sandbox can start on this host. */
  check(): Promise<void>;
  /** Starts a supervisor on the sandbox's files, which are empty the first time. Stops any earlier one. */
  start(spec: SandboxSpec): Promise<void>;
  /** Null means that the sandbox is certainly not running. If that is unknown, this throws. */
  connect(id: string): Promise<Duplex | null>;
  /**
   * Halts all that the agent runs. The supervisor goes on answering, so the screen and the diff can be read.
   * Like `resume`, it may be repeated, and does nothing to a sandbox that is not running.
   */
  pause(id: string): Promise<void>;
  resume(id: string): Promise<void>;
  /** Ends every process in the sandbox, paused or not, and resolves when they are gone. */
  stop(id: string): Promise<void>;
  /** Stops the sandbox and deletes its files. */
  remove(id: string): Promise<void>;
  /** Every sandbox that has files, running or not. */
  list(): Promise<string[]>;
  /** A sandbox can outlast its files, when the data directory is restored from a backup. */
  hasFiles(id: string): boolean;
  /** What the supervisor or the runtime last complained of, to explain a sandbox that ended by itself. */
  complaint(id: string): Promise<string>;
  /** Whether a process has been killed at the memory limit since the sandbox last started. */
  ranOutOfMemory(id: string): Promise<boolean>;
}
