import { existsSync } from 'node:fs';
import { HELPER, INSIDE } from '../../common/supervisor/layout.ts';
import { relayProxy } from '../proxy-relay.ts';

export const SHELL = existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh';

let shared: NodeJS.ProcessEnv | undefined;

/** The environment of a program in the sandbox, with `own` on top. */
export function environmentWith(own: Record<string, string>): NodeJS.ProcessEnv {
  shared ??= {
    ...process.env,
    SHELL,
    // The system's folders are read-only, so what an agent installs goes to its home, and lasts.
    PATH: `${INSIDE.home}/.local/bin:${process.env.PATH}:${HELPER.bin}`,
    NPM_CONFIG_PREFIX: `${INSIDE.home}/.local`,
    ...(existsSync(INSIDE.proxy) && relayProxy()),
  };
  return { ...shared, ...own };
}
