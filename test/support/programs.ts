import { spawnSync } from 'node:child_process';
import { hasChdb } from '../../scripts/chdb.js';
import { CONDA_SETS, type CondaSet, hasSet } from '../../scripts/conda.js';
import { findProgram, type ProgramName } from '../../scripts/system-programs.js';

export type Requirement = ProgramName | CondaSet | 'chdb' | 'mount';

function isInstalled(name: Requirement) {
  if (name === 'mount') return true;
  if (name === 'chdb') return hasChdb();
  return name in CONDA_SETS ? hasSet(name) : findProgram(name);
}

/** Why a suite cannot run here, or undefined if it can. */
export function lackOf(...needs: Requirement[]) {
  const missing = needs.filter((name) => !isInstalled(name));
  if (missing.length > 0) return `${missing.join(' and ')} not installed`;
  const needsEngine = ['docker', 'podman', 'containerd'].some((engine) => needs.includes(engine));
  if (needsEngine && process.getuid?.() !== 0) return 'only root can start a container engine for the tests';
  if (needs.includes('mount') && process.getuid?.() !== 0) return 'only root can mount a disk for the tests';
  if (!needs.includes('bubblewrap')) return undefined;
  const trial = spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', 'true'], { encoding: 'utf8' });
  return trial.status === 0 ? undefined : `bubblewrap cannot make a sandbox here: ${trial.stderr.trim()}`;
}
