// Which files hold credentials. Some are known by their name wherever they are, and the rest by their place in a home.
import { HOME_FILES } from '../agents/home-files.ts';
import { isWithin, nameOf } from './paths.ts';

const NAMES =
  /^(\.env(\..*)?|.*\.pem|\.netrc|\.git-credentials|\.credentials\.json|\.claude\.json(\..*)?|id_(rsa|dsa|ecdsa|ed25519)(_sk)?)$/s;

const SSH = '.ssh';

const IN_HOME = [
  '.config/gh/hosts.yml',
  '.config/git/credentials',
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
  return hasCredentialName(path) || isSshSecret || IN_HOME.some(isOrCopies);
}

/** Whether moving this folder of a home could take a credential file to where it is not known as one. */
export function sheltersCredentials(given: string): boolean {
  const folder = folded(given);
  return isWithin(folder, SSH) || IN_HOME.some((credential) => isWithin(credential, folder));
}
