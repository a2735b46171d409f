import type { Page } from '@playwright/test';
import { clickAfter, editorOf, expectMarkdown, paste, press, settle, start, write } from './documents.ts';
import { expect, photograph, test } from './fixtures.ts';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const FIGURES = `Energy is $E = mc^2$ here, at $5 to $9.

$$
\\int_0^1 x\\,dx
$$

\`\`\`mermaid
flowchart LR
  Ask --> Build
\`\`\`

\`\`\`diff
--- a/cache.ts
+++ b/cache.ts
@@ -4,2 +4,2 @@
 const size = 1;
-const ttl = 60;
+const ttl = 300;
\`\`\`

End
`;

async function choose(page: Page, words: string) {
  await write(page, `/${words}`);
  await expect(page.getByRole('listbox', { name: 'Insert' })).toBeVisible();
  await press(page, 'Enter');
}

test('math, diagrams and diffs are drawn, edited in place, and say what is wrong', async ({ admin }) => {
  const { page } = admin;
  const editor = editorOf(page);
  const id = await start(FIGURES, admin);
  await expect(editor.locator('.katex')).toHaveCount(2);
  await expect(editor.getByRole('img', { name: 'Diagram' })).toHaveJSProperty('complete', true);
  await expect(editor.locator('ins mark')).toHaveText('300');
  await photograph(page, 'document-figures');

  await editor.locator('p .katex').click();
  await settle(page);
  await write(page, '+1');
  await editor.locator('ins').click();
  await settle(page);
  await write(page, '\n+one too many');
  await expect(editor.locator('ins')).toHaveCount(0);
  await editor.getByRole('img', { name: 'Diagram' }).click();
  await settle(page);
  await write(page, ' -->');
  await expect(editor.locator('output')).toContainText(/line/i);
  await photograph(page, 'document-figure-error');
  await write(page, ' Ship');
  await expect(editor.getByRole('img', { name: 'Diagram' })).toBeVisible();

  await clickAfter(page, 'End');
  await write(page, ' $a_i$ or $5-$9\n$$ \\frac{1');
  await expect(editor.locator('output')).toContainText("expected '}'");
  await write(page, '}2');
  await expect(editor.locator('.katex')).toHaveCount(4);
  const edited = FIGURES.replace('mc^2', 'mc^2+1')
    .replace('Build', 'Build --> Ship')
    .replace('300;', '300;\n+one too many');
  await expectMarkdown(admin, id).toBe(
    edited.replace('End', () => 'End $a_i$ or $5-$9\n\n$$\n\\frac{1}2\n$$'),
  );
});

test('callouts and tabs are made and changed, and a search opens the tab that holds its words', async ({
  admin,
}) => {
  const { page } = admin;
  const id = await start('', admin);
  await write(page, '> [!tip] Warm it\n\n');
  await page.getByLabel('Kind of callout').selectOption('warning');
  await editorOf(page).locator('> p').click();
  await choose(page, 'tabs');
  await write(page, 'First');
  await page.getByRole('button', { name: 'Add tab' }).click();
  await write(page, 'Hidden zebra');
  await page.getByRole('button', { name: 'Rename tab' }).click();
  await page.getByRole('dialog').getByLabel('Name').fill('A "B"');
  await press(page, 'Enter');
  await page.getByRole('tab', { name: 'Tab 2' }).click();
  await page.getByRole('button', { name: 'Delete tab' }).click();
  await expectMarkdown(admin, id).toBe(
    '> [!WARNING]\n> Warm it\n\n<Tabs>\n<Tab label="Tab 1">\n\nFirst\n\n</Tab>\n<Tab label="A &#x22;B&#x22;">\n\nHidden zebra\n\n</Tab>\n</Tabs>\n',
  );

  await photograph(page, 'document-tabs');
  await expect.poll(async () => (await admin.api.resources.search({ text: 'zebra' })).items).toHaveLength(1);
  await page.goto('/library');
  await expect(page.getByRole('link', { name: 'Plan' }).first()).toBeVisible();
  await press(page, 'Control+k');
  await write(page, 'zebra');
  await page.getByRole('option', { name: /Hidden zebra/ }).click();
  await expect(editorOf(page).locator('mark')).toHaveText('zebra');
  await expect(editorOf(page).locator('mark')).toBeInViewport();
  await expect(editorOf(page).getByText('First')).toBeHidden();
});

