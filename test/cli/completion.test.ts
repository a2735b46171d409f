import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { DIST_DIR } from '../support/servers.ts';

const PRESS_TAB = `
aether() { "$NODE" "$PROGRAM" "$@"; }
eval "$(aether completion bash)"
COMP_WORDS=(aether "$@"); COMP_CWORD=$#
_aether; echo "\${COMPREPLY[@]}"`;

test.each([
  ['noteb', 'notebooks'],
  ['comple', 'completion'],
  ['completion ', 'bash zsh fish'],
  ['invites cr', 'create'],
  ['--json invites create --ro', '--role'],
  ['invites create --js', '--json'],
  ['serve --data ', ''],
  ['backup ', ''],
  ['$(no-such) "', ''],
])('bash completes “aether %s” with “%s”', async (line, expected) => {
  const env = { PATH: process.env.PATH, NODE: process.execPath, PROGRAM: join(DIST_DIR, 'aether.js') };
  const printed = await promisify(execFile)('bash', ['--norc', '-c', PRESS_TAB, 'bash', ...line.split(' ')], {
    env,
  });
  expect(printed).toEqual({ stdout: `${expected}\n`, stderr: '' });
});
