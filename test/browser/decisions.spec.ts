import { share } from '../support/people.ts';
import { clickAfter, editorOf, openDocument, press, start, write } from './documents.ts';
import { expect, photograph, test } from './fixtures.ts';

const PLAN = '# Caching\n\nReads are slow.\n\nWe keep sessions in Redis.\n';

test('two people draft one answer, decide, and link the decision to the prose', async ({ admin, member }) => {
  await start(PLAN, admin, member);
  const { page } = admin;
  await clickAfter(page, 'Reads are slow.');
  await write(page, '\n/question\n');
  await page.getByLabel('Question', { exact: true }).fill('Which cache do we use?');
  await page.getByLabel('Options').fill('Redis\nIn process\n');
  await page.getByLabel('Background').fill('We run three servers.');
  await page.getByRole('button', { name: 'Ask' }).click();

  const [mine, theirs] = [admin, member].map((person) =>
    editorOf(person.page).getByRole('region', { name: 'Question: Which cache do we use?' }),
  );
  await theirs.getByRole('radio', { name: 'Redis' }).check();
  await mine.getByLabel('Note').pressSequentially('We run it');
  await expect(theirs.getByLabel('Note')).toHaveValue('We run it');
  await theirs.getByLabel('Note').click();
  await member.page.keyboard.press('Home');
  await member.page.keyboard.type('Yes. ');
  await expect(mine.getByLabel('Note')).toHaveValue('Yes. We run it');
  await page.keyboard.type(' already.');
  await expect(theirs.getByLabel('Note')).toHaveValue('Yes. We run it already.');
  await expect(mine.getByRole('radio', { name: 'Redis' })).toBeChecked();
  await photograph(page, 'question');
  await page.getByRole('button', { name: 'Decisions' }).click();
  await page.getByRole('button', { name: 'Show in the text' }).click();
  await expect(editorOf(page).locator('[data-related=pinned]')).toContainText('Which cache');
  await theirs.getByRole('button', { name: 'Submit' }).click();
  await expect(mine).toContainText('Decided by Second Member');

  const decision = page.getByRole('list', { name: 'Decided' }).getByRole('listitem');
  await expect(decision).toContainText('Not linked yet');
  const prose = editorOf(page).getByText('We keep sessions in Redis.');
  await clickAfter(page, 'We keep sessions');
  await press(page, 'Shift+Home');
  await decision.getByRole('button', { name: 'Decision actions' }).click();
  await page.getByRole('menuitem', { name: 'Link to the selected text' }).click();
  await expect(prose).toHaveAttribute('data-related', 'pinned');
  await photograph(page, 'decisions');
  await decision.getByRole('button', { name: 'Which cache' }).click();
  await expect(prose).toHaveAttribute('data-related', 'hovered');
  await page.mouse.move(0, 0);
  await expect(prose).not.toHaveAttribute('data-related');

  await clickAfter(member.page, 'Reads are slow.');
  await press(member.page, 'Control+a', 'Backspace');
  await expect(decision).toContainText('Its text is gone');
  await expect(decision).toContainText('Yes. We run it already.');
});

test('a chart is pinned, seen without the notebook, and refreshed on purpose', async ({ admin, member }) => {
  const sales = (south) => `select * from (values ('north', 10), ('south', ${south})) t(region, total)`;
  const notebook = await admin.api.notebooks.create({
    name: 'Sales',
    cells: [{ name: 'sales', source: sales(20) }],
  });
  await admin.api.notebooks.run({ id: notebook.id });
  const id = await start(PLAN, admin);
  const { page } = admin;
  await clickAfter(page, 'Reads are slow.');
  await write(page, '\n/evidence\n');
  await page.getByRole('button', { name: 'Choose Sales' }).click();
  await expect(page.getByRole('dialog')).toContainText('Everyone who can read this document will see');
  await page.getByLabel('Title').last().fill('Sales by region');
  await page.getByRole('radio', { name: 'Chart' }).click();
  await expect(page.getByRole('dialog').getByText('south').first()).toBeVisible();
  await photograph(page, 'evidence-pin');
  await page.getByRole('button', { name: 'Pin', exact: true }).click();

  await share(admin, id, member, ['view']);
  await openDocument(member, id);
  const seen = member.page.getByRole('region', { name: 'Evidence: Sales by region' });
  await expect(seen.getByText('south').first()).toBeVisible();
  await expect(seen.getByRole('button', { name: 'Refresh' })).toBeHidden();
  await seen.getByRole('button', { name: 'Show the query' }).click();
  await expect(seen).toContainText(sales(20));
  await photograph(member.page, 'evidence');

  await admin.api.cells.update({ id: notebook.id, cellId: 'sales', source: sales(35) });
  await page.getByRole('button', { name: 'Refresh' }).click();
  await page.getByRole('button', { name: 'Run the cell' }).click();
  await expect(page.getByRole('grid', { name: '1 row only after' })).toContainText('35');
  await expect(seen).toContainText(sales(20));
  await photograph(page, 'evidence-refresh');
  await page.getByRole('button', { name: 'Pin the new result' }).click();
  await expect(seen).toContainText(sales(35));
  await seen.getByRole('button', { name: 'What changed' }).click();
  await expect(member.page.getByRole('grid', { name: '1 row only before' })).toContainText('20');
});
