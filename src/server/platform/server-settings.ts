// What the platform admin sets for the whole server. It is read from the store each time, so replicas agree.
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
  const row = await db
    .selectFrom('settings')
    .select('value')
    .where('name', '=', `server.${key}`)
    .executeTakeFirst();
  return row ? JSON.parse(row.value) : DEFAULTS[key];
}

export async function writeSettings(tx: Tx, changes: Partial<ServerSettings>): Promise<void> {
  for (const [key, given] of Object.entries(changes)) {
    if (given === undefined) continue;
    const value = JSON.stringify(given);
    await tx
      .insertInto('settings')
      .values({ name: `server.${key}`, value })
      .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
      .execute();
  }
}
