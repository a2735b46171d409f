// The files of the tests' image: some of this machine's own programs, since a test pulls nothing.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findCommand } from '../../scripts/system-programs.js';
import { NATIVE_PTY, nativePtyOf } from '../../src/server/sandboxes/installation.ts';
import { scratchDir } from './processes.ts';

const PROGRAMS =
  'bash cat chmod chown cp env git grep head ln ls mkdir mv readlink rm setsid sh sleep stty touch true whoami yes';
const GIT_HELPERS = ['git-remote-http', 'git-remote-https'];
const PROJECT = join(import.meta.dirname, '../..');

function gather(root: string) {
  const copy = (source: string, target = source) => cpSync(source, join(root, target), { dereference: true });
  const gitDir = execFileSync('git', ['--exec-path'], { encoding: 'utf8' }).trim();
  const programs = [
    ...PROGRAMS.split(' ').map((name) => [findCommand(name), `/usr/bin/${name}`]),
    ...GIT_HELPERS.map((name) => [join(gitDir, name)]),
    [process.execPath, '/usr/bin/node'],
    [nativePtyOf(join(PROJECT, 'dist')), `/aether/node_modules/${NATIVE_PTY}`],
  ];
  for (const [source, target] of programs) copy(source, target);
  const needed = execFileSync(
    'ldd',
    programs.map(([source]) => source),
    { encoding: 'utf8' },
  );
  for (const library of new Set(needed.match(/\/\S+(?= \(0x)/g))) copy(library);
  symlinkSync('usr/bin', join(root, 'bin'));
  for (const folder of ['etc', 'tmp', 'var/lib']) mkdirSync(join(root, folder), { recursive: true });
}

export function rootArchive() {
  const key = createHash('sha256')
    .update(readFileSync(import.meta.filename) + process.version)
    .digest('hex');
  const path = join(PROJECT, 'node_modules/.cache', `aether-test-image-${key.slice(0, 12)}.tar`);
  if (!existsSync(path)) {
    const root = scratchDir('image');
    gather(root);
    mkdirSync(join(path, '..'), { recursive: true });
    execFileSync('tar', ['--mode=a+rX', '-cf', `${path}.${process.pid}`, '-C', root, '.']);
    renameSync(`${path}.${process.pid}`, path);
    rmSync(root, { recursive: true });
  }
  return readFile(path);
}
