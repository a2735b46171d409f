import type { Page } from '@playwright/test';
import { heldReply, PROVIDERS, type ScriptedModel, startModel } from '../support/model.ts';
import { test as base, expect, photograph } from './fixtures.ts';
import { cellOf, dropFile, gridRow, openNotebook, sourcesOf } from './notebooks.ts';

const test = base.extend<{ model: ScriptedModel }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  model: async ({}, use) => {
    const model = await startModel();
    await use(model);
    await model.stop();
  },
});

const SQL =
  "select region, sum(amount) as total\nfrom (values ('North', 30), ('South', 12)) t(region, amount)\ngroup by 1 order by 1";
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const composerOf = (page: Page) => page.getByRole('textbox', { name: 'Message to the assistant' });
const panelOf = (page: Page) => page.getByRole('complementary', { name: 'Assistant' });
const button = (within, name: string) => within.getByRole('button', { name, exact: true });

async function say(page: Page, text: string) {
  await composerOf(page).fill(text);
  await composerOf(page).press('Enter');
  await expect(composerOf(page)).toHaveValue('');
}

for (const provider of PROVIDERS) {
  test(`a question becomes a cell and a chart, with approval and undo (${provider})`, async ({
    admin,
    model,
  }) => {
    const { page } = admin;
    await model.addTo(admin, provider, { inputPrice: 300, outputPrice: 1500 });
    const notebook_id = await openNotebook(admin, [{ kind: 'markdown', source: 'Sales in the north' }]);
    const cell = { notebook_id, cell_id: 'totals' };
    const image = `${model.baseUrl}/pixel.png`;
    const answer = heldReply('**North** leads');
    model.script(
      { reasoning: 'Totals by region will do.', calls: [['execute_sql', { sql: SQL }]] },
      { calls: [['create_cell', { notebook_id, source: SQL, name: 'totals' }]] },
      {
        calls: [
          [
            'set_chart',
            { ...cell, chart: { type: 'bar', x: 'region', y: [{ column: 'total', fn: 'sum' }] } },
          ],
        ],
      },
      answer.reply,
    );
    const fetched: string[] = [];
    page.on('request', (request) => fetched.push(request.url()));

    await page.getByText('Sales in the north').selectText();
    await button(page, 'Assistant').click();
    await say(page, 'Which region sells most?');
    const panel = panelOf(page);
    await expect(panel.getByText('North leads')).toBeVisible();
    answer.finish(`, with 30. ![Proof](${image}) <img src="${image}">`);
    await expect(panel.getByRole('link', { name: 'Proof' })).toBeVisible();
    await expect(cellOf(page, 2).getByRole('img', { name: 'bar chart' })).toBeVisible();
    expect(model.requests[0].said[0]).toMatch(/notebook "Sales".*Selected text:\nSales in the north/s);
    await panel.getByRole('button', { name: /^Run a query/ }).click();
    await expect(panel.getByRole('row')).toHaveText(['regiontotal', 'North30', 'South12']);
    await photograph(page, `assistant-${provider}`);

    await button(panel.getByRole('group', { name: 'Draw a chart' }), 'Undo').click();
    await expect(gridRow(cellOf(page, 2), 1)).toHaveText(['North', '30']);

    const deleting = { calls: [['delete_cell', cell]] };
    model.script(deleting, deleting, { text: 'It is gone.' });
    await say(page, 'Remove it');
    await panel.getByLabel('Reason for refusing').fill('Are you sure?');
    await photograph(page, 'assistant-approval');
    await button(panel, 'Refuse').click();
    await expect(panel.getByText('Not approved')).toBeVisible();
    await button(panel, 'Approve').click();
    await expect(panel.getByText('It is gone.')).toBeVisible();
    expect(model.requests.at(-1).results.slice(-2)).toEqual([
      expect.stringContaining('Are you sure?'),
      'Deleted.',
    ]);
    expect(await sourcesOf(admin, notebook_id)).toEqual(['Sales in the north']);
    expect(fetched).not.toContain(image);
  });
}

