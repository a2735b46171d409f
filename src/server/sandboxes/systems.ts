// A member changes the system of their environment without being root anywhere: its folders are made the
// sandbox's own, and its `sudo` only has programs believe that they are root.
import type { AetherError } from '../../common/errors.ts';
import { type Account, etcStandIns } from './folders.ts';

/** What a runtime does with the changes to an environment's system. `id` is the environment's sandbox. */
export interface Systems {
  /** Why systems are read-only on this host, if they are. */
  obstacle(): Promise<AetherError | undefined>;
  /** Copies the changes as they stand, running or not, under a name that starts with `id` and a hyphen. */
  save(id: string, name: string): Promise<void>;
  has(name: string): Promise<boolean>;
  /** Throws away the changes of an environment that is stopped. What was saved stays. */
  discard(id: string): Promise<void>;
  /** The names of all saved systems, half-made ones too. */
  list(): Promise<string[]>;
  /** Does nothing while a sandbox has it. */
  delete(name: string): Promise<void>;
}

/** For a runtime that keeps no changes to a system. */
export function readOnlySystems(obstacle: AetherError): Systems {
  return {
    obstacle: async () => obstacle,
    save: () => Promise.reject(obstacle),
    has: async () => false,
    list: async () => [],
    async discard(): Promise<void> {},
    async delete(): Promise<void> {},
  };
}

const SUDO = `#!/bin/sh
# Nobody is root in a sandbox. This has a program believe that it is, which is enough to install packages.
while :; do
  case $1 in
    -v | -k | -K | -l) shift; [ $# -gt 0 ] || exit 0 ;;
    -u | -g) shift 2 ;;
    --) shift; break ;;
    -*) shift ;;
    *) break ;;
  esac
done
[ $# -gt 0 ] || set -- "$SHELL"
if command -v fakeroot >/dev/null; then FAKEROOTDONTTRYCHOWN=1 exec fakeroot -- env "$@"; fi
if unshare --map-root-user true 2>/dev/null; then exec unshare --map-root-user env "$@"; fi
exec env "$@"`;

/** There is no second user for apt to become, and what it downloads would be saved with the system. */
const APT = `APT::Sandbox::User "root";
Binary::apt::APT::Keep-Downloaded-Packages "false";
APT::Keep-Downloaded-Packages "false";`;

/** Lines of shell that write a file, with the folders above it. */
export function writing(path: string, content: string, mode = '644'): string {
  return `mkdir -p ${path.replace(/\/[^/]+$/, '')}\ncat >${path} <<'END'\n${content.trimEnd()}\nEND\nchmod ${mode} ${path}`;
}

/** Lines of shell that fit out the system whose root is the current folder. */
export function fittingOut(account: Account): string {
  const { passwd, group } = etcStandIns(account);
  const prepending = (path: string, lines: string): string =>
    `touch ${path}; rest=$(cat ${path}); printf '%s\\n%s\\n' '${lines.split('\n')[0]}' "$rest" >${path}`;
  return [
    writing('usr/local/bin/sudo', SUDO, '755'),
    writing('etc/apt/apt.conf.d/99aether', APT),
    writing('etc/dpkg/dpkg.cfg.d/aether', 'force-not-root'),
    // No init would look after a service that a package starts.
    writing('usr/sbin/policy-rc.d', '#!/bin/sh\nexit 101', '755'),
    prepending('etc/passwd', passwd),
    prepending('etc/group', group),
  ].join('\n');
}
