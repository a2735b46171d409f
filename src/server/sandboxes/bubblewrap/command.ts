// The command line that starts a sandbox.
import { readFileSync } from 'node:fs';
import { INSIDE } from '../../../common/supervisor/layout.ts';
import { type Account, ENVIRONMENT, HOST_ID, HOSTNAME } from '../folders.ts';
import { type Mount, NODE_DIR, type Overlay } from './mounts.ts';

/** Who the agent is inside. */
export const AGENT: Account = { uid: 1000, gid: 1000 };

const PATH = `${NODE_DIR}/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin`;

export interface Programs {
  bwrap: string;
  /** Given exactly when the server is root. */
  setpriv: string | null;
}

export interface Confinement {
  label: string;
  mounts: Mount[];
  /** Whether it is on the host's network, in place of having only a loopback of its own. */
  sharesNetwork?: boolean;
  command: string[];
}

/** Set inside, where Linux counts the sandbox's processes alone. Nothing may raise the host's own limit. */
export function limitingProcesses(most: number, command: string[]): string[] {
  const ceiling = readFileSync('/proc/self/limits', 'latin1').match(/^Max processes +\S+ +(\d+)/m)?.[1];
  return ['prlimit', `--nproc=${Math.min(most, Number(ceiling ?? most))}`, '--', ...command];
}

export function commandLine({ bwrap, setpriv }: Programs, confinement: Confinement): string[] {
  if (!setpriv) return [bwrap, ...sandboxArguments(confinement)];

  // Started by root, bubblewrap would stay root on the host. But another user cannot reach paths under a
  // folder such as /root. So an outer bubblewrap first gathers them where that user can.
  const gathering: string[] = [];
  const gather = (mount: Omit<Extract<Mount, { source: string }>, 'target'>): string => {
    const target = `/tmp/${gathering.length}`;
    gathering.push(...mountArguments({ ...mount, target }));
    return target;
  };
  const mounts = confinement.mounts.map((mount): Mount => {
    if (mount.kind === 'overlay') {
      const layers = mount.layers.map((source) => gather({ kind: 'read', source }));
      return { ...mount, layers, changes: mount.changes && gather({ kind: 'write', source: mount.changes }) };
    }
    if (!('source' in mount) || mount.source.startsWith('/etc/')) return mount;
    return { kind: mount.kind, source: gather(mount), target: mount.target };
  });
  return [
    ...[bwrap, '--dev-bind', '/', '/', '--tmpfs', '/tmp', ...gathering],
    ...[setpriv, `--reuid=${HOST_ID}`, `--regid=${HOST_ID}`, '--clear-groups'],
    ...['--inh-caps=-all', '--bounding-set=-all', '--no-new-privs'],
    ...[bwrap, ...sandboxArguments({ ...confinement, mounts })],
  ];
}

function sandboxArguments({ label, mounts, sharesNetwork, command }: Confinement): string[] {
  const variables = Object.entries({ AETHER_SANDBOX: label, PATH, ...ENVIRONMENT });
  return [
    ...['--unshare-all', '--unshare-user', '--new-session', '--cap-drop', 'ALL'],
    ...(sharesNetwork ? ['--share-net'] : []),
    ...['--uid', String(AGENT.uid), '--gid', String(AGENT.gid), '--hostname', HOSTNAME],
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
    case 'overlay':
      return overlayArguments(mount);
    case 'link':
      return ['--symlink', mount.to, mount.target];
    case 'empty':
      return ['--tmpfs', mount.target];
  }
}

function overlayArguments({ target, host, layers, changes }: Overlay): string[] {
  const sources = [...(host ? [host] : []), ...layers.map((layer) => layer + target)].flatMap((source) => [
    '--overlay-src',
    source,
  ]);
  if (!changes) return [...sources, '--ro-overlay', target];
  return [...sources, '--overlay', `${changes}/upper${target}`, `${changes}/work${target}`, target];
}
