import type { Duplex } from 'node:stream';

export interface SandboxSpec {
  id: string;
  /** The git objects that its checkout borrows. */
  objectsDir: string;
  /** The member whose durable home is `$HOME`. With null, the home is empty and is not kept. */
  homeOf: string | null;
  /** Whether HTTP and HTTPS may leave through the proxy. There is no other network. */
  outbound: boolean;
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
  /** Ends every process in the sandbox, and resolves when they are gone. */
  stop(id: string): Promise<void>;
  /** Stops the sandbox and deletes its files. */
  remove(id: string): Promise<void>;
  /** Every sandbox that has files, running or not. */
  list(): Promise<string[]>;
  /** What the supervisor or the runtime last complained of, to explain a sandbox that ended by itself. */
  complaint(id: string): Promise<string>;
}
