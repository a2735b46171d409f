import { createWorkspace } from '../runs/launching.ts';
import { share } from '../support/people.ts';
import { startReceiver } from '../support/receivers.ts';
import { expect, photograph, requires, test } from './fixtures.ts';

test("a notebook is scheduled, run, and kept to what its owner accepts of a colleague's edits", async ({
  admin,
  member,
}) => {
  const { page, api } = admin;
  const source = 'select {{region}} as region, n as week, n * 120 as total\nfrom range(1, 4) t(n)';
  const { id, cells } = await api.notebooks.create({
    name: 'Weekly sales',
    cells: [{ name: 'sales', source }],
    parameters: [{ name: 'region', type: 'choice', choices: ['north', 'south'], value: 'north' }],
  });
  await page.goto(`/notebooks/${id}`);
  await page.getByRole('button', { name: 'More actions' }).first().click();
  await page.getByRole('menuitem', { name: 'Schedule…' }).click();

  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Repeat').selectOption('custom');
  await dialog.getByLabel('Cron expression').fill('61 * * * *');
  await expect(dialog.getByRole('alert')).toContainText('minute: 61');
  await dialog.getByLabel('Repeat').selectOption('monthly');
  await dialog.getByLabel('Time', { exact: true }).fill('07:30');
  await dialog.getByLabel('Time zone').selectOption('Asia/Tokyo');
  await expect(dialog.getByRole('status', { name: 'Next times' })).toContainText(
    'At 07:30, on day 1 of the month',
  );
  await dialog.getByLabel('region').selectOption('south');
  await dialog.getByLabel('Send').selectOption('always');
  await photograph(page, 'schedule-editor');
  await dialog.getByRole('button', { name: 'Schedule' }).click();

  await page.getByRole('button', { name: 'Run now' }).click();
  await page.getByRole('button', { name: /Succeeded/ }).click();
  await expect(page.getByRole('grid', { name: 'sales' })).toContainText('south');

  await share(admin, id, member, ['view', 'edit']);
  await member.api.cells.update({ id, cellId: cells[0].id, source: source.replace('1, 4', '1, 6') });
  await expect(page.getByRole('status', { name: 'State' })).toHaveText('Needs review');
  await photograph(page, 'schedule');
  await page.getByRole('button', { name: 'Review' }).click();
  await expect(dialog.locator('ins')).toContainText('range(1, 6)');
  await photograph(page, 'schedule-review');
  await dialog.getByRole('button', { name: 'Accept' }).click();
  await page.getByRole('button', { name: 'Run now' }).click();
  await expect(page.getByRole('list', { name: 'History' })).toContainText('sales: 5 rows');

  await page.getByRole('button', { name: 'Pause' }).click();
  await page.getByRole('link', { name: 'Schedules' }).first().click();
  await expect(page.getByRole('row', { name: /Weekly sales/ })).toContainText('Paused');
  await photograph(page, 'schedules');
});

test('a dashboard is scheduled with its own variables, and a webhook that is added on the way', async ({
  admin,
}) => {
  const { page, api } = admin;
  const receiver = await startReceiver();
  const { id } = await api.dashboards.create({
    name: 'Stock',
    widgets: [{ title: 'Low', sql: 'select {{region}} as region' }],
    variables: [{ name: 'region', optionsFrom: { sql: "values ('north'), ('south')" }, allowAll: true }],
  });
  await api.dashboards.publish({ id });
  await page.goto(`/dashboards/${id}`);
  await page.getByRole('button', { name: 'More actions' }).first().click();
  await page.getByRole('menuitem', { name: 'Schedule…' }).click();
  const dialog = page.getByRole('dialog', { name: 'New schedule' });
  await dialog.getByRole('button', { name: 'region: All' }).click();
  await page.getByRole('option', { name: 'south', exact: true }).click();
  await dialog.getByLabel('Send').selectOption('rows');
  await dialog.getByLabel('Rows from').selectOption({ label: 'Low' });
  await dialog.getByRole('button', { name: 'New webhook' }).click();
  const adding = page.getByRole('dialog', { name: 'New webhook' });
  await adding.getByLabel('Name').fill('#stock');
  await adding.getByLabel('Address').fill(receiver.url);
  await adding.getByRole('button', { name: 'Add' }).click();
  await page.getByRole('button', { name: 'Done' }).click();
  await dialog.getByRole('button', { name: 'Schedule' }).click();
  await page.getByRole('button', { name: 'Run now' }).click();
  await page.getByRole('button', { name: /Succeeded/ }).click();
  await expect(page.getByText(/(Sending|Sent) to #stock/)).toBeVisible();
  await expect.poll(() => receiver.posts[0]?.body.text).toContain('south');
  await photograph(page, 'schedule-dashboard');
  await receiver.stop();
});

test('a task is saved in its workspace, and scheduled', async ({ admin }) => {
  requires('git');
  const { page, api } = admin;
  const workspace = await createWorkspace(admin);
  await api.agents.create({ name: 'Fixer', headless: ['true'] });
  await page.goto(`/workspaces/${workspace.id}?view=tasks`);
  await page.getByRole('button', { name: 'New saved task' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Name').fill('Update dependencies');
  await dialog.getByLabel('Task', { exact: true }).fill('Update them, and run the tests.');
  await dialog.getByLabel('Agent').selectOption({ label: 'Fixer' });
  await photograph(page, 'saved-task-editor');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await page.getByRole('link', { name: 'Update dependencies' }).click();
  await page.getByRole('button', { name: 'Schedule', exact: true }).click();
  await dialog.getByRole('button', { name: 'Schedule' }).click();
  await expect(page.getByRole('heading', { name: 'At 09:00, on weekdays' })).toBeVisible();
  await page.goBack();
  await expect(page.getByRole('table', { name: 'Schedules' })).toContainText('on weekdays');
  await photograph(page, 'saved-task');
});