test('a failed cell offers Fix only with a model, and the panel outlasts its page', async ({
  admin,
  model,
}) => {
  const { page, api } = admin;
  const notebook_id = await openNotebook(admin, [{ name: 'answer', source: 'selec 42' }]);
  await api.notebooks.run({ id: notebook_id });
  await expect(cellOf(page, 1).getByRole('alert')).toBeVisible();
  await expect(
    button(page, 'Fix')
      .or(button(page, 'Assistant'))
      .or(page.getByRole('link', { name: 'Chats' })),
  ).toHaveCount(0);

  await model.addTo(admin, 'openai');
  model.script(
    { calls: [['update_cell', { notebook_id, cell_id: 'answer', source: 'select 42' }]] },
    { text: 'A letter was missing.\n\n```sql\nselect 42\n```' },
  );
  await page.reload();
  await button(page, 'Fix').click();
  await expect(gridRow(cellOf(page, 1), 1)).toHaveText(['42']);
  expect(model.requests[0].said[0]).toMatch(/selec 42\nIt failed: .*syntax error/);

  const panel = panelOf(page);
  await page.getByRole('link', { name: 'Inbox' }).click();
  await panel.getByRole('link', { name: 'Changed the cell answer in Sales' }).click();
  await expect(cellOf(page, 1)).toBeFocused();
  await photograph(page, 'assistant-fix');
  await button(panel, 'New chat').click();
  await panel.getByRole('button', { name: /^Switch chat/ }).click();
  await expect(page.getByRole('menu')).toContainText('This notebook');
  await page.getByRole('menuitemradio', { name: 'Fix the error in this cell.' }).click();
  await expect(panel.getByText('A letter was missing.')).toBeVisible();
});

test('a draft and its files survive a reload and a lost answer, and a turn is questioned, steered and stopped', async ({
  admin,
  model,
}) => {
  const { page } = admin;
  await model.addTo(admin, 'anthropic', { efforts: ['low', 'high'] });
  const held = heldReply('Comparing');
  model.script(
    { status: 429 },
    { calls: [['spawn_subagents', { tasks: [{ title: 'Find the years', task: 'List them' }] }]] },
    { text: 'There are two.' },
    { calls: [['ask_question', { question: 'Which year?', options: ['2025', '2026'] }]] },
    held.reply,
    { text: 'Half a', end: 'length' },
  );
  await admin.api.assistants.create({ name: 'Auditor', prompt: 'Doubt every total.' });
  await page.goto('/chats');
  await button(page, 'Chat settings').click();
  await page.getByLabel('Assistant', { exact: true }).selectOption('Auditor');
  await page.getByLabel('Reasoning effort').selectOption('high');
  await photograph(page, 'chats-settings');
  await page.keyboard.press('Escape');
  await composerOf(page).fill('Compare these');
  await dropFile(composerOf(page), 'targets.csv', 'region,target\nNorth,25');
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    button(page, 'Attach images or text files').click(),
  ]);
  await chooser.setFiles({ name: 'plot.png', mimeType: 'image/png', buffer: Buffer.from(PIXEL, 'base64') });
  await expect(page.getByText('Image 1')).toBeVisible();
  await page.route('**/messages', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, 'Send').click();
  await expect(page.getByRole('alert')).toContainText('Your message is kept');
  await page.reload();
  await expect(page.getByRole('list', { name: 'Sent with the message' })).toContainText('targets.csv');
  await button(page, 'Send').click();

  const transcript = page.getByRole('region', { name: 'Transcript' });
  await button(transcript, 'Find the years').click();
  await expect(transcript.getByText('There are two.')).toBeVisible();
  await expect(transcript.getByText('Compare these')).toHaveCount(1);
  await expect(transcript).toContainText('Tried again · anthropic answered 429');
  await page.getByRole('button', { name: /^Usage/ }).click();
  await expect(page.getByRole('dialog', { name: 'Usage' })).toContainText('Tool descriptions');
  await photograph(page, 'chat-question');
  await page.keyboard.press('Escape');
  expect(JSON.stringify(model.requests[0].body)).toMatch(
    /^(?=.*Doubt every total)(?=.*"high")(?=.*North,25)(?=.*"image")/,
  );
  await button(transcript, '2026').click();
  await expect(transcript.getByText('Comparing')).toBeVisible();
  await say(page, 'Only the north');
  await expect(transcript.getByText('Read at the next step')).toBeVisible();
  await button(page, 'Stop').click();
  await button(transcript, 'Go on').click();
  await expect(transcript).toContainText('limit on tokens');
  await photograph(page, 'chat-endings');
  await page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Chats' }).click();
  await expect(page.getByRole('table', { name: 'Chats' }).getByRole('link')).toHaveText(['Compare these']);
  await photograph(page, 'chats');
});

