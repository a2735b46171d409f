// The system programs that Aether and its tests use, and how to find them. Plain JavaScript: set-up runs it
// before anything is installed.
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** @typedef {'git' | 'gh' | 'bubblewrap' | 'docker' | 'podman' | 'catatonit' | 'runc' | 'containerd' | 'cni' | 'ip' | 'ps' | 'apt' | 'chromium' | 'chromium-headless' | 'postgres' | 'mariadb' | 'openssl' | 'redis' | 'ssh' | 'rsync' | 'nginx'} ProgramName */

/**
 * @typedef {object} Program
 * @property {string[]} commands Any one of these will do.
 * @property {string} usedFor
 * @property {boolean} testsOnly
 * @property {boolean} [unpacked] Set-up unpacks it into `UNPACKED_FOLDER`, since installing it would start a service.
 * @property {{ apt: string, dnf: string, pacman: string, brew?: string }} packages
 */

/** @type {Record<ProgramName, Program>} */
export const PROGRAMS = {
  git: {
    commands: ['git'],
    usedFor: 'workspaces',
    testsOnly: false,
    packages: { apt: 'git', dnf: 'git', pacman: 'git', brew: 'git' },
  },
  gh: {
    commands: ['gh'],
    usedFor: 'tests of the connection to GitHub',
    testsOnly: true,
    packages: { apt: 'gh', dnf: 'gh', pacman: 'github-cli', brew: 'gh' },
  },
  bubblewrap: {
    commands: ['bwrap'],
    usedFor: 'runs',
    testsOnly: false,
    packages: { apt: 'bubblewrap', dnf: 'bubblewrap', pacman: 'bubblewrap' },
  },
  docker: {
    commands: ['dockerd'],
    usedFor: 'tests of the Docker runtime',
    testsOnly: true,
    packages: { apt: 'docker.io', dnf: 'moby-engine', pacman: 'docker' },
  },
  podman: {
    commands: ['podman'],
    usedFor: 'tests of runs on Podman',
    testsOnly: true,
    packages: { apt: 'podman', dnf: 'podman', pacman: 'podman' },
  },
  catatonit: {
    commands: ['catatonit'],
    usedFor: "tests of runs on Podman, whose containers' init it is,",
    testsOnly: true,
    packages: { apt: 'catatonit', dnf: 'catatonit', pacman: 'catatonit' },
  },
  runc: {
    commands: ['runc'],
    usedFor: 'tests of runs on Docker and Podman',
    testsOnly: true,
    packages: { apt: 'runc', dnf: 'runc', pacman: 'runc' },
  },
  containerd: {
    commands: ['ctr'],
    usedFor: 'tests of runs on Kubernetes',
    testsOnly: true,
    packages: { apt: 'containerd', dnf: 'containerd', pacman: 'containerd' },
  },
  cni: {
    commands: ['host-local'],
    usedFor: "tests of runs on Kubernetes, whose pods' network it makes,",
    testsOnly: true,
    packages: {
      apt: 'containernetworking-plugins',
      dnf: 'containernetworking-plugins',
      pacman: 'cni-plugins',
    },
  },
  ip: {
    commands: ['ip'],
    usedFor: 'tests of runs on Kubernetes',
    testsOnly: true,
    packages: { apt: 'iproute2', dnf: 'iproute', pacman: 'iproute2' },
  },
  ps: {
    commands: ['ps'],
    usedFor: "tests of the query workers' processes",
    testsOnly: true,
    packages: { apt: 'procps', dnf: 'procps-ng', pacman: 'procps-ng' },
  },
  apt: {
    commands: ['apt-get'],
    usedFor: 'tests of installing packages in an environment',
    testsOnly: true,
    packages: { apt: 'apt', dnf: 'apt', pacman: 'apt' },
  },
  chromium: {
    commands: ['chromium', 'chromium-browser', 'google-chrome'],
    usedFor: 'browser tests',
    testsOnly: true,
    packages: { apt: 'chromium', dnf: 'chromium', pacman: 'chromium', brew: 'chromium' },
  },
  'chromium-headless': {
    commands: ['chromium-headless-shell'],
    usedFor: 'the quicker way of running browser tests',
    testsOnly: true,
    packages: { apt: 'chromium-headless-shell', dnf: 'chromium-headless', pacman: 'chromium' },
  },
  postgres: {
    commands: ['initdb'],
    usedFor: 'tests of the PostgreSQL store and connector',
    testsOnly: true,
    packages: { apt: 'postgresql', dnf: 'postgresql-server', pacman: 'postgresql', brew: 'postgresql' },
  },
  mariadb: {
    commands: ['mariadbd'],
    usedFor: 'tests of the MySQL connector',
    testsOnly: true,
    packages: { apt: 'mariadb-server', dnf: 'mariadb-server', pacman: 'mariadb', brew: 'mariadb' },
  },
  openssl: {
    commands: ['openssl'],
    usedFor: 'tests of TLS',
    testsOnly: true,
    packages: { apt: 'openssl', dnf: 'openssl', pacman: 'openssl', brew: 'openssl' },
  },
  ssh: {
    commands: ['ssh'],
    usedFor: 'tests of the SSH server',
    testsOnly: true,
    packages: { apt: 'openssh-client', dnf: 'openssh-clients', pacman: 'openssh', brew: 'openssh' },
  },
  rsync: {
    commands: ['rsync'],
    usedFor: 'tests of copying over SSH',
    testsOnly: true,
    packages: { apt: 'rsync', dnf: 'rsync', pacman: 'rsync', brew: 'rsync' },
  },
  nginx: {
    commands: ['nginx'],
    usedFor: 'tests behind a proxy',
    testsOnly: true,
    unpacked: true,
    packages: { apt: 'nginx', dnf: 'nginx', pacman: 'nginx', brew: 'nginx' },
  },
  redis: {
    commands: ['redis-server', 'valkey-server'],
    usedFor: 'tests of several servers',
    testsOnly: true,
    packages: { apt: 'redis-server', dnf: 'valkey', pacman: 'valkey', brew: 'redis' },
  },
};

export const UNPACKED_FOLDER = join(import.meta.dirname, '../node_modules/.cache/debian');

/** Debian keeps PostgreSQL's server programs off the PATH. */
const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const CNI_FOLDERS = ['/usr/lib/cni', '/usr/libexec/cni', '/opt/cni/bin'];

/**
 * @param {string} command
 * @returns {string | undefined}
 */
export function findCommand(command) {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).reverse() : [];
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    // MariaDB's server is here, which is on root's PATH alone.
    '/usr/sbin',
    join(UNPACKED_FOLDER, 'usr/sbin'),
    ...CNI_FOLDERS,
    ...versions.map((version) => join(DEBIAN_POSTGRES, version, 'bin')),
  ];
  return folders.map((folder) => join(folder, command)).find(existsSync);
}

/**
 * @param {ProgramName} name
 * @returns {string | undefined}
 */
export function findProgram(name) {
  return PROGRAMS[name].commands.map(findCommand).find(Boolean);
}
