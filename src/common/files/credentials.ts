// Which files hold credentials. Some are known by their name wherever they are, and the rest by their place in a home.
import { HOME_FILES } from '../agents/home-files.ts';
import { isWithin, nameOf } from './paths.ts';

const NAMES =
  /^(\.env(\.(?!(example|sample|template)$).*)?|.*\.pem|\.netrc|\.git-credentials|\.credentials\.json|\.claude\.json(\..*)?|id_(rsa|dsa|ecdsa|ed25519)(_sk)?)$/s;

/** Where any program may keep its login, an agent that a member has defined included. */
const LOGIN_NAMES = [
  /^(.*[._-])?(o?auth|creds|credentials?|secrets?|(access|api|refresh)[_-]?(keys?|tokens?))([._-].*)?\.(json|ya?ml|toml|env)([.~-].*)?$/s,
  /^\.?(tokens?\.(json|ya?ml|toml)([.~-].*)?|credentials|token)$/s,
  /^\.(npmrc|pypirc|pgpass)$|\.(key|p12|pfx)$/,
];

const SSH = '.ssh';

const IN_HOME = [
  '.config/gh/hosts.yml',
  '.config/github-copilot/apps.json',
  '.config/github-copilot/hosts.json',
  '.docker/config.json',
  '.kube/config',
  ...Object.values(HOME_FILES).flatMap(({ credentials }) => credentials),
];

/** A home may be on a disk that does not tell cases apart, and that takes `ſ` for `s`. */
function folded(path: string): string {
  return path.toUpperCase().toLowerCase();
}

export function hasCredentialName(path: string): boolean {
  return NAMES.test(folded(nameOf(path)));
}

export function isCredentialInHome(given: string): boolean {
  const path = folded(given);
  const isSshSecret = isWithin(path, SSH) && !path.endsWith('.pub');
  // A program keeps its backups and journals beside a file, under a longer name.
  const isOrCopies = (credential: string): boolean =>
    path.startsWith(credential) && /^([.~-][^/]*)?$/.test(path.slice(credential.length));
  const isLogin = LOGIN_NAMES.some((pattern) => pattern.test(nameOf(path)));
  return hasCredentialName(path) || isLogin || isSshSecret || IN_HOME.some(isOrCopies);
}

/** Whether moving this folder of a home could take a credential file to where it is not known as one. */
export function sheltersCredentials(given: string): boolean {
  const folder = folded(given);
  return isWithin(folder, SSH) || IN_HOME.some((credential) => isWithin(credential, folder));
}
