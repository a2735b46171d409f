import { existsSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { AGENT_GIT_DIR } from './git.ts';

const POLL_MS = 1;

let written: Promise<string | undefined> | undefined;

/** Follows the git that was started beside the supervisor. */
export function followHeadStart(option: string): void {
  const [commit, pid] = option.split(':');
  written = (async () => {
    while (existsSync(`/proc/${pid}`)) await delay(POLL_MS);
    // Git writes the index last, and only if all went well.
    return existsSync(`${AGENT_GIT_DIR}/index`) ? commit : undefined;
  })();
}

/** The commit whose files that git has written, if there was one. Only the first to ask is told. */
export async function takeHeadStart(): Promise<string | undefined> {
  const commit = await written;
  written = undefined;
  return commit;
}
