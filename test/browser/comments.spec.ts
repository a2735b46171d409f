import type { Page } from '@playwright/test';
import { share } from '../support/people.ts';
import { editorOf, expectMarkdown, openDocument, press, settle, start } from './documents.ts';
import { expect, photograph, test } from './fixtures.ts';

const PLAN = 'Warm the cache\n\nThen ship it to a tenth of the traffic, and watch the error rate.\n';

const threadsOf = (page: Page) => page.getByRole('article', { name: 'Thread', exact: true });

function expectHighlights(page: Page) {
  return expect.poll(() => page.evaluate(() => [...(CSS.highlights.get('comment') ?? [])].map(String)));
}

/** Selects some words, or with `caret` puts the caret before them. Returns where they are on the screen. */
async function select(page: Page, words: string, caret = false) {
  const point = await editorOf(page).evaluate(
    (editor, [words, caret]) => {
      const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
      while (walker.nextNode() && !walker.currentNode.textContent.includes(words));
      const node = walker.currentNode;
      const at = node.textContent.indexOf(words);
      editor.focus();
      getSelection().setBaseAndExtent(node, at, node, caret ? at : at + words.length);
      const { x, y } = getSelection().getRangeAt(0).getBoundingClientRect();
      return { x: x + 8, y: y + 8 };
    },
    [words, caret],
  );
  await settle(page);
  return point;
}

test('a commenter starts a thread, which follows its passage until an editor accepts it', async ({
  admin,
  member,
}) => {
  const id = await start(PLAN, admin);
  await share(admin, id, member, ['view', 'comment']);
  await admin.api.comments.add({
    id,
    quote: 'a tenth of the traffic',
    body: 'Is a tenth enough to see a 0.1% change?',
  });
  await openDocument(member, id);
  const { page } = member;

  await select(page, 'cache');
  await page.getByRole('toolbar').getByRole('button', { name: 'Comment' }).click();
  const box = page.getByRole('textbox', { name: 'Add a comment' });
  await box.pressSequentially('Which one, @fir');
  await expect(page.getByRole('option', { name: /First Admin/ })).toBeVisible();
  await page.screenshot({ path: 'test-results/screens/comments-mention.png' });
  await box.press('Enter');

  await page.route('**/threads', (route) => route.abort(), { times: 1 });
  await box.press('Enter');
  await expect(page.getByRole('alert')).toBeVisible();
  await page.reload();
  await expect(box).toHaveValue('Which one, @First Admin ');
  await box.press('Enter');
  await expect(threadsOf(page)).toHaveText([/^cache.*Which one, @First Admin/, /^a tenth/]);
  await expect(page.getByRole('button', { name: 'Accept', exact: true })).toHaveCount(0);
  await expectMarkdown(admin, id).toBe(PLAN);

  await select(admin.page, 'the cache', true);
  await press(admin.page, 'Enter');
  await expectMarkdown(admin, id).toContain('\n\nthe cache');
  for (const each of [admin.page, page])
    await expectHighlights(each).toEqual(['cache', 'a tenth of the traffic']);
  await select(admin.page, 'a tenth of the traffic');
  await admin.page.waitForTimeout(500); // Edits that are closer than this are undone together.
  await press(admin.page, 'Backspace');
  await expect(threadsOf(page).last()).toHaveText(/^a tenth of the traffic.*Its text was changed/);
  await photograph(page, 'comments-orphaned');
  await press(admin.page, 'ControlOrMeta+z');
  await expectHighlights(page).toEqual(['cache', 'a tenth of the traffic']);

  const { x, y } = await select(admin.page, 'a tenth', true);
  await admin.page.mouse.click(x, y);
  await admin.page.screenshot({ path: 'test-results/screens/comments-preview.png' });
  await admin.page.getByRole('button', { name: 'Open thread' }).click();
  await expect(threadsOf(admin.page).last().getByRole('textbox', { name: 'Reply' })).toBeVisible();

  await admin.page.goto('/inbox');
  await admin.page.getByRole('link', { name: /Second Member mentioned you in Plan/ }).click();
  await threadsOf(admin.page).first().getByRole('textbox', { name: 'Reply' }).fill('The page cache.');
  await admin.page.keyboard.press('Enter');
  await expect(threadsOf(page).first()).toContainText('The page cache.');
  await photograph(admin.page, 'comments');
  await admin.page.getByRole('button', { name: 'Accept', exact: true }).click();
  await expect(threadsOf(page).first()).toContainText('Accepted by First Admin');
  await expectHighlights(admin.page).toEqual(['a tenth of the traffic']);
});

