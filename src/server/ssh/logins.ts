// A connection until its client has proved a member's key.
import type { Socket } from 'node:net';
import ssh2, { type Algorithms, type AuthContext, type Connection, type PublicKeyAuthContext } from 'ssh2';
import { keyFingerprint } from '../../common/ssh/public-keys.ts';
import { MINUTE } from '../platform/index.ts';
import { MemberConnection } from './connection.ts';
import type { HostKey } from './host-key.ts';
import { findKey, type KeyRow } from './keys.ts';
import type { Parts } from './parts.ts';

/** Long enough to type a key's passphrase. */
const LOGIN_MS = 2 * MINUTE;
/** An agent offers each key that it has. */
const MAX_TRIES = 20;
const MAX_WAITING_PER_ADDRESS = 50;

/** A client takes the first of its own that is offered, and here AES-GCM is several times the fastest. */
const ALGORITHMS = {
  cipher: ['aes128-gcm@openssh.com', 'aes256-gcm@openssh.com'],
  // These cost much of the processor, before any login.
  kex: { remove: [/^diffie-hellman/] },
  compress: ['none'],
} as unknown as Algorithms;

export class Logins {
  readonly #parts: Parts;
  readonly #hostKey: HostKey;
  /** The connections that have yet to log in, and where each is from. */
  readonly #waiting = new Map<Socket, string>();

  constructor(parts: Parts, hostKey: HostKey) {
    this.#parts = parts;
    this.#hostKey = hostKey;
  }

  serve(socket: Socket): void {
    const address = socket.remoteAddress ?? '';
    const others = [...this.#waiting.values()].filter((other) => other === address);
    if (socket.destroyed || others.length >= MAX_WAITING_PER_ADDRESS) return void socket.destroy();
    this.#waiting.set(socket, address);
    const late = setTimeout(() => socket.destroy(), LOGIN_MS);
    const settle = (): void => {
      clearTimeout(late);
      this.#waiting.delete(socket);
    };
    socket.on('close', settle);
    // One server for each socket, since ssh2 does not say which socket a client came by.
    const options = { hostKeys: [this.#hostKey.privateKey], algorithms: ALGORITHMS, ident: 'Aether' };
    new ssh2.Server(options, (client) =>
      this.#authenticate(client.on('ready', settle), socket, address),
    ).injectSocket(socket);
  }

  /** Failures shut nobody out: a key cannot be guessed, and behind a proxy everyone has one address. */
  #authenticate(client: Connection, socket: Socket, address: string): void {
    const { log } = this.#parts.platform;
    let tries = 0;
    let isIn = false;

    const decide = async (context: AuthContext): Promise<void> => {
      const { username } = context;
      if (++tries > MAX_TRIES) return void client.end();
      const key = context.method === 'publickey' ? await provenKey(this.#parts, context) : undefined;
      if (!key) return context.reject(['publickey']);
      if (key === 'wanted') return context.accept();
      if (socket.destroyed) return;
      isIn = true;
      new MemberConnection(this.#parts, { client, socket, key, username });
      context.accept();
    };
    const drop = (err: unknown): void => {
      log.debug({ err }, 'an SSH connection broke');
      socket.destroy();
    };
    client.on('error', drop).on('authentication', (context) => void decide(context).catch(drop));
    socket.on('close', () => {
      if (tries > 0 && !isIn) log.info({ address }, 'an SSH login failed');
    });
  }
}

/** A client first asks whether a key is `wanted`, and only then signs with it. */
async function provenKey(
  { platform }: Parts,
  context: PublicKeyAuthContext,
): Promise<KeyRow | 'wanted' | undefined> {
  const { key, signature, blob, hashAlgo, username } = context;
  // Without a hash of its own, an RSA signature is over SHA-1.
  if (key.algo === 'ssh-rsa' && !hashAlgo) return undefined;
  const row = await findKey(platform, keyFingerprint(key.data), username);
  if (!row) return undefined;
  if (!signature || !blob) return 'wanted';
  const parsed = ssh2.utils.parseKey(row.public_key);
  if (parsed instanceof Error || parsed.type !== key.algo) return undefined;
  // It gives an error in place of false for a signature that it cannot read.
  return parsed.verify(blob, signature, hashAlgo) === true ? row : undefined;
}
