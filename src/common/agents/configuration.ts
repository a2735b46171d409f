// What stays behind when an agent's configuration folder is copied into a home.
import { isCredentialInHome } from '../files/credentials.ts';
import { nameOf, pathIn } from '../files/paths.ts';
import type { ProfileName } from './profiles.ts';

/** Beyond what is locked in a home. */
const CREDENTIALS = /^(\.env.*|\.ssh)$/is;

/** Made while a program runs, wherever they lie. */
const RUNTIME_NAMES = /^(\.git|\.DS_Store|__pycache__|.*\.(log|pid|sock|(db|sqlite3?)-(wal|shm|journal)))$/s;

/** From the top of the folder. `*` stands for any part of one name. */
const ANY_RUNTIME = 'cache .cache log logs sessions tmp .tmp history.jsonl';
const RUNTIME: Record<ProfileName, string> = {
  claude:
    'projects todos tasks statsig shell-snapshots session-env file-history paste-cache image-cache debug ' +
    'ide telemetry backups downloads local stats-cache.json',
  codex:
    'archived_sessions shell_snapshots session_index.jsonl *.sqlite version.json models_cache.json installation_id',
  opencode: 'node_modules',
  pi: 'bin',
  omp: 'blobs terminal-sessions *.db',
};

export type Exclusion = 'credential' | 'runtime file';

/** Gives a function that says why a path in the folder is left out, if it is. `folder` is its place in a home. */
export function exclusionsOf(
  profile: ProfileName | null,
  folder: string,
): (path: string) => Exclusion | null {
  const patterns = `${ANY_RUNTIME} ${profile ? RUNTIME[profile] : ''}`.trim();
  const runtime = new RegExp(
    `^(${patterns.replaceAll('.', '\\.').replaceAll('*', '[^/]*').replaceAll(' ', '|')})$`,
  );
  return (path) => {
    if (CREDENTIALS.test(nameOf(path)) || isCredentialInHome(pathIn(folder, path))) return 'credential';
    return runtime.test(path) || RUNTIME_NAMES.test(nameOf(path)) ? 'runtime file' : null;
  };
}
