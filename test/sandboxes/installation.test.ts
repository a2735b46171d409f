import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { describeWith } from '../support/suites.ts';
import { DIST_DIR, temporaryDir } from './rig.ts';

const ORDINARY_ID = 60_901;
const isRoot = process.getuid?.() === 0;

/** Node and a global package as nvm lays them out, in a folder that only its owner can enter. */
async function install() {
  const home = temporaryDir();
  const [prefix, dist] = [join(home, 'node'), join(home, 'node/lib/node_modules/aether/dist')];
  cpSync(process.execPath, join(prefix, 'bin/node'));
  mkdirSync(join(prefix, 'include/node'), { recursive: true });
  writeFileSync(join(prefix, 'bin/global-tool'), '#!/usr/bin/env node\nconsole.log(process.execPath)', {
    mode: 0o755,
  });
  for (const file of ['supervisor.cjs', 'helper.js']) cpSync(join(DIST_DIR, file), join(dist, file));
  cpSync(join(DIST_DIR, '../node_modules/@lydell'), join(dist, '../node_modules/@lydell'), {
    recursive: true,
  });
  await build({
    entryPoints: [join(import.meta.dirname, 'installed-server.ts')],
    outfile: join(dist, 'server.mjs'),
    bundle: true,
    platform: 'node',
    format: 'esm',
  });
  mkdirSync(join(prefix, 'lib/private'), { mode: 0o700 });
  return { home, node: join(prefix, 'bin/node'), server: join(dist, 'server.mjs') };
}

describeWith(['bubblewrap'], 'an installation', () => {
  test.each(isRoot ? [0, ORDINARY_ID] : [undefined])(
    'a global installation in a private folder works for user %s',
    async (uid) => {
      const { home, node, server } = await install();
      if (uid) execFileSync('chown', ['-R', `${uid}:${uid}`, home]);
      // The data directory is in a folder that sandboxes see, and below a private one, which takes covering it.
      const dataDir = join(home, 'node/lib/private/data');
      const script = `ls -A /aether/node/lib/private/data 2>/dev/null; global-tool; test -e ${home} || echo hidden; mkdir -p a/b; chmod 000 a/b a .`;
      const env = { PATH: process.env.PATH };
      const output = execFileSync(node, [server, dataDir, script], { uid, gid: uid, cwd: '/', env });
      expect(output.toString()).toBe('/aether/node/bin/node\nhidden\nleft: 0\n');
    },
  );
});
