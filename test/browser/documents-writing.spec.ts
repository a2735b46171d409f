import { canonical, EVERYTHING, parse } from '../documents/drafts.ts';
import { clickAfter, editorOf, expectMarkdown, paste, press, settle, start, write } from './documents.ts';
import { expect, photograph, test } from './fixtures.ts';

test('a new document is named, and written with Markdown shortcuts', async ({ admin }) => {
  const { page } = admin;
  await page.goto('/library');
  await page.getByRole('button', { name: 'New', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Document' }).click();
  await expect(editorOf(page)).toBeFocused();
  await photograph(page, 'document-empty');
  const id = page.url().split('/').at(-1);
  await page.getByRole('textbox', { name: 'Title' }).fill('Launch plan');
  await press(page, 'Enter');
  await expect(page).toHaveTitle(/Launch plan/);

  await write(page, '## Goals\nBe **bold**, *slanted*, ~~gone~~ and `a *b* c` in snake_case.\n');
  await write(page, 'See [docs](https://example.com) or https://example.com/a_b, today\n- one\n\ttwo\n\n\n');
  await write(page, '[] open\nnext');
  await press(page, 'ControlOrMeta+Enter');
  await write(page, '\n\n1. first\nsecond\n\n> quoted\n\n---```sql\nselect\n\t1,\n2\n\n\nThe end');
  await expectMarkdown(admin, id).toBe(`## Goals

Be **bold**, *slanted*, ~~gone~~ and \`a *b* c\` in snake_case.

See [docs](https://example.com) or https://example.com/a_b, today

- one
  - two

* [ ] open
* [x] next

1. first
2. second

> quoted

---

\`\`\`sql
select
  1,
  2
\`\`\`

The end
`);
});

test('Backspace takes off formatting, then joins', async ({ admin }) => {
  const { page } = admin;
  const id = await start('- one\n- two\n\n## Title\n', admin);
  await clickAfter(page, 'Title');
  await press(page, 'Home', 'Backspace');
  await clickAfter(page, 'two');
  await press(page, 'Home', 'Backspace');
  await expectMarkdown(admin, id).toBe('- one\n\ntwo\n\nTitle\n');
  await press(page, 'Backspace');
  await expectMarkdown(admin, id).toBe('- onetwo\n\nTitle\n');
});

test('the slash menu makes a table, whose rows and columns have controls', async ({ admin }) => {
  const { page } = admin;
  const id = await start('Intro\n', admin);
  await clickAfter(page, 'Intro');
  await write(page, ' and/or\n/');
  await expect(page.getByRole('option').first()).toHaveText(/Heading 1/);
  await photograph(page, 'document-slash');
  await write(page, 'tab');
  await expect(page.getByRole('option')).toHaveText(['Table', 'Tabs']);
  await write(page, '\nName\tNotes\tCount\ta\tone');
  await press(page, 'Shift+Enter');
  await paste(page, { 'text/plain': '- two\n- three | four' });
  await write(page, '\t1\tb');

  const choose = async (menu, item) => {
    await page.getByRole('button', { name: menu }).click();
    await page.getByRole('menuitem', { name: item }).click();
    await expect(editorOf(page)).toBeFocused();
  };
  await choose('Row actions', 'Insert row above');
  await write(page, 'between');
  await choose('Row actions', 'Move row down');
  await editorOf(page).getByText('Count').click();
  await settle(page);
  await choose('Column actions', 'Align right');
  await choose('Column actions', 'Insert column left');
  await choose('Column actions', 'Delete column');
  await expectMarkdown(admin, id).toBe(`Intro and/or

| Name | Notes | Count |
| --- | --- | --: |
| a | one<br>two<br>three \\| four | 1 |
| b |  |  |
| between |  |  |
`);
  await page.getByRole('button', { name: 'Column actions' }).click();
  await photograph(page, 'document-table');
});

test('the toolbar formats and links a selection', async ({ admin }) => {
  const { page } = admin;
  const id = await start(
    'Some words first.\n\nRead the guide\n\nOr [this][label].\n\n[label]: /old\n',
    admin,
  );
  await clickAfter(page, 'Read the guide');
  await press(page, ...Array(5).fill('Shift+ArrowLeft'));
  await page.getByRole('button', { name: 'Bold' }).click();
  await expect(page.getByRole('button', { name: 'Bold' })).toHaveAttribute('aria-pressed', 'true');
  await photograph(page, 'document-toolbar');
  await press(page, 'ControlOrMeta+k');
  await page.getByLabel('Link address').fill('example.com/guide');
  await press(page, 'Enter', 'ArrowLeft');
  await expectMarkdown(admin, id).toContain('Read the **[guide](https://example.com/guide)**\n');
  await photograph(page, 'document-link');
  await page.getByRole('button', { name: 'Remove link' }).click();

  await editorOf(page).getByText('/old').click();
  await page.getByRole('button', { name: 'Edit link' }).click();
  await page.getByLabel('Address').fill('/new');
  await press(page, 'Enter');
  await expect(editorOf(page).getByRole('link')).toHaveAttribute('href', '/new');
  await expectMarkdown(admin, id).toBe(
    'Some words first.\n\nRead the **guide**\n\nOr [this][label].\n\n[label]: /new\n',
  );
});

test('code is coloured only by the language that it names', async ({ admin }) => {
  const { page } = admin;
  const id = await start('```\nselect 1\n```\n', admin);
  await expect(editorOf(page).locator('[data-token]')).toHaveCount(0);
  await page.getByLabel('Language').pressSequentially('sql');
  await expect(editorOf(page).locator('[data-token="keyword"]')).toHaveText('select');
  await expectMarkdown(admin, id).toBe('```sql\nselect 1\n```\n');
});

test('far down a long document, code is coloured and its language can be changed', async ({ admin }) => {
  const { page } = admin;
  const prose = `${'Some words. '.repeat(30)}end\n\n`.repeat(100);
  const id = await start(`${prose}\`\`\`sql\nselect 1\n\`\`\`\n`, admin);
  await page.getByLabel('Language').scrollIntoViewIfNeeded();
  await expect(editorOf(page).locator('[data-token="keyword"]')).toHaveText('select');
  const language = page.getByRole('textbox', { name: 'Language' });
  await expect(language).toHaveValue('sql');
  await language.fill('pgsql');
  await expectMarkdown(admin, id).toBe(`${prose}\`\`\`pgsql\nselect 1\n\`\`\`\n`);
});

test('Markdown and HTML paste as rich text, and cutting and pasting loses nothing', async ({ admin }) => {
  const { page } = admin;
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  const id = await start('', admin);
  await paste(page, { 'text/plain': EVERYTHING });
  await expectMarkdown(admin, id).toContain('with two paragraphs');
  const pasted = (await admin.api.documents.get({ id })).markdown;
  expect(canonical(parse(pasted))).toBe(canonical(parse(EVERYTHING)));

  await press(page, 'ControlOrMeta+a', 'ControlOrMeta+x');
  await expectMarkdown(admin, id).toBe('');
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('# Setext title');
  await press(page, 'ControlOrMeta+v');
  await expectMarkdown(admin, id).toBe(pasted);

  await press(page, 'ControlOrMeta+a', 'Backspace');
  const html =
    '<h2 style="color: red">Title</h2><ol start="-3"><li><b>item</b></li></ol><iframe></iframe><p data-aether="heading" data-attrs=\'{"level":9}\'>text</p>';
  await paste(page, { 'text/plain': 'Title item text', 'text/html': html });
  await expectMarkdown(admin, id).toBe('## Title\n\n1. **item**\n\ntext\n');
});

test('the slash menu adds an image and a footnote, and Backspace takes back a shortcut', async ({
  admin,
}) => {
  const { page } = admin;
  const id = await start('Chart:\n\n[end]: /end\n', admin);
  await editorOf(page).focus();
  await press(page, 'ControlOrMeta+End');
  await write(page, ' /image by\n');
  await page.getByLabel('Address').fill('https://example.com/p95.png');
  await page.getByLabel('Description').fill('p95');
  await press(page, 'Enter');
  await expect(editorOf(page)).toBeFocused();
  await write(page, ' /foot\n# ');
  await press(page, 'Backspace');
  await write(page, 'of requests');
  await expectMarkdown(admin, id).toBe(
    'Chart: ![p95](https://example.com/p95.png) [^1]\n\n[end]: /end\n\n[^1]: \\# of requests\n',
  );
});