test('a reader follows a chat live through a broken connection, without controls, until it is revoked', async ({
  admin,
  member,
  model,
}) => {
  await model.addTo(admin, 'openai');
  const { id: notebookId } = await admin.api.notebooks.create({ name: 'Sales', cells: [] });
  await admin.api.sharing.update({ id: notebookId, changes: [{ subjectId: member.id, actions: ['view'] }] });
  const { id } = await admin.api.chats.create({ notebookId });
  const held = heldReply('First half, ', {
    calls: [['ask_question', { question: 'Which year?', options: ['2026'] }]],
  });
  model.script(held.reply);
  await admin.api.chats.send({ id, text: 'Tell me' });
  await admin.page.goto(`/chats/${id}`);
  await button(admin.page, 'Share').click();
  await expect(admin.page.getByRole('dialog')).toContainText('the rows that its tools returned');
  const withNotebook = admin.page.getByRole('switch', { name: 'Share with whoever can view its notebook' });
  await withNotebook.click();
  await expect(admin.page.getByRole('dialog')).toContainText('Can view what it is about');
  await expect(admin.page.getByRole('dialog')).not.toContainText('terminal');
  await photograph(admin.page, 'chat-sharing');

  const { page } = member;
  const sockets = [];
  await page.routeWebSocket(/socket\/chats/, (socket) => sockets.push(socket, socket.connectToServer()));
  await page.goto('/chats?view=shared');
  await page.getByRole('link', { name: 'Tell me' }).click();
  await expect(page.getByText('First half,')).toBeVisible();
  await sockets[0].close({ code: 3000 });
  held.finish('second half.');
  await expect(page.getByText('Waiting for the chat’s owner')).toBeVisible();
  await expect(page.getByText('First half,')).toHaveText('First half, second half.');
  await expect(composerOf(page).or(button(page, '2026')).or(button(page, 'Stop'))).toHaveCount(0);

  await withNotebook.click();
  await expect(page.getByRole('button', { name: /access/i })).toBeVisible();
  await expect(page.getByText('First half,')).toHaveCount(0);
});

test('a pasted photograph is scaled down, auto-approve is switched on, and the chat is renamed and deleted', async ({
  admin,
  model,
}) => {
  const { page, api } = admin;
  await model.addTo(admin, 'anthropic');
  const { id: notebook_id } = await api.notebooks.create({ name: 'Sales', cells: [{ name: 'old' }] });
  model.script({ calls: [['delete_cell', { notebook_id, cell_id: 'old' }]] }, { text: 'It is gone.' });
  await page.goto('/chats');
  await composerOf(page).evaluate(async (field) => {
    const canvas = new OffscreenCanvas(9000, 900);
    canvas.getContext('2d').fillRect(0, 0, 4000, 900);
    const clipboardData = new DataTransfer();
    clipboardData.items.add(new File([await canvas.convertToBlob()], 'wide.png', { type: 'image/png' }));
    clipboardData.items.add(new File(['select 1'], 'query.sql'));
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
  });
  await expect(page.getByRole('list', { name: 'Sent with the message' })).toHaveText('Image 1query.sql');
  expect((await api.chats.list({})).items).toEqual([]);
  await say(page, 'Tidy up');
  await expect(page.getByRole('img', { name: 'Attachment 1' })).toHaveJSProperty('naturalWidth', 2000);

  await expect(button(page, 'Approve')).toBeVisible();
  await button(page, 'Chat settings').click();
  await page.getByRole('switch', { name: 'Auto-approve' }).click();
  await expect(page.getByText('It is gone.')).toBeVisible();
  await photograph(page, 'chat-auto-approve');

  await page.goto('/chats');
  await button(page, 'Actions for Tidy up').click();
  await page.getByRole('menuitem', { name: 'Rename…' }).click();
  await page.getByRole('dialog').getByRole('textbox').fill('Spring cleaning');
  await button(page, 'Rename').click();
  await button(page, 'Actions for Spring cleaning').click();
  await page.getByRole('menuitem', { name: 'Move to trash' }).click();
  await expect(page.getByText('No chats yet')).toBeVisible();
  await button(page, 'Undo').click();
  await expect(page.getByRole('link', { name: 'Spring cleaning' })).toBeVisible();
});
