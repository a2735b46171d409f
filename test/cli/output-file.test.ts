import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deliverFile } from '../../src/cli/output-file.ts';
import { temporaryDir } from '../sandboxes/rig.ts';

test('a private file stays private, and a link to it stays a link', async () => {
  const dir = temporaryDir();
  const [file, link] = [join(dir, 'file'), join(dir, 'link')];
  writeFileSync(file, 'old', { mode: 0o600 });
  symlinkSync(file, link);
  await deliverFile(new Response('new'), link);
  expect([readFileSync(file, 'utf8'), statSync(file).mode & 0o777]).toEqual(['new', 0o600]);
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
});

test('a pipe is written to', async () => {
  const pipe = join(temporaryDir(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const [text] = await Promise.all([readFile(pipe, 'utf8'), deliverFile(new Response('rows'), pipe)]);
  expect([text, statSync(pipe).isFIFO()]).toEqual(['rows', true]);
});

test('an answer that is cut off leaves the old file, and blames the connection', async () => {
  const dir = temporaryDir();
  const file = join(dir, 'file');
  writeFileSync(file, 'old');
  const cut = new ReadableStream({ pull: (stream) => stream.error(new Error('aborted')) });
  await expect(deliverFile(new Response(cut), file)).rejects.toThrow('The connection broke');
  expect([readdirSync(dir), readFileSync(file, 'utf8')]).toEqual([['file'], 'old']);
});
