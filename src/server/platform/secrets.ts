import { createCipheriv, createDecipheriv, createHash, hkdfSync, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { AetherError } from '../../common/errors.ts';
import type { Config } from './config.ts';
import type { Store } from './store/store.ts';

/** AES-256-GCM under the master key. `owner` names the row that a secret belongs to, so it opens for no other. */
export interface Secrets {
  seal(plain: string, owner: string): string;
  open(sealed: string, owner: string): string;
}

const FORMAT = 'v1';
export const FINGERPRINT_SETTING = 'master-key-fingerprint';

/** 256 random bits, as text that is safe in a URL. */
export function newSecret(): string {
  return randomBytes(32).toString('base64url');
}

/** How a random secret is stored when it only has to be recognised. Not for passwords. */
export function digestOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

/** Loads the master key, generating it on the first start, and refuses one that the store was not sealed with. */
export async function openSecrets(config: Config, store: Store): Promise<Secrets> {
  const keyFile = join(config.dataDir, 'master.key');
  const givenKey =
    config.masterKey ?? (existsSync(keyFile) ? (await readFile(keyFile, 'utf8')).trim() : undefined);
  const masterKey = givenKey ?? newSecret();
  const fingerprint = fingerprintOf(masterKey);

  await store.transact(async (tx) => {
    await store.lock(tx, FINGERPRINT_SETTING);
    const stored = await tx
      .selectFrom('settings')
      .select('value')
      .where('name', '=', FINGERPRINT_SETTING)
      .executeTakeFirst();
    if (stored && stored.value !== fingerprint) throw wrongKey(keyFile);
    if (stored) return;
    // The key must be on disk before the store is bound to it. Nothing else uses the store this early.
    if (!givenKey) await saveKey(keyFile, masterKey);
    await tx.insertInto('settings').values({ name: FINGERPRINT_SETTING, value: fingerprint }).execute();
  });
  return secretsUnder(deriveKey(masterKey, 'secrets'));
}

export function fingerprintOf(masterKey: string): string {
  return deriveKey(masterKey, 'fingerprint').toString('hex');
}

async function saveKey(keyFile: string, masterKey: string): Promise<void> {
  await writeFile(`${keyFile}.new`, `${masterKey}\n`, { mode: 0o600, flush: true });
  await rename(`${keyFile}.new`, keyFile);
}

export function wrongKey(keyFile: string): AetherError {
  return new AetherError(
    'bad_config',
    "The master key is missing, or is not the one that this data's secrets are encrypted with.",
    {
      remedy: `Put the original back in ${keyFile}, or give it as AETHER_MASTER_KEY.`,
    },
  );
}

function deriveKey(masterKey: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', masterKey, 'aether', purpose, 32));
}

function secretsUnder(key: Buffer): Secrets {
  return {
    seal(plain, owner): string {
      const nonce = randomBytes(12);
      const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(owner));
      const text = Buffer.concat([cipher.update(plain, 'utf8'), cipher.final()]);
      return `${FORMAT}.${Buffer.concat([nonce, cipher.getAuthTag(), text]).toString('base64url')}`;
    },
    open(sealed, owner): string {
      const bytes = Buffer.from(sealed.slice(FORMAT.length + 1), 'base64url');
      const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, 12), { authTagLength: 16 });
      decipher.setAAD(Buffer.from(owner)).setAuthTag(bytes.subarray(12, 28));
      return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString('utf8');
    },
  };
}
