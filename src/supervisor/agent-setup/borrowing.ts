// In a borrower's run: the lent login is an ordinary file outside the home, so that the agent may replace it by
// renaming, and so that neither the borrower's own login nor their other runs are touched.
import { existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { HOME_FILES } from '../../common/agents/home-files.ts';
import { LENDING, parseLogin, secretsIn } from '../../common/agents/logins.ts';
import type { ProfileName } from '../../common/agents/profiles.ts';
import { INSIDE } from '../../common/supervisor/layout.ts';
import type { Answers, Requests } from '../../common/supervisor/protocol.ts';
import { addSecrets } from '../secrets.ts';
import { readPlain, replacePlain } from './login-files.ts';

let given: string | null = null;

function pathOf(profile: ProfileName): string {
  return join(LENDING[profile]?.folder ?? '', basename(HOME_FILES[profile].login));
}

export function borrowedLogin(profile: ProfileName): Answers['borrowedLogin'] {
  return { given, current: readPlain(pathOf(profile)) };
}

export function borrowLogin({ profile, login, ifStill }: Requests['borrowLogin']): null {
  if (given === null) furnish(profile);
  addSecrets(secretsIn(parseLogin(login) ?? {}));
  if (ifStill === undefined || ifStill === readPlain(pathOf(profile))) replacePlain(pathOf(profile), login);
  given = login;
  return null;
}

/** All else that the program keeps beside its login stays the borrower's own. */
function furnish(profile: ProfileName): void {
  const { folder = '', folders = [], files = [], env = {} } = LENDING[profile] ?? {};
  const login = join(INSIDE.home, HOME_FILES[profile].login);
  const own = dirname(login);
  for (const name of folders) mkdirSync(join(own, name), { recursive: true });
  linkAll(own, folder, basename(login), files);
  // Other programs read this variable too.
  if (env.XDG_DATA_HOME) linkAll(dirname(own), env.XDG_DATA_HOME, basename(own));
  if (profile !== 'claude') return;
  // Its first start would otherwise ask for a login, whether or not it has one.
  const state = join(INSIDE.home, '.claude.json');
  if (!existsSync(state)) writeFileSync(state, '{"hasCompletedOnboarding":true}', { mode: 0o600 });
  if (!existsSync(join(folder, '.claude.json'))) symlinkSync(state, join(folder, '.claude.json'));
}

/** Locks are left out, and so is what is named after `except`, such as its drafts. */
function linkAll(own: string, folder: string, except: string, also: string[] = []): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const present = readdirSync(folder);
  for (const name of new Set([...readdirSync(own), ...also])) {
    const isLeftOut = name.startsWith(except) || name.endsWith('.lock') || present.includes(name);
    if (!isLeftOut) symlinkSync(join(own, name), join(folder, name));
  }
}
