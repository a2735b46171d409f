// SSH signatures, as `ssh-keygen -Y sign` makes them for git (PROTOCOL.sshsig in OpenSSH).
import { createHash } from 'node:crypto';
import { AetherError } from '../../common/errors.ts';
import { keyFingerprint } from '../../common/ssh/public-keys.ts';

export const KEY_FILE = '.ssh/aether_signing';

const TYPE = 'ssh-ed25519';
const MAGIC = Buffer.from('SSHSIG');
const VERSION = Buffer.of(0, 0, 0, 1);
/** The namespace, a reserved field, and the hash. */
const TERMS = ['git', '', 'sha512'];

export interface SigningKey {
  /** As a line of `authorized_keys`. */
  publicKey: string;
  fingerprint: string;
  sign(payload: Buffer): string;
}

export async function readSigningKey(privateKey: string): Promise<SigningKey> {
  const { default: ssh2 } = await import('ssh2');
  const key = ssh2.utils.parseKey(privateKey);
  if (key instanceof Error || key.type !== TYPE || !key.isPrivateKey()) throw unusableKey();
  const blob = key.getPublicSSH();
  const publicKey = `${TYPE} ${blob.toString('base64')}`;
  return {
    publicKey,
    fingerprint: fingerprintOf(publicKey),
    sign(payload): string {
      const digest = createHash('sha512').update(payload).digest();
      const signature = fieldsOf(TYPE, key.sign(Buffer.concat([MAGIC, fieldsOf(...TERMS, digest)])));
      const whole = Buffer.concat([MAGIC, VERSION, fieldsOf(blob, ...TERMS, signature)]);
      const lines = whole.toString('base64').match(/.{1,70}/g) as string[];
      return ['-----BEGIN SSH SIGNATURE-----', ...lines, '-----END SSH SIGNATURE-----'].join('\n');
    },
  };
}

export function fingerprintOf(publicKey: string): string {
  return keyFingerprint(Buffer.from(publicKey.split(' ')[1] ?? '', 'base64'));
}

export function unusableKey(): AetherError {
  return new AetherError('conflict', `~/${KEY_FILE} is not an ed25519 key without a passphrase.`, {
    remedy: 'Move or delete it in your environment, and connect again to get a new one.',
  });
}

/** Each after its length. */
function fieldsOf(...fields: (string | Buffer)[]): Buffer {
  return Buffer.concat(
    fields.flatMap((field) => {
      const length = Buffer.alloc(4);
      length.writeUInt32BE(Buffer.byteLength(field));
      return [length, Buffer.from(field)];
    }),
  );
}
