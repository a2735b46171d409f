// Whether this host can start sandboxes, and what to do if it cannot.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { AetherError, messageOf } from '../../../common/errors.ts';
import { runProgram } from '../folders.ts';
import { oneLine } from '../local-runtime.ts';
import { commandLine, type Programs } from './command.ts';
import { type Mount, NODE, SUPERVISOR } from './mounts.ts';

const PROBE_TIMEOUT_MS = 30_000;

const REMEDIES: [symptom: RegExp, remedy: string, lacks?: string][] = [
  [
    /uid map|RTM_NEWADDR/,
    'AppArmor keeps bubblewrap from using user namespaces. Allow it with `sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0`, or with an AppArmor profile for bwrap that has `userns,`.',
    'user namespaces',
  ],
  [
    /namespace|mount|pivot_root|slave|setres[ug]id/i,
    'Allow user namespaces: `sudo sysctl -w user.max_user_namespaces=15000` and, on Debian, `kernel.unprivileged_userns_clone=1`. A container needs `--privileged`.',
    'user namespaces',
  ],
  [/prlimit.*not found/, `Install util-linux: ${installing('util-linux')}.`],
  [/git.*not found/, `Install git among the system's programs: ${installing('git')}.`],
];
const OTHER_REMEDY = 'Check that every user may read and run Node and the installed Aether package.';

export function findPrograms(searchPath: string): Programs {
  if (process.platform !== 'linux') {
    throw unavailable(
      'bubblewrap works only on Linux',
      'Install and start Docker, and leave AETHER_RUNTIME unset.',
    );
  }
  const find = (program: string, inPackage: string): string => {
    const candidates = searchPath.split(delimiter).map((folder) => join(folder, program));
    const found = candidates.find((path) => path.startsWith('/') && existsSync(path));
    if (found) return found;
    throw unavailable(`${program} is not installed`, `Install it on the server: ${installing(inPackage)}.`);
  };
  const bwrap = find('bwrap', 'bubblewrap');
  return { bwrap, setpriv: process.getuid?.() === 0 ? find('setpriv', 'util-linux') : null };
}

export interface CheckedHost {
  programs: Programs;
  /** What every sandbox sees. */
  mounts: Mount[];
}

/** Runs a script in a sandbox with no network. Throws `unavailable`, with its complaint, if it fails. */
export async function runConfined(
  programs: Programs,
  mounts: Mount[],
  script: string,
  timeout = PROBE_TIMEOUT_MS,
): Promise<void> {
  const command = ['/bin/sh', '-c', script];
  const [program = '', ...args] = commandLine(programs, { label: 'chore', mounts, command });
  try {
    await runProgram(program, args, { cwd: '/', env: {}, timeout });
  } catch (cause) {
    const complaint = oneLine((cause as { stderr?: string }).stderr ?? '') || messageOf(cause).slice(0, 200);
    throw new AetherError('unavailable', complaint, { cause });
  }
}

/** Starts a real sandbox, and tries in it what a supervisor needs. */
export async function probe(programs: Programs, mounts: Mount[]): Promise<void> {
  const script = `git --version && prlimit --version && ${NODE} --version && cat ${SUPERVISOR} >/dev/null`;
  try {
    await runConfined(programs, mounts, script);
  } catch (error) {
    const complaint = messageOf(error);
    const [, remedy = OTHER_REMEDY, lacks] = REMEDIES.find(([symptom]) => symptom.test(complaint)) ?? [];
    throw unavailable(complaint.replace(/\.$/, ''), remedy, lacks);
  }
}

function installing(name: string): string {
  return `\`sudo apt-get install ${name}\` on Debian or Ubuntu, \`sudo dnf install ${name}\` on Fedora`;
}

function unavailable(cause: string, remedy: string, lacks?: string): AetherError {
  return new AetherError('unavailable', `Runs need a sandbox, and this server cannot start one: ${cause}.`, {
    remedy,
    details: lacks ? { lacks } : undefined,
  });
}
