import { createCipheriv, createDecipheriv, createHash, hkdfSync, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { open, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { AetherError } from '../../common/errors.ts';
import type { Config } from './config.ts';
import { storedValue } from './store/settings.ts';
import type { Store } from './store/store.ts';
import type { Db } from './store/tables.ts';

/**
 * AES-256-GCM under the master key. `owner` names the row that a secret belongs to, so it opens for no other.
 * Keep a sealed text in a text column of the store, alone or in JSON: that is where rotating the key looks.
 */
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

/** `next` holds a new key from just before a rotation commits until just after. */
export function keyFilesOf({ dataDir }: Config): { current: string; next: string } {
  return { current: join(dataDir, 'master.key'), next: join(dataDir, 'master.key.next') };
}

export function storedFingerprint(db: Db): Promise<string | undefined> {
  return storedValue(db, FINGERPRINT_SETTING);
}

/** The key that is set or saved, if any. This finishes a rotation that was cut off after its commit. */
export async function loadKey(config: Config, fingerprint: string | undefined): Promise<string | undefined> {
  if (config.masterKey) return config.masterKey;
  const { current, next } = keyFilesOf(config);
  const read = async (file: string): Promise<string | undefined> =>
    existsSync(file) ? (await readFile(file, 'utf8')).trim() : undefined;
  const nextKey = await read(next);
  if (nextKey && fingerprintOf(nextKey) === fingerprint) await rename(next, current);
  return read(current);
}

/** Loads the master key, generating it on the first start, and refuses one that the store was not sealed with. */
export function openSecrets(config: Config, store: Store): Promise<Secrets> {
  const keyFile = keyFilesOf(config).current;
  // Nothing else uses the store this early, so the transaction may wait for files.
  return store.transact(async (tx) => {
    await store.lock(tx, FINGERPRINT_SETTING);
    const stored = await storedFingerprint(tx);
    const givenKey = await loadKey(config, stored);
    const masterKey = givenKey ?? newSecret();
    const fingerprint = fingerprintOf(masterKey);
    if (stored && stored !== fingerprint) throw wrongKey(keyFile);
    if (!givenKey) await saveKey(keyFile, masterKey);
    if (!stored)
      await tx.insertInto('settings').values({ name: FINGERPRINT_SETTING, value: fingerprint }).execute();
    return secretsUnder(masterKey);
  });
}

export function fingerprintOf(masterKey: string): string {
  return deriveKey(masterKey, 'fingerprint').toString('hex');
}

/** The key is on disk, name and all, before the store is bound to it. */
export async function saveKey(keyFile: string, masterKey: string): Promise<void> {
  await writeFile(`${keyFile}.new`, `${masterKey}\n`, { mode: 0o600, flush: true });
  await rename(`${keyFile}.new`, keyFile);
  const folder = await open(dirname(keyFile));
  await folder.sync().finally(() => folder.close());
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

/** Whatever in a text has the form of a secret: the format, the encrypted bytes, and then its owner. */
export function sealedTextsIn(text: string): { sealed: string; owner: string | undefined }[] {
  return [...text.matchAll(/\bv1\.[\w-]+(?:\.([\w-]+))?/g)].map(([sealed, owner]) => ({
    sealed,
    owner: owner && Buffer.from(owner, 'base64url').toString(),
  }));
}

export function secretsUnder(masterKey: string): Secrets & { opens(sealed: string, owner: string): boolean } {
  const key = deriveKey(masterKey, 'secrets');
  function open(sealed: string, owner: string): string {
    const bytes = Buffer.from(sealed.split('.')[1] ?? '', 'base64url');
    const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, 12), { authTagLength: 16 });
    decipher.setAAD(Buffer.from(owner)).setAuthTag(bytes.subarray(12, 28));
    return Buffer.concat([decipher.update(bytes.subarray(28)), decipher.final()]).toString('utf8');
  }
  return {
    seal(plain, owner): string {
      const nonce = randomBytes(12);
      const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(owner));
      const text = Buffer.concat([cipher.update(plain, 'utf8'), cipher.final()]);
      const parts = [Buffer.concat([nonce, cipher.getAuthTag(), text]), Buffer.from(owner)];
      return [FORMAT, ...parts.map((bytes) => bytes.toString('base64url'))].join('.');
    },
    open,
    opens(sealed, owner): boolean {
      try {
        open(sealed, owner);
        return true;
      } catch {
        return false;
      }
    },
  };
}
