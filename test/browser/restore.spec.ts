import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { aether } from '../support/cli.ts';
import { scratchDir } from '../support/processes.ts';
import { clickAfter, editorOf, expectMarkdown, start, write } from './documents.ts';
import { expect, photograph, test } from './fixtures.ts';

test('an open document goes back to a restored backup, and shows what was unsaved', async ({
  admin,
  server,
}) => {
  const { page } = admin;
  const dir = scratchDir('backup');
  const file = join(dir, 'aether.tar.gz');
  const id = await start('Kept', admin);
  expect((await aether(['backup', '--data', server.dataDir, file])).code).toBe(0);
  await clickAfter(page, 'Kept');
  await write(page, ' later');
  await expectMarkdown(admin, id).toContain('Kept later');

  await server.kill();
  await write(page, ' offline');
  renameSync(server.dataDir, join(dir, 'lost'));
  expect((await aether(['restore', '--data', server.dataDir, file])).code).toBe(0);
  await server.start();
  await expect(editorOf(page)).toHaveText('Kept', { timeout: 60_000 });
  await photograph(page, 'restored');
  await expect(page.getByText('offline', { exact: true })).toBeVisible();
  rmSync(dir, { recursive: true });
});
