// The image that sandboxes have unless their workspace names another.
import { createHash } from 'node:crypto';
import manifest from '../../../../package.json' with { type: 'json' };

export const STANDARD_NAME = 'aether-standard';

const PACKAGES = [
  ...[
    'build-essential',
    'ca-certificates',
    'curl',
    'gh',
    'git',
    'jq',
    'less',
    'openssh-client',
    'pkg-config',
  ],
  ...['procps', 'python3', 'python3-pip', 'python3-venv', 'ripgrep', 'unzip'],
];

/** Puts the supervisor's one native module where it is found if the host has none to lend. */
export const INSTALL_PTY = `npm install --prefix /aether --cache /tmp/npm @lydell/node-pty@${manifest.dependencies['@lydell/node-pty']}`;

/** `base` is Debian or Ubuntu, with Node and npm. The name changes with the recipe, so a new one is built. */
export function standardImage(base: string): { name: string; dockerfile: string } {
  const dockerfile = [
    `FROM ${base}`,
    'USER 0',
    `RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${PACKAGES.join(' ')} && rm -rf /var/lib/apt/lists`,
    `RUN ${INSTALL_PTY} && rm -rf /tmp/npm`,
  ].join('\n');
  const digest = createHash('sha256').update(dockerfile).digest('hex').slice(0, 12);
  return { name: `${STANDARD_NAME}:${digest}`, dockerfile };
}
