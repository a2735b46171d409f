// The key pair by which push services know this installation (VAPID, RFC 8292).
import { generateKeyPairSync } from 'node:crypto';
import type { Platform } from '../../platform/index.ts';

export interface VapidKeys {
  publicKey: string;
  privateKey: string;
}

const SETTING = 'vapid-keys';
const UNCOMPRESSED_POINT = Buffer.of(4);

/** The first server to start wins, and its pair stays: every subscription is bound to it. */
export async function ensureVapidKeys({ store, secrets }: Platform): Promise<void> {
  const pair = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const { x = '', y = '', d = '' } = pair.privateKey.export({ format: 'jwk' });
  const point = Buffer.concat([UNCOMPRESSED_POINT, Buffer.from(x, 'base64url'), Buffer.from(y, 'base64url')]);
  const keys: VapidKeys = { publicKey: point.toString('base64url'), privateKey: d };
  await store.db
    .insertInto('settings')
    .values({ name: SETTING, value: secrets.seal(JSON.stringify(keys), SETTING) })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function readVapidKeys({ store, secrets }: Platform): Promise<VapidKeys> {
  const { value } = await store.db
    .selectFrom('settings')
    .select('value')
    .where('name', '=', SETTING)
    .executeTakeFirstOrThrow();
  return JSON.parse(secrets.open(value, SETTING));
}
