// The ClickHouse engine that tests run against. It is too large to be a dependency, so set-up installs it apart.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const CHDB_VERSION = '3.4.0';
export const CHDB_FOLDER = join(import.meta.dirname, '../node_modules/.cache/chdb');
export const CHDB_PACKAGE = join(CHDB_FOLDER, 'node_modules/chdb');

/**
 * Whether that version is installed, with an engine for this machine.
 * @returns {boolean}
 */
export function hasChdb() {
  const manifest = join(CHDB_PACKAGE, 'package.json');
  const engines = join(CHDB_FOLDER, 'node_modules/@chdb');
  if (!existsSync(manifest) || !existsSync(engines) || readdirSync(engines).length === 0) return false;
  return JSON.parse(readFileSync(manifest, 'utf8')).version === CHDB_VERSION;
}
