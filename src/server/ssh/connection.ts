// A member's connection, which keeps checking that it would still be let in.
import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import type { Connection } from 'ssh2';
import { AetherError } from '../../common/errors.ts';
import { ID_PATTERN } from '../../common/ids.ts';
import { ENVIRONMENT_USER, SSH_USERS } from '../../common/ssh/names.ts';
import { ACCESS_TOPIC, type Caller, publicError } from '../platform/index.ts';
import { admit, type Destination } from './destinations.ts';
import { serveForward } from './forwards.ts';
import { holderOf, type KeyRow } from './keys.ts';
import type { Parts } from './parts.ts';
import { serveSession } from './sessions.ts';

const RECHECK_MS = 2000;
/** A recheck that has not finished by then counts as failed. */
const RECHECK_PATIENCE_MS = 10_000;
/** How long a refused client has to open a session, in which alone it can be told why. */
const REFUSAL_MS = 5000;
const LAST_WORDS_MS = 200;
const MAX_CHANNELS = 256;

interface Login {
  client: Connection;
  socket: Socket;
  key: KeyRow;
  username: string;
}

export interface Admission {
  caller: Caller;
  /** Undefined for the user `git`, who reaches no sandbox. */
  destination: Destination | undefined;
}

export class MemberConnection {
  readonly parts: Parts;
  readonly socket: Socket;
  readonly key: KeyRow;
  readonly admission: Promise<Admission>;
  /** Each open session's way to tell its client why the connection ends. */
  readonly listeners = new Set<(error: unknown) => void>();
  /** What must go on holding, beside the key and the membership. Each throws if it does not. */
  readonly checks = new Set<(caller: Caller) => Promise<unknown>>();
  /** Whether the server has ended it, as opposed to the client. */
  isCutOff = false;
  readonly #client: Connection;
  readonly #ending = new AbortController();
  readonly #channels = new Set<AbortController>();

  constructor(parts: Parts, { client, socket, key, username }: Login) {
    this.parts = parts;
    this.socket = socket;
    this.key = key;
    this.#client = client;
    setMaxListeners(0, socket);
    this.admission = this.#admit(username);
    this.admission.catch((error: unknown) => setTimeout(() => this.end(error), REFUSAL_MS).unref());

    const hasRoom = (): boolean => !this.#ending.signal.aborted && this.#channels.size < MAX_CHANNELS;
    client.on('session', (accept, reject) => (hasRoom() ? serveSession(this, accept()) : reject()));
    client.on('tcpip', (accept, reject, target) =>
      hasRoom() ? void serveForward(this, target, accept, reject) : reject(),
    );

    const timer = setInterval(() => void this.#recheck(), RECHECK_MS);
    const unsubscribe = parts.platform.bus.subscribe(ACCESS_TOPIC, (orgId) => {
      if (orgId === key.org_id) void this.#recheck();
    });
    socket.once('close', () => {
      clearInterval(timer);
      unsubscribe();
      this.#release();
    });
  }

  /** Aborts when the connection ends. A channel that closes first aborts it itself. */
  openChannel(): AbortController {
    const channel = new AbortController();
    this.#channels.add(channel);
    channel.signal.addEventListener('abort', () => this.#channels.delete(channel));
    return channel;
  }

  audit(
    caller: Caller,
    operation: string,
    targetId: string | undefined,
    details: object = {},
  ): Promise<void> {
    const { platform, gate } = this.parts;
    const from = { address: this.socket.remoteAddress, fingerprint: this.key.fingerprint };
    const record = { actor: caller, operation, targetId, details: { ...from, ...details } };
    return platform.store.transact((tx) => gate.audit(tx, { ...record, outcome: 'done' }));
  }

  /** An error as a line for a person. */
  wordsFor(thrown: unknown): string {
    const { message, remedy } = publicError(thrown, this.parts.platform.log);
    return `aether: ${message}${remedy ? ` ${remedy}` : ''}`;
  }

  end(error: unknown): void {
    if (this.#ending.signal.aborted) return;
    this.isCutOff = true;
    for (const tell of this.listeners) tell(error);
    this.#release();
    // A client that is told of the end in the same breath does not print what came before.
    setTimeout(() => this.#client.end(), LAST_WORDS_MS);
    setTimeout(() => this.socket.destroy(), 2 * LAST_WORDS_MS);
  }

  #release(): void {
    this.#ending.abort();
    for (const channel of this.#channels) channel.abort();
  }

  async #admit(username: string): Promise<Admission> {
    const { store, now } = this.parts.platform;
    const caller = await holderOf(this.parts.platform, this.key);
    await store.db
      .updateTable('ssh_keys')
      .set({ last_used_at: now() })
      .where('id', '=', this.key.id)
      .execute();
    if (username === SSH_USERS.git) return { caller, destination: undefined };
    const runId = ID_PATTERN.test(username) ? username : undefined;
    if (!runId && !ENVIRONMENT_USER.test(username)) {
      throw new AetherError('not_found', 'That user name leads nowhere.', {
        remedy: `Connect as ${SSH_USERS.environment} for your environment, as a run's id, or as ${SSH_USERS.git}.`,
      });
    }
    const destination = await admit(
      this.parts,
      caller,
      { runId, operation: 'ssh.connect' },
      this.#ending.signal,
    );
    this.checks.add(destination.recheck);
    await this.audit(caller, 'ssh.connect', runId);
    return { caller, destination };
  }

  async #recheck(): Promise<void> {
    const unsure = (): void =>
      this.end(new AetherError('unavailable', 'The server could not confirm your access.'));
    const patience = setTimeout(unsure, RECHECK_PATIENCE_MS);
    try {
      const caller = await holderOf(this.parts.platform, this.key);
      for (const check of this.checks) await check(caller);
    } catch (error) {
      this.end(error);
    }
    clearTimeout(patience);
  }
}
