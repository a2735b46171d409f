import { share } from '../support/people.ts';
import { expect, photograph, test } from './fixtures.ts';
import { cellOf, gridRow, openNotebook, sourcesOf } from './notebooks.ts';

test('an editor defines parameters, and someone who may only run sets their own', async ({
  admin,
  member,
}) => {
  const { page, api } = admin;
  const id = await openNotebook(admin, [{ source: 'select {{region}} as region, {{span.end}} as last_day' }]);
  await page.getByRole('button', { name: 'Define region' }).click();
  await page.getByRole('button', { name: 'Define span' }).click();
  await page.getByRole('button', { name: 'Edit region' }).click();
  await page.getByLabel('Type').selectOption('Single choice');
  await page.getByLabel('Choices').fill('North\nSouth');
  await photograph(page, 'parameter-dialog');
  await page.getByRole('button', { name: 'Save' }).click();
  const span = page.getByRole('textbox', { name: 'span' });
  await span.fill('lately');
  await span.press('Enter');
  await expect(page.getByRole('alert')).toContainText('must be a range');
  await span.fill('2024-03-01..2024-03-31');
  await page.getByRole('button', { name: 'Run all' }).click();
  await expect(gridRow(page, 1)).toHaveText(['North', '2024-03-31']);
  await page.getByRole('button', { name: 'Show the SQL that was sent' }).click();
  await expect(page.getByRole('dialog')).toContainText("select 'North' as region, DATE '2024-03-31'");
  await page.getByRole('button', { name: 'Done' }).click();

  await share(admin, id, member, ['view', 'run']);
  await member.page.goto(page.url());
  await member.page.getByRole('combobox', { name: 'region' }).selectOption('South');
  await member.page.getByRole('button', { name: 'Run 1 stale' }).click();
  await expect(gridRow(member.page, 1)).toHaveText(['South', '2024-03-31']);
  await expect(page.getByText('Stale', { exact: true })).toBeVisible();

  await api.parameters.set({ id, name: 'kinds', type: 'multiple_choice', choices: ['Web', 'Shop'] });
  await api.parameters.set({ id, name: 'is_paid', label: 'Paid only', type: 'boolean', value: 'true' });
  await page.getByRole('button', { name: 'kinds: Choose…' }).click();
  await page.getByRole('checkbox', { name: 'Shop' }).check();
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Pick span' }).click();
  await photograph(page, 'parameter-dates');
  await page.getByRole('button', { name: 'last week' }).click();
  await expect
    .poll(async () => (await api.notebooks.get({ id })).parameters.map(({ value }) => value))
    .toEqual(['North', 'last week', ['Shop'], 'true']);
  await photograph(page, 'parameters');
});

test('someone formats SQL, runs a selection, reads it in JavaScript, and hides the code', async ({
  admin,
}) => {
  const { page } = admin;
  const id = await openNotebook(admin, [{ name: 'sums', source: 'select oops;select 2 as grand_total' }]);
  const editor = page.getByRole('textbox', { name: 'SQL' });
  await editor.press('Control+Shift+F');
  await expect.poll(() => sourcesOf(admin, id)).toEqual(['select\n  oops;\n\nselect\n  2 as grand_total']);
  await editor.press('Control+z');
  await expect(editor).toHaveText('select oops;select 2 as grand_total');
  await editor.press('End');
  await editor.pressSequentially(' order by gra');
  await expect(page.getByRole('option', { name: 'grand_total' })).toBeVisible();
  await editor.press('Tab');
  for (const _ of 'select 2 as grand_total order by grand_total')
    await page.keyboard.press('Shift+ArrowLeft');
  await page.getByRole('button', { name: 'Run selection' }).click();
  await expect(gridRow(cellOf(page, 1), 1)).toHaveText(['2']);

  await page.getByRole('button', { name: 'Add JavaScript cell' }).click();
  const script = page.getByRole('textbox', { name: 'JavaScript' });
  await script.fill('console.log("rows:", tables.sums.length);\nreturn totl;');
  await script.press('Control+Enter');
  await expect(page.getByRole('alert')).toContainText('Line 2');
  await expect(page.locator('.cm-fault')).toHaveText('totl');
  await expect(page.getByRole('log', { name: 'Console' })).toHaveText('rows: 1');
  await photograph(page, 'javascript-failure');
  await script.fill('return tables.sums.map((row) => ({ twice: row.grand_total * 2 }));');
  await script.press('Control+Enter');
  await expect(gridRow(cellOf(page, 2), 1)).toHaveText(['4']);

  await cellOf(page, 2).press('h');
  await cellOf(page, 1).press('o');
  await expect(script).toBeHidden();
  await expect(cellOf(page, 1).getByRole('grid')).toBeHidden();
  await photograph(page, 'cells-hidden');
  await page.getByRole('button', { name: 'Show code' }).click();
  await expect(script).toBeVisible();
});
