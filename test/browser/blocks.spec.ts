import { pushedWorkspace, removeScratchDirs } from '../repositories/clones.ts';
import { clickAfter, editorOf, expectMarkdown, start } from './documents.ts';
import { expect, photograph, test } from './fixtures.ts';

test.afterAll(removeScratchDirs);

test("an agent's edits are marked while a person types, until they have been seen", async ({
  admin,
  member,
}) => {
  const filler = 'Some words that fill the page.\n\n'.repeat(40);
  const id = await start(
    `# Plan\n\nWarm the cache.\n\nAn old idea.\n\nMy notes\n\n- moved\n- along\n\n${filler}`,
    admin,
    member,
  );
  const { page } = member;
  const [title, cache, idea, , list] = (await admin.api.blocks.list({ id })).items.map(({ id, digest }) => ({
    id,
    digest,
  }));
  await clickAfter(page, 'My notes');
  await page.keyboard.type(' before');
  await admin.api.blocks.edit({
    id,
    operations: [
      { op: 'replace', ...cache, markdown: 'Warm the **cache** on every start.' },
      { op: 'delete', ...idea },
      { op: 'move', ...list, after: title.id },
      { op: 'insert', markdown: '## Risks\n\nA slow start.\n\n```sql\nselect 1;\n```' },
    ],
  });
  const bar = page.getByRole('toolbar', { name: 'Marked changes' });
  await expect(bar).toContainText('4 changes');
  await page.keyboard.type(' and after');
  await expectMarkdown(admin, id).toContain('\nMy notes before and after\n');
  await page.getByText('Removed by First Admin').click();
  await expect(page.getByText('An old idea.')).toBeVisible();
  await photograph(page, 'document-marks');

  await expect
    .poll(async () => (await member.api.blocks.marks({ id })).items.map((mark) => mark.change))
    .toEqual(['added', 'added', 'added']);
  await expect(page.getByText('Changed by First Admin')).toBeVisible();
  await page.reload();
  await bar.getByRole('button', { name: 'Next change' }).click();
  await expect(bar).toContainText('1 of 1 change');
  await expect(page.getByText('3 blocks added by First Admin')).toBeInViewport();
  await photograph(page, 'document-marks-added');
  await bar.getByRole('button', { name: 'Clear marks' }).click();
  await expect(bar).toBeHidden();
  expect((await member.api.blocks.marks({ id })).items).toEqual([]);
});

test('a file is opened from a workspace, merged with a later push, and committed back', async ({ admin }) => {
  const { page } = admin;
  const plan = '# Plan\n\nShip in May\n\nOwner: the platform team\n';
  const { clone, url } = await pushedWorkspace(admin, 'Shop', {
    'README.md': '# Shop\n',
    'docs/plan.md': plan,
    'docs/notes.md': '',
  });
  await page.goto('/');
  await page.getByRole('button', { name: 'New', exact: true }).click();
  await page.getByRole('menuitem', { name: 'File from a workspace' }).click();
  await page.getByRole('button', { name: 'docs' }).click();
  await page.getByRole('button', { name: 'plan.md' }).click();
  await photograph(page, 'document-open-file');
  await page.getByRole('button', { name: 'Open', exact: true }).click();

  await clickAfter(page, 'Ship in May');
  await page.keyboard.type(' at last');
  await page.getByRole('button', { name: 'Workspace', exact: true }).click();
  const panel = page.getByRole('complementary', { name: 'Workspace' });
  await expect(panel).toContainText('Ship in May at last');
  await photograph(page, 'document-workspace');

  await clone.commit({ 'docs/plan.md': plan.replace('May', 'June').replace('platform', 'data') });
  await clone.git('push', url, 'main');
  await panel.getByRole('button', { name: 'Pull' }).click();
  await expect(page.getByRole('dialog')).toContainText('Ship in June');
  await photograph(page, 'document-conflicts');
  await page.getByLabel('Where they clash, keep').selectOption('document');
  await page.getByRole('dialog').getByRole('button', { name: 'Pull' }).click();
  await expect(editorOf(page)).toContainText('the data team');

  await panel.getByRole('button', { name: 'Commit…' }).click();
  await page.getByLabel('Message').fill('Settle the date');
  await page.getByRole('button', { name: 'Commit', exact: true }).click();
  await expect(panel).toContainText('The document and its file are the same.');
  await clone.git('pull', '--quiet', url, 'main');
  expect(await clone.git('show', 'HEAD:docs/plan.md')).toBe(
    '# Plan\n\nShip in May at last\n\nOwner: the data team',
  );
});