test('an image is pasted or uploaded, and merged cells are pasted flat under real headers', async ({
  admin,
}) => {
  const { page } = admin;
  const editor = editorOf(page);
  const id = await start('See ![Far](https://example.com/far.png)\n\nHere\n', admin);
  await clickAfter(page, 'Here');
  await editor.evaluate((element, base64) => {
    const clipboardData = new DataTransfer();
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    clipboardData.items.add(new File([bytes], 'my-chart.png', { type: 'image/png' }));
    element.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  }, PNG);
  await expect(editor.getByRole('img', { name: 'my chart' })).toHaveJSProperty('naturalWidth', 1);
  await write(page, '\n');
  const chooser = page.waitForEvent('filechooser');
  await choose(page, 'upload');
  await (await chooser).setFiles({
    name: 'dot.png',
    mimeType: 'image/png',
    buffer: Buffer.from(PNG, 'base64'),
  });
  await expect(editor.locator('img[src]')).toHaveCount(2);

  await write(page, '\n');
  const rows = '<tr><td colspan=2>a<td>b<tr><td rowspan=2>c<td>d<td><ul><li>e<li>f</ul><tr><td>g<td>h';
  await paste(page, { 'text/html': `<table>${rows}</table>`, 'text/plain': 'a b' });
  await expectMarkdown(admin, id).toContain(
    '| a |  | b |\n| --- | --- | --- |\n| c | d | e<br>f |\n|  | g | h |',
  );
  await expect(editor.locator('th')).toHaveText(['a', '', 'b']);
  await editor.getByRole('cell', { name: 'd', exact: true }).click();
  await page.getByRole('button', { name: 'Row actions' }).click();
  await page.getByRole('menuitem', { name: /Move.* up/ }).click();
  await expect(editor.locator('th')).toHaveText(['c', 'd', 'ef']);
  await expectMarkdown(admin, id).toMatch(
    /Here\n\n!\[my chart\]\(attachment:\w+\.png\)\n\n!\[dot\]\(attachment:/,
  );

  const { items: stored } = await admin.api.attachments.list({ id });
  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: 'Stored images' }).click();
  const images = page.getByRole('dialog', { name: 'Stored images' }).getByRole('listitem');
  await expect(images).toHaveCount(stored.length);
  await photograph(page, 'stored-images');
  await page.getByRole('button', { name: 'Delete Image 1' }).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(images).toHaveCount(stored.length - 1);
  expect((await admin.api.attachments.list({ id })).items).toEqual(stored.slice(1));
});

test('a block moves by its handle or by keys, and one undo takes it back', async ({ admin }) => {
  const { page } = admin;
  const editor = editorOf(page);
  const id = await start('__One__\n\nTwo\n\n* a\n* b\n\nLast\n', admin);
  await editor.getByText('One').hover();
  await page.getByRole('button', { name: 'Block actions' }).hover();
  await page.mouse.down();
  const last = await editor.getByText('Last').boundingBox();
  await page.mouse.move(last.x, last.y, { steps: 4 });
  await page.mouse.up();
  await expectMarkdown(admin, id).toBe('Two\n\n* a\n* b\n\n__One__\n\nLast\n');
  await press(page, 'Control+z');
  await expectMarkdown(admin, id).toBe('__One__\n\nTwo\n\n* a\n* b\n\nLast\n');

  await clickAfter(page, 'b');
  await press(page, 'Control+Shift+ArrowUp');
  await write(page, '!');
  await editor.getByText('Two').hover();
  await page.getByRole('button', { name: 'Block actions' }).click();
  await page.getByRole('menuitem', { name: 'Heading 2' }).click();
  await expectMarkdown(admin, id).toBe('__One__\n\n## Two\n\n* b!\n* a\n\nLast\n');
});

test('a paste keeps what is struck out or raised, and the images of another document', async ({ admin }) => {
  const { page } = admin;
  const editor = editorOf(page);
  const first = await start('', admin);
  const { name } = await admin.api.attachments.upload({ id: first }, { body: Buffer.from(PNG, 'base64') });
  const struck = '<span style="text-decoration:line-through">Ship</span>';
  const numbers = '10<sup>6</sup> t CO<span style="vertical-align:sub">2</span> on the 4<sup>th</sup>';
  await paste(page, {
    'text/html': `<p>${struck} ${numbers}</p><p><img alt=Dot src=attachment:${name}></p>`,
  });
  const markdown = `~~Ship~~ 10⁶ t CO₂ on the 4th\n\n![Dot](attachment:${name})\n`;
  await expectMarkdown(admin, first).toBe(markdown);

  await press(page, 'Control+a', 'Control+c');
  const second = await start('', admin);
  await editor.click();
  await press(page, 'Control+v');
  await expect(editor.getByRole('img', { name: 'Dot' })).toHaveJSProperty('naturalWidth', 1);
  await expectMarkdown(admin, second).toBe(markdown);

  // One pixel is too little to take hold of.
  await editor
    .getByRole('img', { name: 'Dot' })
    .evaluate((image) => image.animate({ scale: 20 }, { fill: 'both' }));
  await editor.getByRole('img', { name: 'Dot' }).hover();
  await page.mouse.down();
  const words = await editor.locator('p').first().boundingBox();
  await page.mouse.move(words.x + words.width - 10, words.y + 10, { steps: 8 });
  await page.mouse.up();
  await expectMarkdown(admin, second).toBe(markdown.replace('\n\n', ''));
});

