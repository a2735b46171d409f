// Records of what was installed and built, by which set-up knows what is stale.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * @typedef {object} Stamp
 * @property {string} file
 * @property {string[]} inputs Files and folders.
 */

/** @type {Stamp} */
export const INSTALL_STAMP = { file: 'node_modules/.aether-installed', inputs: ['package-lock.json'] };

/** @type {Stamp} */
export const BUILD_STAMP = {
  file: 'dist/.built-from',
  inputs: ['src', 'scripts/build.ts', 'vite.config.ts', 'package.json', 'package-lock.json'],
};

/**
 * @param {Stamp} stamp
 * @returns {string}
 */
export function digestOf({ inputs }) {
  const hash = createHash('sha256');
  for (const input of inputs.filter(existsSync)) {
    const inside = statSync(input).isDirectory()
      ? readdirSync(input, { recursive: true, encoding: 'utf8' })
      : [''];
    for (const path of inside.sort().map((name) => join(input, name))) {
      if (statSync(path).isFile()) hash.update(path).update(readFileSync(path));
    }
  }
  return hash.digest('hex');
}

/**
 * @param {Stamp} stamp
 * @returns {boolean}
 */
export function isFresh(stamp) {
  return existsSync(stamp.file) && readFileSync(stamp.file, 'utf8') === digestOf(stamp);
}

/**
 * @param {Stamp} stamp
 * @param {string} digest Taken before the work, so that an edit made during it counts as stale.
 * @returns {void}
 */
export function record(stamp, digest) {
  writeFileSync(stamp.file, digest);
}
