// The image that sandboxes have unless their workspace names another.
import { createHash } from 'node:crypto';
import type { Account } from '../folders.ts';
import { INSTALL_PTY } from '../in-container.ts';
import { fittingOut } from '../systems.ts';

export const STANDARD_NAME = 'aether-standard';

const PACKAGES = [
  ...[
    'build-essential',
    'ca-certificates',
    'curl',
    'fakeroot',
    'gh',
    'git',
    'jq',
    'less',
    'openssh-client',
    'pkg-config',
  ],
  ...['procps', 'python3', 'python3-pip', 'python3-venv', 'ripgrep', 'unzip'],
];

export interface Recipe {
  /** Changes with the recipe, so that a new image is built. */
  name: string;
  dockerfile: string;
}

/** `base` is Debian or Ubuntu, with Node and npm. */
export function standardImage(base: string): Recipe {
  return recipeOf(STANDARD_NAME, [
    `FROM ${base}`,
    'USER 0',
    `RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${PACKAGES.join(' ')} && rm -rf /var/lib/apt/lists`,
    `RUN ${INSTALL_PTY} && rm -rf /tmp/npm`,
  ]);
}

/** The standard image with its files given to the sandbox's user, who can then change them with no privilege. */
export function environmentImage(standard: string, account: Account): Recipe {
  // The folder that is mounted at /run takes its mode from the image's.
  const owning = `mkdir -p opt run\nchmod 1777 run\nchown -Rh ${account.uid}:${account.gid} usr etc var opt`;
  const script = `set -e\ncd /\n${fittingOut(account)}\n${owning}`;
  return recipeOf('aether-environment', [
    `FROM ${standard}`,
    `RUN ${JSON.stringify(['/bin/sh', '-c', script])}`,
  ]);
}

function recipeOf(repository: string, steps: string[]): Recipe {
  const dockerfile = steps.join('\n');
  const digest = createHash('sha256').update(dockerfile).digest('hex').slice(0, 12);
  return { name: `${repository}:${digest}`, dockerfile };
}
