// How the supervisor is started in a container, whether Docker's or a pod's.
import manifest from '../../../package.json' with { type: 'json' };
import { AetherError } from '../../common/errors.ts';
import { LIBRARY } from './library.ts';
import { NODE_OPTIONS, withHeadStart } from './local-runtime.ts';
import type { SandboxSpec } from './runtime.ts';

const START = `for program in git node; do
  command -v $program >/dev/null || { echo "it has no $program" >&2; exit 1; }
done
exec "$@"`;

/** Says what an image lacks, or else runs the command that follows it. */
export const ENTRY_POINT = ['/bin/sh', '-c', START, 'aether'];

export function supervisorCommand(spec: SandboxSpec, options: string[]): string[] {
  return withHeadStart(spec, ['node', ...NODE_OPTIONS, `${LIBRARY}/start.cjs`, ...options]);
}

/** Puts the supervisor's one native module where it is found if the host has none to lend. */
export const INSTALL_PTY = `npm install --prefix /aether --cache /tmp/npm @lydell/node-pty@${manifest.dependencies['@lydell/node-pty']}`;

export function unfit(image: string, complaint: string): AetherError {
  const why = complaint.replace(/\.$/, '') || 'it ended without a word';
  return new AetherError('unavailable', `The image ${image} cannot hold a sandbox: ${why}.`, {
    remedy: `An image needs /bin/sh, git, and Node 20.19 or newer with glibc. On macOS it also needs \`${INSTALL_PTY}\`. Add what it lacks, or clear the image in the workspace's settings.`,
  });
}
