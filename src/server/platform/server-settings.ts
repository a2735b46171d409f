// What the platform admin sets for the whole server. It is read from the store each time, so replicas agree.
import { storedValue, storeValue } from './store/settings.ts';
import type { Db, Tx } from './store/tables.ts';

export interface ServerSettings {
  motd: string;
  registrationOpen: boolean;
  allowedHosts: string[];
}

const DEFAULTS: ServerSettings = { motd: '', registrationOpen: false, allowedHosts: [] };

export async function readSetting<Key extends keyof ServerSettings>(
  db: Db,
  key: Key,
): Promise<ServerSettings[Key]> {
  const value = await storedValue(db, `server.${key}`);
  return value === undefined ? DEFAULTS[key] : JSON.parse(value);
}

export async function writeSettings(tx: Tx, changes: Partial<ServerSettings>): Promise<void> {
  for (const [key, given] of Object.entries(changes)) {
    if (given !== undefined) await storeValue(tx, `server.${key}`, JSON.stringify(given));
  }
}