test.describe('on a touch screen', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 412, height: 839 } });

  test('an item is nested, an edit undone and a block dragged to the top without keys', async ({ admin }) => {
    const { page } = admin;
    const header = '---\nstatus: draft\n---\n\n';
    const id = await start(`${header}- one\n- two\n\nLast\n`, admin);
    const pick = async (menu: string, item: RegExp) => {
      await page.getByRole('button', { name: menu }).tap();
      await page.getByRole('menuitem', { name: item }).tap();
    };
    await editorOf(page).getByText('two').tap();
    await pick('Block actions', /^Nest/);
    await expectMarkdown(admin, id).toBe(`${header}- one\n  - two\n\nLast\n`);
    await pick('Undo or redo', /Undo/);
    await expectMarkdown(admin, id).toBe(`${header}- one\n- two\n\nLast\n`);

    await editorOf(page).getByText('Last').hover();
    await page.getByRole('button', { name: 'Block actions' }).hover();
    await page.mouse.down();
    await page.mouse.move(100, 50, { steps: 4 });
    await page.mouse.up();
    await expectMarkdown(admin, id).toBe(`${header}Last\n\n- one\n- two\n`);
  });
});

test('history shows what changed, and brings back a block or a whole version', async ({ admin }) => {
  const { page } = admin;
  const source = '# Goals\n\nWarm the __cache__\n\nDrop me\n';
  const id = await start(source, admin);
  await clickAfter(page, 'Warm the');
  await write(page, ' daily');
  await editorOf(page).getByText('Drop me').hover();
  await page.getByRole('button', { name: 'Block actions' }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByRole('button', { name: 'History' }).click();
  const history = page.getByRole('complementary', { name: 'History' });
  await expect(history.locator('ins mark')).toContainText('daily');
  await photograph(page, 'document-history');
  await history.getByRole('button', { name: 'Bring back' }).click();
  await expect(editorOf(page).getByText('Drop me')).toBeVisible();
  await history.getByRole('button', { name: /Created by/ }).click();
  await history.getByRole('button', { name: 'Restore this version' }).click();
  await expectMarkdown(admin, id).toBe(source);
});

test('typing goes on in a block whose kind a peer changed before seeing it', async ({ admin, member }) => {
  let held: (() => void)[] | undefined;
  await member.page.routeWebSocket(/\/rooms\//, (socket) => {
    const server = socket.connectToServer();
    socket.onMessage((frame) => (held ? held.push(() => server.send(frame)) : server.send(frame)));
    server.onMessage((frame) => (held ? held.push(() => socket.send(frame)) : socket.send(frame)));
  });
  const id = await start('Warm the cache\n', admin, member);
  for (const { page } of [admin, member]) await clickAfter(page, 'Warm the');
  await expect(admin.page.locator('[data-kind="peer-caret"]')).toHaveCount(1);
  held = [];
  await press(member.page, 'Control+Alt+2');
  await write(admin.page, ' every');
  await expectMarkdown(admin, id).toBe('Warm the cache every\n');
  for (const deliver of held.splice(0)) deliver();
  held = undefined;
  await expect(editorOf(admin.page).locator('h2')).toContainText('every');
  await write(admin.page, ' day');
  await expectMarkdown(admin, id).toBe('## Warm the cache every day\n');
});

test('a long document opens at a found passage, and is drawn to its end', async ({ admin }) => {
  const part = (number: number) =>
    `${'Some words. '.repeat(12)}\n\n| Part ${number} |\n|-|\n| cell ${number}x |\n\n`;
  const markdown = Array.from({ length: 250 }, (_, number) => part(number)).join('');
  const { id } = await admin.api.documents.create({ markdown });
  const editor = editorOf(admin.page);
  await admin.page.goto(`/documents/${id}?find=cell+200x`);
  await expect(editor.locator('table')).toHaveCount(250);
  await expect(editor.locator('mark').last()).toHaveText('200x');
  await expect(editor.locator('mark').last()).toBeInViewport();
  await expect(editor.locator('th', { hasText: 'Part 200' })).toBeVisible();
  await expectMarkdown(admin, id).toBe(markdown);
});
