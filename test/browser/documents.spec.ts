import { readFile } from 'node:fs/promises';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { EVERYTHING } from '../documents/drafts.ts';
import { share } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { clickAfter, editorOf, expectMarkdown, openDocument, press, start, statusOf } from './documents.ts';
import { expect, photograph, test } from './fixtures.ts';

const PLAN = `---
status: draft
---

# Cache warm-up

Cold starts put **p95 at 410 ms** for ten minutes after each deploy.[^1] We will warm the
cache from yesterday's \`top_queries\`, as the [runbook][runbook] suggests.

## Options

| Option          | p95 after deploy | Cost   |
|-----------------|-----------------:|--------|
| Do nothing      |           410 ms | None   |
| Warm on start   |            38 ms | 2 days |

> Warming must never delay the health check.

## Tasks

* [x] Measure the cold start
* [ ] Replay the top queries
    * at most 20 at a time

\`\`\`ts
export async function warm(limit = 500) {
  // The most frequent first.
  for (const query of await topQueries(limit)) await run(query, 'warm-up');
}
\`\`\`

![Latency after a deploy](https://example.com/latency.png)

[^1]: Measured over the last five deploys.

[runbook]: https://example.com/runbook
`;

test('two people import, edit and export a Markdown file', async ({ admin, member }) => {
  const { page } = admin;
  await page.goto('/library');
  await page.getByRole('button', { name: 'New', exact: true }).click();
  const choosing = page.waitForEvent('filechooser');
  await page
    .getByRole('menuitem', { name: /Import/ })
    .first()
    .click();
  await (await choosing).setFiles({
    name: 'warm-up.md',
    mimeType: 'text/markdown',
    buffer: Buffer.from(PLAN),
  });
  await expect(editorOf(page).getByRole('heading', { name: 'Cache warm-up' })).toBeVisible();
  await expect(editorOf(page).locator('[data-token="keyword"]').first()).toHaveText('export');

  const id = page.url().split('/').at(-1);
  await share(admin, id, member, ['view', 'edit']);
  await openDocument(member, id);
  await clickAfter(member.page, 'never delay');
  await clickAfter(page, 'Options');
  await Promise.all([member.page.keyboard.type(' Agreed.'), page.keyboard.type(' we weighed')]);
  await member.page.getByRole('checkbox', { name: 'Replay the top queries' }).check();
  await expect(page.getByRole('checkbox', { name: 'Replay the top queries' })).toBeChecked();
  await expect(editorOf(member.page)).toContainText('Options we weighed');
  await expect(editorOf(page).locator('blockquote [data-name="Second Member"]')).toBeAttached();
  await photograph(page, 'document');
  await page.getByRole('navigation', { name: 'Outline' }).getByRole('button', { name: 'Tasks' }).click();
  await expect(editorOf(page).getByRole('heading', { name: 'Cache warm-up' })).not.toBeInViewport();
  await photograph(page, 'document-end');

  await page.getByRole('button', { name: 'More actions' }).click();
  const downloading = page.waitForEvent('download');
  await page.getByRole('menuitem', { name: 'Export as Markdown', exact: true }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe('warm-up.md');
  expect(await readFile(await download.path(), 'utf8')).toBe(
    PLAN.replace('Options', 'Options we weighed').replace('check.', 'check. Agreed.').replace('[ ]', '[x]'),
  );
});

test('opening a document, and looking around in it, writes nothing', async ({ admin }) => {
  for (const markdown of [EVERYTHING, '', '| a |\n| - |\n', '```\ncode\n```\n', '---\n']) {
    const { id } = await admin.api.documents.create({ markdown });
    const watcher = await joinRoom(admin, id, SCHEMA_VERSION);
    let updates = 0;
    watcher.doc.on('update', () => updates++);
    await openDocument(admin, id);
    await editorOf(admin.page).focus();
    await press(admin.page, 'ArrowRight', 'ControlOrMeta+a', 'ArrowLeft');
    // The cursor travels on the same socket as edits, and after them.
    await expect
      .poll(() => [...watcher.awareness.getStates().values()].some((state) => state.cursor))
      .toBe(true);
    await expect(statusOf(admin.page)).toHaveText('Saved');
    expect(updates).toBe(0);
    watcher.client.close();
  }
});

test("undo takes back one's own edits and nobody else's", async ({ admin, member }) => {
  const id = await start('Start\n', admin, member);
  await clickAfter(admin.page, 'Start');
  await admin.page.keyboard.type('\nMine');
  await clickAfter(member.page, 'Mine');
  await member.page.keyboard.type(' and theirs');
  await expect(editorOf(admin.page)).toContainText('Mine and theirs');
  await press(admin.page, 'ControlOrMeta+z', 'ControlOrMeta+z', 'ControlOrMeta+z');
  await expectMarkdown(admin, id).toBe('Start\n\nand theirs\n');
  await press(admin.page, 'ControlOrMeta+Shift+z', 'ControlOrMeta+Shift+z', 'ControlOrMeta+Shift+z');
  await expectMarkdown(admin, id).toBe('Start\n\nMine and theirs\n');

  // As the browser's Edit menu sends it.
  const browser = await admin.page.context().newCDPSession(admin.page);
  for (let step = 0; step < 3; step++)
    await browser.send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'F13', commands: ['undo'] });
  await expectMarkdown(admin, id).toBe('Start\n\nand theirs\n');
});

