// Programs that tests run against and that Debian lacks. Set-up takes them from conda-forge.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findCommand } from './system-programs.js';

/** @typedef {keyof typeof CONDA_SETS} CondaSet */

export const CONDA_SETS = {
  minio: { packages: ['minio-server'], commands: ['minio'], usedFor: 'S3' },
  kubernetes: {
    packages: ['kubernetes-server=1.34', 'kubernetes-node=1.34', 'kubernetes-client=1.34', 'etcd'],
    commands: ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kube-scheduler', 'kubelet', 'kubectl'],
    usedFor: 'Kubernetes',
  },
  compose: { packages: ['docker-compose'], commands: ['docker-compose'], usedFor: 'the Compose file' },
};

/**
 * @param {CondaSet} set
 * @returns {string}
 */
export function folderOf(set) {
  return join(import.meta.dirname, '../node_modules/.cache', set);
}

/**
 * @param {CondaSet} set
 * @param {string} command
 * @returns {string}
 */
export function programOf(set, command) {
  const own = join(folderOf(set), 'bin', command);
  return existsSync(own) ? own : (findCommand(command) ?? own);
}

/**
 * @param {CondaSet} set
 * @returns {boolean}
 */
export function hasSet(set) {
  return CONDA_SETS[set].commands.every((command) => existsSync(programOf(set, command)));
}
