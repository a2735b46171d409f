import { readFileSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { HOME_FILES } from '../../common/agents/home-files.ts';
import { loginIn } from '../../common/agents/logins.ts';
import { type NpmPackage, PROFILES, type ProfileName } from '../../common/agents/profiles.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { Answers, Requests } from '../../common/supervisor/protocol.ts';
import { CARGO_BIN } from '../terminal/environment.ts';
import { fingerprintOf, lendableOf } from './lent-copy.ts';
import { executable, HOME_BIN, isInSystem, versionOf } from './programs.ts';

const MAX_READ_BYTES = 64 * 1024 * 1024;

export function survey({ programs, profiles }: Requests['survey']): Answers['survey'] {
  const couldBeInHome = (program: string): boolean =>
    !isAbsolute(program) || program.startsWith(`${INSIDE.home}/`);
  return {
    inHome: programs.filter(
      (program) =>
        couldBeInHome(program) && [HOME_BIN, CARGO_BIN].some((folder) => executable(folder, program)),
    ),
    inSystem: programs.filter(isInSystem),
    profiles: Object.fromEntries(profiles.map((profile) => [profile, standingOf(profile)])),
  };
}

function standingOf(profile: ProfileName): Answers['survey']['profiles'][ProfileName] {
  const lendable = lendableOf(profile);
  return {
    version: versionOf(PROFILES[profile].packages.at(-1) as NpmPackage),
    hasLogin: hasLogin(profile),
    lendable: lendable.map(({ program }) => program),
    fingerprint: fingerprintOf(lendable),
  };
}

/** Several programs make the file at their first start, with no login in it. */
function hasLogin(profile: ProfileName): boolean {
  const { login, credentials } = HOME_FILES[profile];
  if (profile !== 'omp') return loginIn(profile, textOf(login)) !== null;
  // The rows of its database hold JSON.
  return credentials.some((path) => /\{"key":"|"refresh":"/.test(textOf(path)));
}

function textOf(path: string): string {
  try {
    const info = statSync(join(INSIDE.home, path));
    return info.isFile() && info.size <= MAX_READ_BYTES ? readFileSync(join(INSIDE.home, path), 'utf8') : '';
  } catch {
    return '';
  }
}
