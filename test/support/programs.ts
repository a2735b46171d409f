import { spawnSync } from 'node:child_process';
import { findProgram, type ProgramName } from '../../scripts/system-programs.js';

/** Why a suite cannot run here, or undefined if it can. */
export function lackOf(...needs: ProgramName[]) {
  const missing = needs.filter((name) => !findProgram(name));
  if (missing.length > 0) return `${missing.join(' and ')} not installed`;
  if (!needs.includes('bubblewrap')) return undefined;
  const trial = spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'true'], { encoding: 'utf8' });
  return trial.status === 0 ? undefined : `bubblewrap cannot make a sandbox here: ${trial.stderr.trim()}`;
}