test('choosing a thread shows a passage that a tab or a drawn figure hides', async ({ admin }) => {
  const { page } = admin;
  const tabs = '<Tabs>\n<Tab label="A">\n\napt\n\n</Tab>\n<Tab label="B">\n\nbrew\n\n</Tab>\n</Tabs>';
  const id = await start(`Intro\n\n${tabs}\n\n\`\`\`diff\n-ttl = 30\n+ttl = 300\n\`\`\`\n`, admin);
  for (const quote of ['brew', '300']) await admin.api.comments.add({ id, quote, body: 'Why?' });
  await page.getByRole('button', { name: /Comments/ }).click();
  await threadsOf(page).filter({ hasText: 'brew' }).click();
  await expect(editorOf(page).getByText('brew')).toBeVisible();
  const source = editorOf(page).locator('[data-thread] pre');
  await expect(source).toHaveCSS('opacity', '0');
  await page.screenshot({ path: 'test-results/screens/comments-figure.png' });
  await threadsOf(page).filter({ hasText: '300' }).click();
  await expect(source).toHaveCSS('opacity', '1');
});

test('a thread on a cell is started from the keyboard, edited and deleted', async ({ admin }) => {
  const { page } = admin;
  const cells = [{ source: 'select 1 as orders' }, { source: 'select 2 as refunds' }];
  const { id } = await admin.api.notebooks.create({ name: 'Sales', cells });
  await page.goto(`/notebooks/${id}`);
  await page.getByRole('region', { name: 'Cell 2' }).focus();
  await page.keyboard.press('Control+Alt+m');
  await page.getByRole('textbox', { name: 'Add a comment' }).fill('Gross?');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Comment actions' }).click();
  await page.getByRole('menuitem', { name: 'Edit' }).click();
  await page.getByRole('textbox', { name: 'Edit comment' }).fill('Net of fees?');
  await page.keyboard.press('Enter');
  await expect(threadsOf(page)).toHaveText(/select 2 as refunds.*\(edited\)Net of fees\?/);
  await expect(page.getByRole('region', { name: 'Cell 2' }).getByLabel('Open threads (1)')).toBeVisible();
  await page.getByRole('region', { name: 'Cell 1' }).hover();
  await photograph(page, 'comments-notebook');
  await page.getByRole('button', { name: 'Comment actions' }).click();
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await expect(page.getByText('No open threads')).toBeVisible();
});

test('the chat counts what is unread, hides private names, and misses nothing across a restart', async ({
  server,
  admin,
  member,
}) => {
  const id = await start(PLAN, admin, member);
  await admin.api.notebooks.create({ name: 'Error rates' });
  await admin.page.getByRole('button', { name: 'Chat', exact: true }).click();
  const box = admin.page.getByRole('textbox', { name: 'Message', exact: true });
  await box.pressSequentially('See #err');
  await admin.page.getByRole('option', { name: /Error rates/ }).click();
  await box.press('Enter');
  await expect(admin.page.getByRole('log').getByRole('link', { name: 'Error rates' })).toBeVisible();

  await member.page.getByRole('button', { name: 'Chat (1)' }).click();
  const messages = member.page.getByRole('log').getByRole('article');
  await expect(messages).toHaveText([/See private$/]);
  await expect(member.page.getByRole('button', { name: 'Chat', exact: true })).toBeVisible();

  await server.kill();
  for (const text of ['Are you there?', 'It is ready, at https://example.com/plan.']) {
    await box.fill(text);
    await box.press('Enter');
  }
  await expect(admin.page.getByText('Not sent')).toBeVisible();
  await admin.page.screenshot({ path: 'test-results/screens/chat-unsent.png' });
  await server.start();
  await expect(messages).toHaveText([/See private$/, 'Are you there?', /^It is ready/], { timeout: 20_000 });
  await member.api.chat.send({ id, body: `Thanks, @${admin.email}. Reading it now.` });
  await expect(admin.page.getByRole('log').getByRole('article')).toHaveCount(4);
  await photograph(admin.page, 'chat');
});
