// The S3 server that tests run against. Debian has none, so set-up takes it from conda-forge.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findCommand } from './system-programs.js';

export const MINIO_FOLDER = join(import.meta.dirname, '../node_modules/.cache/minio');

/** @returns {string} */
export function minioProgram() {
  return findCommand('minio') ?? join(MINIO_FOLDER, 'bin/minio');
}

/** @returns {boolean} */
export function hasMinio() {
  return existsSync(minioProgram());
}
