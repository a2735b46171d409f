import { spawnSync } from 'node:child_process';
import { hasChdb } from '../../scripts/chdb.js';
import { hasMinio } from '../../scripts/minio.js';
import { findProgram, type ProgramName } from '../../scripts/system-programs.js';

export type Requirement = ProgramName | keyof typeof APART;

const APART = { chdb: hasChdb, minio: hasMinio };

/** Why a suite cannot run here, or undefined if it can. */
export function lackOf(...needs: Requirement[]) {
  const missing = needs.filter((name) => !(name in APART ? APART[name]() : findProgram(name)));
  if (missing.length > 0) return `${missing.join(' and ')} not installed`;
  const needsEngine = needs.includes('docker') || needs.includes('podman');
  if (needsEngine && process.getuid?.() !== 0) return 'only root can start a container engine for the tests';
  if (!needs.includes('bubblewrap')) return undefined;
  const trial = spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'true'], { encoding: 'utf8' });
  return trial.status === 0 ? undefined : `bubblewrap cannot make a sandbox here: ${trial.stderr.trim()}`;
}
