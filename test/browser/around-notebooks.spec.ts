import { expect, photograph, test } from './fixtures.ts';
import { cellOf, gridRow, openNotebook, sourcesOf } from './notebooks.ts';

async function choose(page, item) {
  await page.getByRole('button', { name: 'More actions' }).click();
  await page.getByRole('menuitem', { name: item, exact: true }).click();
}

/** Pastes or drops a picture that the browser has drawn. */
function sendImage(target, how) {
  return target.evaluate(async (element, type) => {
    const canvas = new OffscreenCanvas(320, 120);
    Object.assign(canvas.getContext('2d'), { fillStyle: 'teal' }).fillRect(0, 0, 320, 120);
    const data = new DataTransfer();
    data.items.add(new File([await canvas.convertToBlob()], `${type}.png`, { type: 'image/png' }));
    const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
    element.dispatchEvent(type === 'paste' ? new ClipboardEvent(type, init) : new DragEvent(type, init));
  }, how);
}

test('a deleted cell and a past query are got back, and found by search', async ({ admin }) => {
  const { page, api } = admin;
  const sources = ['select region,\n  sum(amount)\nfrom walrus', 'select 42 as answer'];
  const id = await openNotebook(admin, [{ source: sources[0], name: 'totals' }, { source: sources[1] }]);
  await api.notebooks.run({ id });
  await choose(page, 'History');
  await api.cells.update({ id, cellId: 'totals', source: sources[0].replace('sum', 'avg') });
  await cellOf(page, 2).focus();
  await page.keyboard.type('dd');
  const history = page.getByRole('complementary', { name: 'History' });
  await history.getByRole('button', { name: 'Bring back' }).click();
  await expect(cellOf(page, 2)).toContainText('select 42');
  await history.getByRole('button', { name: /Created by/ }).click();
  await history.getByRole('radio', { name: 'Changes since' }).click();
  await expect(history.locator('ins')).toHaveText('avg(amount)');
  await photograph(page, 'history');
  await history.getByRole('button', { name: 'Restore this version' }).click();
  await expect.poll(() => sourcesOf(admin, id)).toEqual(sources);

  await choose(page, 'Your past queries');
  const queries = page.getByRole('complementary', { name: 'Your past queries' });
  await expect(queries.getByRole('article')).toHaveCount(2);
  await photograph(page, 'past-queries');
  await queries.getByLabel('Search your queries').fill('answer');
  await expect(queries.getByRole('article')).toHaveCount(1);
  await queries.getByRole('button', { name: 'Add to dashboard' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Add', exact: true }).click();
  await expect(page.getByText('Added to the draft of')).toBeVisible();
  await queries.getByRole('button', { name: 'Insert as a cell' }).click();
  await expect(cellOf(page, 3)).toContainText('select 42');
  await queries.getByLabel('Search your queries').clear();
  await queries.getByRole('button', { name: 'Forget all' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Forget all' }).click();
  await expect(queries).toContainText('No queries yet');

  await page.goto('/library?search=walrus');
  await expect(page.getByRole('row', { name: /Sales/ })).toContainText('from walrus');
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox').fill('walr');
  await expect(page.getByRole('option', { name: /Sales/ })).toContainText('from walrus');
  await photograph(page, 'search');
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(`/notebooks/${id}`);
});

test('a notebook with images is presented, and used as a template', async ({ admin }) => {
  const { page, api } = admin;
  const id = await openNotebook(admin, [
    { kind: 'markdown', source: '# Quarter in review\n\n' },
    { source: "select 'north' as region, 42 as secret_sum", hideSource: true },
    { source: "select 'set-up'", hideSource: true, hideOutput: true },
    { source: 'select 6 * 7 as shown', hideOutput: true },
  ]);
  await api.parameters.set({ id, name: 'year', type: 'number', value: '2024' });
  await api.notebooks.run({ id });
  await cellOf(page, 1).getByRole('heading').dblclick();
  await sendImage(page.getByRole('textbox', { name: 'Markdown' }), 'paste');
  await expect(page.getByRole('img', { name: 'paste' })).toHaveJSProperty('naturalWidth', 320);
  await page.keyboard.type(' Sales grew.');
  await expect.poll(async () => (await sourcesOf(admin, id))[0]).toMatch(/\.png\) Sales grew\.$/);
  await sendImage(cellOf(page, 2), 'drop');
  await expect(cellOf(page, 5).getByRole('img', { name: 'drop' })).toBeVisible();

  await choose(page, 'Present');
  const stage = page.getByRole('dialog', { name: 'Sales' });
  await expect(gridRow(stage, 1)).toHaveText(['north', '42']);
  await expect(stage).not.toContainText('select');
  await expect(stage.getByLabel('year')).toHaveValue('2024');
  await photograph(page, 'presentation');
  await page.keyboard.press('ArrowRight');
  await expect(page).toHaveURL(/present=2/);
  await page.reload();
  await expect(stage).toContainText('select 6 * 7 as shown');
  await expect(stage.getByRole('grid')).toHaveCount(0);
  await page.keyboard.press('End');
  await expect(stage).toContainText('3 / 3');
  await page.keyboard.press('Escape');

  await choose(page, 'Offer as a template');
  await expect(page.getByText('Now a template')).toBeVisible();
  await choose(page, 'Duplicate');
  await expect(page).toHaveTitle(/Sales \(copy\)/);
  await page.goto('/library');
  await page.getByRole('button', { name: 'New', exact: true }).click();
  await page.getByRole('menuitem', { name: 'From template' }).click();
  await expect(page.getByRole('list', { name: 'Templates' }).getByRole('listitem')).toHaveCount(1);
  await photograph(page, 'templates');
  await page.getByRole('button', { name: 'Use Sales' }).click();
  await expect(page.getByRole('img', { name: 'paste' })).toHaveJSProperty('naturalWidth', 320);
  expect(page.url()).not.toContain(id);
});
