import { generateKeyPairSync } from 'node:crypto';
import { operations } from '../../../src/common/operations/index.ts';
import { encode } from '../../../src/common/ssh/wire.ts';
import { example } from '../example.ts';

const { ssh } = operations;

function newKey() {
  const point = generateKeyPairSync('ed25519')
    .publicKey.export({ format: 'der', type: 'spki' })
    .subarray(-32);
  return `ssh-ed25519 ${encode('ssh-ed25519', point).toString('base64')}`;
}

export const examples = [
  example(ssh.get, async () => ({ input: {}, allowed: 'member' })),
  example(ssh.listKeys, async () => ({ input: {}, allowed: 'member' })),
  example(ssh.addKey, async () => ({ input: { key: newKey() }, allowed: 'member' })),
  example(ssh.removeKey, async ({ admin }) => ({
    input: { id: (await admin.api.ssh.addKey({ key: newKey() })).id },
    allowed: 'owner',
  })),
];
