// What every sandbox sees of the host.
import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { HELPER } from '../../../common/supervisor/layout.ts';
import { NATIVE_PTY, nativePtyOf } from '../installation.ts';

/** `covered` is a folder within the source that is shown empty. */
export type Mount =
  | { kind: 'read' | 'write'; source: string; target: string; covered?: string }
  | Overlay
  | { kind: 'link'; to: string; target: string }
  | { kind: 'empty'; target: string };

/** Each of these folders holds the target's path, as a root does. */
export interface Overlay {
  kind: 'overlay';
  target: string;
  /** The host's folder that is its lowest layer, if one is. */
  host: string | undefined;
  /** Lowest first. */
  layers: string[];
  /** Holds `upper` and `work`. Without it, the overlay is read-only. */
  changes: string | undefined;
}

export const NODE_DIR = '/aether/node';
export const NODE = `${NODE_DIR}/bin/node`;
export const SUPERVISOR = '/aether/lib/supervisor.cjs';

const SYSTEM_FOLDERS = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/opt',
  '/home/linuxbrew/.linuxbrew',
];

/** Only what programs need in order to run. The rest of /etc may hold secrets that the server's user can read. */
const ETC_FILES =
  /^(alternatives|bash\.bashrc|ca-certificates|crypto-policies|debian_version|fonts|inputrc|java.*|ld\.so\..*|localtime|magic|mime\.types|os-release|perl|protocols|python.*|services|shells|terminfo|timezone|vim)$/;
const ETC_TRUST = [
  'ssl/certs',
  'ssl/cert.pem',
  'ssl/openssl.cnf',
  'pki/ca-trust',
  'pki/tls/certs',
  'pki/tls/cert.pem',
];

export function systemMounts(): Mount[] {
  const etc = [...readdirSync('/etc').filter((name) => ETC_FILES.test(name)), ...ETC_TRUST];
  return [...SYSTEM_FOLDERS, ...etc.map((name) => `/etc/${name}`)]
    .filter((path) => existsSync(path))
    .map((target) =>
      lstatSync(target).isSymbolicLink()
        ? { kind: 'link', to: readlinkSync(target), target }
        : { kind: 'read', source: target, target },
    );
}

/** What looking a name up takes, on the host's network. */
export function resolverMounts(target?: string): Mount[] {
  const source = '/etc/resolv.conf';
  return existsSync(source) ? [{ kind: 'read', source, target: target ?? source }] : [];
}

/** The server's own Node. An installation such as nvm's or conda's comes with its libraries and npm. */
export function nodeMounts(nodePath: string): Mount[] {
  const node = realpathSync(nodePath);
  const prefix = dirname(dirname(node));
  const isInstallation = node.endsWith('/bin/node') && existsSync(join(prefix, 'include/node'));
  if (!isInstallation) return [{ kind: 'read', source: node, target: NODE }];
  // The system's own stays where it is: it may have been built to look for its files there.
  if (prefix === '/usr') return [{ kind: 'link', to: node, target: NODE }];
  return ['bin', 'lib', 'include']
    .map((folder) => join(prefix, folder))
    .filter((source) => existsSync(source))
    .map((source) => ({ kind: 'read', source, target: `${NODE_DIR}/${basename(source)}` }));
}

export function supervisorMounts(distDir: string): Mount[] {
  return [
    { kind: 'read', source: join(distDir, 'supervisor.cjs'), target: SUPERVISOR },
    { kind: 'read', source: join(distDir, 'helper.js'), target: HELPER.program },
    { kind: 'read', source: nativePtyOf(distDir), target: `/aether/lib/node_modules/${NATIVE_PTY}` },
  ];
}

/** Covers the data directory wherever one of these mounts would show it, as under /opt or /usr/local. */
export function hiding(dataDir: string, mounts: Mount[]): Mount[] {
  return mounts.map((mount) =>
    mount.kind === 'read' && dataDir.startsWith(`${mount.source}/`)
      ? { ...mount, covered: relative(mount.source, dataDir) }
      : mount,
  );
}
