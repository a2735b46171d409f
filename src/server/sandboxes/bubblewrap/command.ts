// The command line that starts a sandbox.
import { INSIDE } from '../../../common/supervisor/layout.ts';
import { type Mount, NODE_DIR } from './mounts.ts';

/** Who a sandbox is on the host when the server is root. Neither distributions nor systemd hand out this id. */
export const HOST_ID = 60_900;

const INSIDE_ID = '1000';
const HOSTNAME = 'sandbox';

/** Stand-ins for the host's files of these names. */
export const ETC_STAND_INS = {
  passwd: `agent:x:${INSIDE_ID}:${INSIDE_ID}::${INSIDE.home}:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n`,
  group: `agent:x:${INSIDE_ID}:\nnogroup:x:65534:\n`,
  hosts: `127.0.0.1 localhost ${HOSTNAME}\n::1 localhost\n`,
  'nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files\n',
};

const ENVIRONMENT = {
  PATH: `${NODE_DIR}/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin`,
  HOME: INSIDE.home,
  USER: 'agent',
  LANG: 'C.UTF-8',
};

export interface Programs {
  bwrap: string;
  /** Given exactly when the server is root. */
  setpriv: string | null;
}

export interface Confinement {
  label: string;
  mounts: Mount[];
  command: string[];
}

export function commandLine({ bwrap, setpriv }: Programs, confinement: Confinement): string[] {
  if (!setpriv) return [bwrap, ...sandboxArguments(confinement)];

  // Started by root, bubblewrap would stay root on the host. But another user cannot reach paths under a
  // folder such as /root. So an outer bubblewrap first gathers them where that user can.
  const gathering: string[] = [];
  const mounts = confinement.mounts.map((mount, index): Mount => {
    if (!('source' in mount) || mount.source.startsWith('/etc/')) return mount;
    const gathered = `/tmp/${index}`;
    gathering.push(...mountArguments({ ...mount, target: gathered }));
    return { kind: mount.kind, source: gathered, target: mount.target };
  });
  return [
    ...[bwrap, '--dev-bind', '/', '/', '--tmpfs', '/tmp', ...gathering],
    ...[setpriv, `--reuid=${HOST_ID}`, `--regid=${HOST_ID}`, '--clear-groups'],
    ...['--inh-caps=-all', '--bounding-set=-all', '--no-new-privs'],
    ...[bwrap, ...sandboxArguments({ ...confinement, mounts })],
  ];
}

function sandboxArguments({ label, mounts, command }: Confinement): string[] {
  const variables = Object.entries({ AETHER_SANDBOX: label, ...ENVIRONMENT });
  return [
    ...['--unshare-all', '--unshare-user', '--new-session', '--cap-drop', 'ALL'],
    ...['--uid', INSIDE_ID, '--gid', INSIDE_ID, '--hostname', HOSTNAME],
    ...variables.flatMap((variable) => ['--setenv', ...variable]),
    // Only the command line carries the label.
    ...['--unsetenv', 'AETHER_SANDBOX'],
    ...['--proc', '/proc', '--dev', '/dev', '--symlink', INSIDE.tmp, '/var/tmp'],
    ...mounts.flatMap(mountArguments),
    ...['--remount-ro', '/', '--chdir', '/', '--', ...command],
  ];
}

function mountArguments(mount: Mount): string[] {
  switch (mount.kind) {
    case 'read':
      return [
        '--ro-bind',
        mount.source,
        mount.target,
        ...(mount.covered ? ['--tmpfs', `${mount.target}/${mount.covered}`] : []),
      ];
    case 'write':
      return ['--bind', mount.source, mount.target];
    case 'link':
      return ['--symlink', mount.to, mount.target];
    case 'empty':
      return ['--tmpfs', mount.target];
  }
}
