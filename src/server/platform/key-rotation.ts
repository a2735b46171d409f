// Puts every secret under a new master key, in one transaction. Secrets are found by their form, wherever they are
// stored, so a feature that seals something new has nothing to declare.
import { rename } from 'node:fs/promises';
import { sql } from 'kysely';
import { AetherError } from '../../common/errors.ts';
import type { Config } from './config.ts';
import { liveServers } from './replicas/roll.ts';
import {
  FINGERPRINT_SETTING,
  fingerprintOf,
  keyFilesOf,
  loadKey,
  newSecret,
  saveKey,
  sealedTextsIn,
  secretsUnder,
  storedFingerprint,
  wrongKey,
} from './secrets.ts';
import { refuseWrongCopy } from './store/moves.ts';
import type { Store } from './store/store.ts';
import type { Tx } from './store/tables.ts';
import { tablesOfData } from './store/text-index.ts';

export interface Rotation {
  /** Null if the data was under the new key already. */
  secrets: number | null;
  /** Null if the key is given by the environment. */
  keyFile: string | null;
}

type Row = Record<string, string | null>;

/** No server may be running. Wherever this is cut off, the data opens with either the old key or the new one. */
export async function rotateKey(config: Config, store: Store, given: string | undefined): Promise<Rotation> {
  await refuseWrongCopy(config, store.db);
  const files = keyFilesOf(config);
  const keyFile = config.masterKey ? null : files.current;
  if (!keyFile && !given) {
    throw new AetherError(
      'invalid_input',
      'The key is given by AETHER_MASTER_KEY, so you must choose the new one.',
      {
        remedy: 'Give it with --new-key-stdin.',
      },
    );
  }
  const newKey = given ?? newSecret();
  const secrets = await store.transact(async (tx) => {
    await store.lock(tx, FINGERPRINT_SETTING);
    const stored = await storedFingerprint(tx);
    const oldKey = await loadKey(config, stored);
    if (stored === fingerprintOf(newKey)) {
      if (keyFile) await saveKey(keyFile, newKey);
      return null;
    }
    if (!oldKey || stored !== fingerprintOf(oldKey)) throw wrongKey(files.current);
    await refuseIfServing(tx);
    if (keyFile) await saveKey(files.next, newKey);
    await tx
      .updateTable('settings')
      .set({ value: fingerprintOf(newKey) })
      .where('name', '=', FINGERPRINT_SETTING)
      .execute();
    return resealAll(store, tx, oldKey, newKey);
  });
  if (keyFile && secrets !== null) await rename(files.next, keyFile);
  return { secrets, keyFile };
}

async function refuseIfServing(tx: Tx): Promise<void> {
  if ((await liveServers(tx)).length === 0) return;
  throw new AetherError(
    'conflict',
    'A server is using this store, and would go on writing under the old key.',
    {
      remedy: 'Stop every server first. One that was killed counts for 15 seconds more.',
    },
  );
}

async function resealAll(store: Store, tx: Tx, oldKey: string, newKey: string): Promise<number> {
  const [from, to] = [secretsUnder(oldKey), secretsUnder(newKey)];
  const place = sql.raw(store.shared ? 'ctid' : 'rowid');
  let count = 0;
  for (const { table, column } of await textColumns(store, tx)) {
    const [rowsOf, field] = [sql.id(table), sql.id(column)];
    const { rows } =
      await sql<Row>`select ${place} as row_place, * from ${rowsOf} where ${field} like '%v1.%'`.execute(tx);
    for (const row of rows) {
      const before = row[column] as string;
      let after = before;
      for (const { sealed, owner } of sealedTextsIn(before)) {
        const opener = (owner === undefined ? likelyOwners(row) : [owner]).find((each) =>
          from.opens(sealed, each),
        );
        if (opener === undefined && column.startsWith('sealed_')) throw unreadable(table);
        if (opener === undefined) continue;
        after = after.replace(sealed, to.seal(from.open(sealed, opener), opener));
        count++;
      }
      if (after !== before)
        await sql`update ${rowsOf} set ${field} = ${after} where ${place} = ${row.row_place}`.execute(tx);
    }
  }
  return count;
}

function unreadable(table: string): AetherError {
  return new AetherError('bad_config', `A secret in the table ${table} does not open with the present key.`, {
    remedy: 'Nothing was changed. Enter that secret again, or delete what it belongs to.',
  });
}

/** The first release's secrets do not name their owner. These are all the owners that it used. */
function likelyOwners({ id, name, credential_id, workspace_id, payload }: Row): string[] {
  const imported = payload?.match(/"id":"(\w+)"/)?.[1];
  const owners = [id, `connector:${id}`, name, `variable:${workspace_id}:${name}`, credential_id, imported];
  return owners.filter((owner) => typeof owner === 'string');
}

async function textColumns(store: Store, tx: Tx): Promise<{ table: string; column: string }[]> {
  const own = store.shared ? await sql<Row>`select current_schema() as name`.execute(tx) : undefined;
  const tables = (await tablesOfData(tx)).filter(
    ({ schema, isView }) => !isView && schema === own?.rows[0]?.name,
  );
  return tables.flatMap(({ name: table, columns }) =>
    columns
      .filter(({ dataType }) => dataType.toLowerCase() === 'text')
      .map(({ name: column }) => ({ table, column })),
  );
}
