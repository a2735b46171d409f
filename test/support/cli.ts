import { execFile } from 'node:child_process';
import { join } from 'node:path';
import type { Person } from './people.ts';
import { DIST_DIR, NO_DOCKER } from './servers.ts';

interface CliOptions {
  /** Logs in through `AETHER_URL` and `AETHER_TOKEN`. */
  as?: Pick<Person, 'url' | 'token'>;
  stdin?: string;
  cwd?: string;
  env?: Record<string, string>;
  program?: string;
}

/** Runs the built `aether`, with no saved login and none of this process's settings. */
export function aether(args: string[], options: CliOptions = {}) {
  const env = {
    PATH: process.env.PATH,
    AETHER_CONFIG_DIR: '/nonexistent',
    AETHER_DOCKER_SOCKET: NO_DOCKER,
    AETHER_SSH_PORT: '0',
    ...(options.as && { AETHER_URL: options.as.url, AETHER_TOKEN: options.as.token }),
    ...options.env,
  };
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
    const program = options.program ?? join(DIST_DIR, 'aether.js');
    const child = execFile(
      process.execPath,
      [program, ...args],
      { env, cwd: options.cwd, maxBuffer: 2 ** 30 },
      (_, stdout, stderr) => resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin?.end(options.stdin);
  });
}
