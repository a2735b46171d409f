// The folder that every container mounts as /aether/lib. It is a copy in the data directory, since neither a
// cluster's node nor an engine in a virtual machine sees the server's own files.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { replaceFile } from './folders.ts';
import { NATIVE_PTY, nativePtyOf } from './installation.ts';

export const LIBRARY = '/aether/lib';

/** Says what an image lacks, in a way that any version of Node can run. */
const START = `
function lacks(what) { console.error(what); process.exit(1); }
var version = process.versions.node.split('.').map(Number);
if (version[0] * 100 + version[1] < 2019) lacks('its Node is ' + process.version);
try { require('@lydell/node-pty-linux-' + process.arch + '/pty.node'); }
catch (error) { lacks('node-pty does not load in it (' + error.message.split('\\n')[0] + ')'); }
require('./supervisor.cjs');
`;

/** Each release has its own, so that an upgrade changes nothing under a running sandbox. */
export function installLibrary(dir: string, distDir: string, isLocal: boolean): string {
  const files: Record<string, string | Buffer> = {
    'start.cjs': START,
    'supervisor.cjs': readFileSync(join(distDir, 'supervisor.cjs')),
    'helper.mjs': readFileSync(join(distDir, 'helper.js')),
    ...(isLocal
      ? { [`node_modules/${NATIVE_PTY}`]: readFileSync(nativePtyOf(distDir)) }
      : { 'proxy.mjs': readFileSync(join(distDir, 'proxy.js')) }),
  };
  const hash = createHash('sha256');
  for (const content of Object.values(files)) hash.update(content);
  const library = join(dir, `lib-${hash.digest('hex').slice(0, 16)}`);
  for (const [name, content] of Object.entries(files)) {
    const path = join(library, name);
    if (existsSync(path)) continue;
    mkdirSync(dirname(path), { recursive: true });
    for (let folder = dirname(path); folder !== dir; folder = dirname(folder)) chmodSync(folder, 0o755);
    replaceFile(path, content);
  }
  return library;
}
