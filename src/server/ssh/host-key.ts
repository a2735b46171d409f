// The key by which clients know this installation. It is in the store, so every server has the same.
import { createPrivateKey, generateKeyPairSync } from 'node:crypto';
import { keyFingerprint } from '../../common/ssh/public-keys.ts';
import { encode } from '../../common/ssh/wire.ts';
import type { Platform } from '../platform/index.ts';

const TYPE = 'ssh-ed25519';
const SEALED_FOR = `ssh-host-key:${TYPE}`;

export interface HostKey {
  /** The type and the public key. */
  line: string;
  fingerprint: string;
  /** In OpenSSH's own format, the only one in which ssh2 reads this type. */
  privateKey: string;
}

export async function hostKeyOf(platform: Platform): Promise<HostKey> {
  const sealed = (await readSealed(platform)) ?? (await create(platform));
  const { d = '', x = '' } = createPrivateKey(platform.secrets.open(sealed, SEALED_FOR)).export({
    format: 'jwk',
  });
  const point = Buffer.from(x, 'base64url');
  const blob = encode(TYPE, point);
  const secret = encode(0, 0, TYPE, point, Buffer.concat([Buffer.from(d, 'base64url'), point]), '');
  const padding = Buffer.from([1, 2, 3, 4, 5, 6, 7]).subarray(0, -secret.length & 7);
  const body = encode('none', 'none', '', 1, blob, Buffer.concat([secret, padding]));
  const file = Buffer.concat([Buffer.from('openssh-key-v1\0'), body]).toString('base64');
  return {
    line: `${TYPE} ${blob.toString('base64')}`,
    fingerprint: keyFingerprint(blob),
    privateKey: `-----BEGIN OPENSSH PRIVATE KEY-----\n${file}\n-----END OPENSSH PRIVATE KEY-----\n`,
  };
}

async function readSealed({ store }: Platform): Promise<string | undefined> {
  const query = store.db.selectFrom('ssh_host_keys').select('private_key').where('type', '=', TYPE);
  return (await query.executeTakeFirst())?.private_key;
}

/** Of two servers that get here together, one's key is kept, and both use that. */
async function create(platform: Platform): Promise<string> {
  const pem = generateKeyPairSync('ed25519').privateKey.export({ format: 'pem', type: 'pkcs8' });
  const row = { type: TYPE, private_key: platform.secrets.seal(String(pem), SEALED_FOR) };
  await platform.store.transact((tx) =>
    tx
      .insertInto('ssh_host_keys')
      .values(row)
      .onConflict((conflict) => conflict.doNothing())
      .execute(),
  );
  return (await readSealed(platform)) as string;
}
