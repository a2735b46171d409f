import { accessSync, constants, existsSync, readFileSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Database from 'better-sqlite3';
import { formatBytes } from '../../common/bytes.ts';
import { AetherError } from '../../common/errors.ts';
import {
  type Config,
  FINGERPRINT_SETTING,
  fingerprintOf,
  keyFilesOf,
  STORE_FILE,
  wrongKey,
} from '../platform/index.ts';
import { failed, ok, type Verdict, warning } from './finding.ts';

/** Room for the standard image, or a few checkouts with their packages. */
const COMFORTABLE_BYTES = 5 * 2 ** 30;
const ANOTHER = 'choose another with --data or AETHER_DATA_DIR';

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

function isOpenToOthers(path: string): boolean {
  return (statSync(path).mode & 0o077) !== 0;
}

export function checkDataDir({ dataDir }: Config): Verdict {
  const existing = nearestExisting(dataDir);
  if (!statSync(existing).isDirectory()) return failed(`${existing} is a file.`, `Move it, or ${ANOTHER}.`);
  try {
    accessSync(existing, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (cause) {
    const remedy = `Give it to the server's user, or ${ANOTHER}.`;
    throw new AetherError('bad_config', `This user cannot write to ${existing}.`, { cause, remedy });
  }
  if (existing !== dataDir) return ok(`${dataDir} will be made at the first start.`);
  if (!isOpenToOthers(dataDir)) return ok(`${dataDir} is writable and private.`);
  return warning(`Other users can enter ${dataDir}.`, `Run \`chmod 700 ${dataDir}\`.`);
}

export function checkDisk({ dataDir, minFreeDisk }: Config): Verdict {
  const { bavail, bsize } = statfsSync(nearestExisting(dataDir));
  const free = bavail * bsize;
  const remedy = 'Free some space, or move the data directory to a larger disk.';
  if (free < minFreeDisk)
    return failed(
      `${formatBytes(free)} free, and launches are refused below ${formatBytes(minFreeDisk)}.`,
      remedy,
    );
  return free < COMFORTABLE_BYTES
    ? warning(`Only ${formatBytes(free)} free.`, remedy)
    : ok(`${formatBytes(free)} free.`);
}

export function checkKeys(config: Config): Verdict {
  const { current: keyFile, next } = keyFilesOf(config);
  const stored = storedFingerprint(config);
  const saved = [keyFile, next].filter(existsSync).map((file) => readFileSync(file, 'utf8').trim());
  const key = config.masterKey ?? saved.find((each) => fingerprintOf(each) === stored) ?? saved[0];
  if (stored && (key === undefined || fingerprintOf(key) !== stored)) throw wrongKey(keyFile);
  if (key === undefined) return ok('The master key will be made at the first start.');
  if (!config.masterKey && isOpenToOthers(keyFile))
    return warning(`Other users can read ${keyFile}.`, `Run \`chmod 600 ${keyFile}\`.`);
  return ok(stored ? 'The master key fits the stored secrets.' : 'There is a master key.');
}

/** Of the embedded store only. A server on PostgreSQL makes the same check as it starts. */
function storedFingerprint({ dataDir, databaseUrl }: Config): string | undefined {
  const file = join(dataDir, STORE_FILE);
  if (databaseUrl || !existsSync(file)) return undefined;
  const database = new Database(file, { readonly: true });
  try {
    const query = database.prepare<[string], string>('select value from settings where name = ?');
    return query.pluck().get(FINGERPRINT_SETTING);
  } finally {
    database.close();
  }
}
