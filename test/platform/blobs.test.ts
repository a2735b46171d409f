import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterAll, expect, test } from 'vitest';
import { openLocalBlobs } from '../../src/server/platform/blobs.ts';
import { scratchDir } from '../support/processes.ts';

const dir = scratchDir();
const blobs = await openLocalBlobs(join(dir, 'blobs'), join(dir, 'scratch'));
afterAll(() => rmSync(dir, { recursive: true }));

test('a blob is there once written, and gone once removed', async () => {
  await blobs.write('results/a.parquet', Readable.from([Buffer.from('one'), Buffer.from('two')]));
  expect(readFileSync(await blobs.localPath('results/a.parquet'), 'utf8')).toBe('onetwo');
  await blobs.remove('results/a.parquet');
  await blobs.remove('results/a.parquet');
  await expect(blobs.localPath('results/a.parquet')).rejects.toThrow();
});

test('a stream that fails leaves nothing behind', async () => {
  async function* broken() {
    yield Buffer.from('half');
    throw new Error('cut off');
  }
  await expect(blobs.write('uploads/b', broken())).rejects.toThrow('cut off');
  await expect(blobs.localPath('uploads/b')).rejects.toThrow();
  expect(readdirSync(join(dir, 'scratch'))).toEqual([]);
});

test.each(['../master.key', '/etc/hostname', 'a/../../b', ''])('%j is not a key', async (key) => {
  await expect(blobs.localPath(key)).rejects.toThrow('Not a blob key');
});
