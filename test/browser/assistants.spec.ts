import { HEADERS, startMcpServer } from '../assistant/outside.ts';
import { startModel } from '../support/model.ts';
import { expect, photograph, test } from './fixtures.ts';
import { chooseFromRow, inspect, rowOf } from './shell-screens.ts';

test('an admin adds a model and tests it, then sees what was used', async ({ admin }) => {
  const { page, api } = admin;
  const model = await startModel();
  await page.goto('/settings/models');
  await page.getByRole('button', { name: 'Add model' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('radio', { name: 'Ollama' }).click();
  await expect(dialog.getByLabel('Address')).toHaveValue('http://localhost:11434/v1');
  await dialog.getByLabel('Address').fill(model.baseUrl);
  await dialog.getByLabel('Model', { exact: true }).fill('scripted');
  await dialog.getByLabel('Input, $ per million').fill('3');
  model.script({ status: 401, text: 'Wrong key' }, { calls: [['ready', {}]] });
  await dialog.getByRole('button', { name: 'Test' }).click();
  await expect(dialog.getByRole('alert')).toContainText(/answered 401: Wrong key.*check the model's key/);
  await dialog.getByLabel('API key').fill('right-key');
  await dialog.getByRole('button', { name: 'Test' }).click();
  await expect(dialog.getByText('It answered and called a tool')).toBeInViewport();
  await inspect(page, 'models-dialog');
  await dialog.getByRole('button', { name: 'Add model' }).click();
  await expect(rowOf(page, 'scripted')).toContainText('Default');

  await model.addTo(admin, 'anthropic', { name: 'Large', model: 'large', inputPrice: 6 });
  model.always({ text: 'Hello', usage: { input: 100_000, output: 500 } });
  for (const modelId of ['scripted', 'Large']) {
    const { id } = await api.chats.create({ modelId });
    await api.chats.send({ id, text: 'Hello', wait: true });
  }
  await page.getByRole('link', { name: 'Usage' }).click();
  await expect(rowOf(page, 'Large')).toContainText('$0.60');
  await inspect(page, 'models-usage');
  await page.getByRole('radio', { name: 'Assistant' }).click();
  await expect(rowOf(page, 'Analyst')).toContainText('$0.90');

  await page.goto('/settings/models');
  await chooseFromRow(page, 'Large', 'Make default');
  await expect(rowOf(page, 'Large')).toContainText('Default');
  await photograph(page, 'models');
  await chooseFromRow(page, 'scripted', 'Remove');
  await dialog.getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByRole('row')).toHaveCount(2);
  await model.stop();
});

test('someone defines an assistant with add-ons, and chats with it', async ({ admin }) => {
  const { page } = admin;
  const [model, tracker] = await Promise.all([startModel(), startMcpServer()]);
  await model.addTo(admin, 'anthropic');
  await page.goto('/settings/assistants');
  await expect(page.getByText('Analyst', { exact: true })).toBeVisible();
  await photograph(page, 'assistants');
  await page.getByRole('button', { name: 'New assistant' }).click();
  const dialog = page.getByRole('dialog');
  const save = async () => {
    await dialog.getByRole('button', { name: 'Save' }).click();
    await expect(dialog).toBeHidden();
  };
  await dialog.getByLabel('Name').fill('Support');
  await dialog.getByRole('button', { name: 'Create' }).click();
  await expect(page.getByLabel('Prompt')).toHaveValue(/data analyst/);
  await page.getByLabel('Prompt').fill('You look after tickets.');
  await photograph(page, 'assistant-instructions');
  await page.getByRole('tab', { name: 'Tools' }).click();
  await page.getByRole('checkbox', { name: 'execute_write_sql' }).uncheck();
  await inspect(page, 'assistant-tools');
  await page.getByRole('link', { name: 'Assistants' }).click();
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByText('Unsaved changes')).toBeHidden();

  await page.getByRole('tab', { name: 'Add-ons' }).click();
  await page.getByRole('button', { name: 'Add query' }).click();
  await dialog.getByLabel('Name').fill('Next day');
  await dialog.getByLabel('When to use it').fill('To find the day after');
  await dialog.getByLabel('SQL').fill('select {{day}} + 1');
  await dialog.getByRole('button', { name: 'Add parameter' }).click();
  await dialog.getByLabel('Parameter 1 name').fill('day');
  await dialog.getByLabel('Parameter 1 type').selectOption('date');
  await save();
  await page.getByRole('button', { name: 'Add server' }).click();
  await dialog.getByLabel('Name').fill('tracker');
  await dialog.getByLabel('Address').fill(tracker.url);
  await dialog.getByRole('button', { name: 'Add header' }).click();
  await dialog.getByLabel('Header 1 name').fill('Authorization');
  await dialog.getByLabel('Header 1 value').fill(HEADERS.Authorization);
  await dialog.getByRole('button', { name: 'Test and list tools' }).click();
  await dialog.getByRole('checkbox', { name: 'tickets_close' }).uncheck();
  await inspect(page, 'assistant-server');
  await save();

  await photograph(page, 'assistant-addons');
  await tracker.stop();
  model.script({ calls: [['sql_next_day', { day: '2024-02-28' }]] }, { text: 'A leap day.' });
  await page.getByRole('button', { name: 'Start a chat' }).click();
  await page.getByRole('textbox', { name: 'Message' }).fill('What comes next?');
  await page.keyboard.press('Enter');
  await expect(page.getByText('A leap day.')).toBeVisible();
  await expect(page.getByText('This turn goes without the MCP server tracker')).toBeVisible();
  expect(model.requests[1].system).toContain('You look after tickets.');
  expect(model.requests[1].tools).not.toContain('execute_write_sql');
  expect(model.requests[1].results[0]).toContain('2024-02-29');
  await model.stop();
});
