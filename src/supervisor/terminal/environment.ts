import { existsSync } from 'node:fs';
import { HELPER, INSIDE } from '../../common/supervisor/layout.ts';
import { HAS_PROXY, PROXY_VARIABLES } from '../proxy-relay.ts';
import { toolPaths } from './tool-paths.ts';

export const SHELL = existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh';

/** A member's environment has none, and no agent. */
export const HAS_CHECKOUT = existsSync(INSIDE.objects);
/** Where programs start. */
export const WORKING_DIR = HAS_CHECKOUT ? INSIDE.checkout : INSIDE.home;

/** Where rustup puts its programs. */
export const CARGO_BIN = `${INSIDE.home}/.cargo/bin`;

const LENT_BIN = existsSync(INSIDE.lent) ? `:${INSIDE.lent}/bin` : '';

/** The environment of a program in the sandbox, with `own` on top. */
export function environmentWith(own: Record<string, string>): NodeJS.ProcessEnv {
  return {
    ...process.env,
    SHELL,
    // The system's folders are read-only, so what an agent installs goes to its home, and lasts.
    PATH: `${INSIDE.home}/.local/bin:${process.env.PATH}:${CARGO_BIN}:${HELPER.bin}${LENT_BIN}`,
    ...toolPaths({ ...process.env, ...own }),
    ...(HAS_PROXY && PROXY_VARIABLES),
    ...own,
  };
}