test('a peer may delete the block that one has selected, or send a broken cursor', async ({
  admin,
  member,
}) => {
  const id = await start('Keep\n\n---\n', admin, member);
  const viewer = await joinRoom(member, id, SCHEMA_VERSION);
  viewer.awareness.setLocalStateField('cursor', { anchor: {}, head: 7 });
  for (const { page } of [admin, member]) await editorOf(page).locator('hr').click();
  await press(member.page, 'Backspace');
  await expect(editorOf(admin.page).locator('hr')).toHaveCount(0);
  await admin.page.keyboard.type('!');
  await expectMarkdown(admin, id).toBe('Keep!\n');
  viewer.client.close();
});

test('what is typed while the server is down survives a reload, and arrives once', async ({
  server,
  admin,
  member,
}) => {
  const { page } = admin;
  const id = await start('Before\n', admin, member);
  await clickAfter(page, 'Before');
  await server.kill();
  await page.keyboard.type(' and during\n## Offline');
  await expect(statusOf(page)).toHaveText('Unsaved');
  page.on('dialog', (dialog) => dialog.accept());
  await expect(page.reload()).rejects.toThrow();
  await server.start();
  await openDocument(admin, id);
  await expect(statusOf(page)).toHaveText('Saved');
  await expect(editorOf(member.page).getByRole('heading')).toHaveText('Offline');
  await expectMarkdown(admin, id).toBe('Before and during\n\n## Offline\n');
});

test('a viewer reads and cannot write, and nothing in the text runs or loads', async ({ admin, member }) => {
  const markdown = [
    '<script>document.title = "ran"</script>',
    'See <img src="/healthz" onerror="alert(1)"> and <!-- a note -->.',
    '[unsafe](javascript:alert(1)), [safe](https://example.com/) and ![a chart](https://example.com/chart.png)',
    '- [ ] A task\n',
  ].join('\n\n');
  const { id } = await admin.api.documents.create({ name: 'Notes', markdown });
  await share(admin, id, member, ['view']);
  await openDocument(member, id);
  const editor = editorOf(member.page);
  await expect(statusOf(member.page)).toHaveText('View only');
  await expect(editor).toContainText('<script>document.title = "ran"</script>');
  await expect(editor).toContainText('onerror="alert(1)"> and <!-- a note -->');
  await expect(editor.locator('script, img[src]')).toHaveCount(0);
  await expect(editor.getByRole('link')).toHaveText(['safe', 'a chart']);
  await expect(editor.getByRole('checkbox')).toBeDisabled();
  await editor.getByText('A task').click();
  await member.page.keyboard.type('ignored');
  await expect(editor).not.toContainText('ignored');
  await photograph(member.page, 'document-read-only');

  await share(admin, id, member, ['view', 'edit']);
  await editor.getByRole('checkbox').check();
  await expectMarkdown(admin, id).toBe(markdown.replace('[ ]', '[x]'));
});

test('two people who type at the same place keep their words whole', async ({ admin, member }) => {
  for (const opening of ['Notes:', '']) {
    const id = await start(opening, admin, member);
    for (const { page } of [admin, member]) {
      await editorOf(page).locator('p').click();
      await press(page, 'End');
    }
    for (const [index, letter] of [...'words'].entries()) {
      const digit = String(index + 1);
      await admin.page.keyboard.type(letter);
      await expectMarkdown(admin, id).toContain('words'.slice(0, index + 1));
      await expect(editorOf(member.page)).toContainText('words'.slice(0, index + 1));
      await member.page.keyboard.type(digit);
      await expect(editorOf(admin.page)).toContainText(digit);
    }
    await expectMarkdown(admin, id).toContain(`${opening}12345words`);
  }
});
