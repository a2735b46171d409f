// A day's work by finger alone. It runs at a phone's size, and again in what its keyboard leaves of that.
import type { Locator, Page } from '@playwright/test';
import { createWorkspace, launchScript } from '../runs/launching.ts';
import { editorOf, expectMarkdown, settle, start } from './documents.ts';
import { expect, expectAccessible, requires, test } from './fixtures.ts';

const button = (within: Page | Locator, name: string) => within.getByRole('button', { name, exact: true });

async function inspect(page: Page, name: string) {
  await page.screenshot({
    path: `test-results/screens/touch-${name}-${test.info().project.name}.png`,
    animations: 'disabled',
  });
  expect(await page.evaluate(() => document.documentElement.scrollWidth), `the width of ${name}`).toBe(412);
  await expectAccessible(page);
}

/** An on-screen keyboard inserts text, and presses no key. What is typed in must stay in sight. */
async function typeInto(field: Locator, text: string) {
  await field.tap();
  await field.page().keyboard.insertText(text);
  await expect(field).toBeInViewport({ ratio: 0.9 });
}

test('a run is found on the board, answered in its terminal, reviewed and merged', async ({ admin }) => {
  requires('bubblewrap');
  const { page } = admin;
  const workspace = await createWorkspace(admin, { 'rate.txt': 'The rate is 0.9 for every order.\n' });
  const script = `read -p 'Which rate? ' rate; echo "The rate is $rate for every order that is placed with a coupon of the season." > rate.txt`;
  await launchScript(admin, workspace.id, script, { mode: 'interactive', task: 'Change the rate' });
  await page.goto('/');
  await button(page, 'Open navigation').tap();
  await page.getByRole('link', { name: 'Runs' }).tap();
  const card = page.getByRole('link', { name: /Change the rate/ });
  await expect(card).toBeVisible();
  await inspect(page, 'board');
  await card.tap();

  const terminal = page.getByRole('region', { name: 'Terminal', exact: true });
  await expect(terminal).toContainText('Which rate?');
  await expect(page.getByRole('status', { name: 'Terminal status' })).toHaveText('You have control');
  await terminal.tap();
  await page.keyboard.insertText('0.85');
  await expect(terminal).toContainText('Which rate? 0.85');
  await expect(page.getByRole('toolbar', { name: 'Keys' })).toBeInViewport();
  await inspect(page, 'terminal');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('status', { name: 'State' })).toHaveText('Completed');

  await page.getByRole('tab', { name: /Changes/ }).tap();
  const file = page.getByRole('region', { name: 'rate.txt' });
  await expect(file).toContainText('The rate is 0.85');
  await button(file, 'Comment on line 1').tap();
  await typeInto(page.getByRole('textbox', { name: 'Comment on line 1' }), 'Why only coupons?');
  await inspect(page, 'diff');
  await button(page, 'Merge…').tap();
  await page.getByRole('radio', { name: 'Squash' }).tap();
  await inspect(page, 'merge');
  await button(page, 'Merge').tap();
  await expect(page.getByRole('status', { name: 'State' })).toHaveText('Merged');
});

test('a document is written in, its question answered and its thread replied to', async ({ admin }) => {
  const { page, api } = admin;
  const id = await start('# Caching\n\nReads are slow.\n', admin);
  await api.comments.add({ id, quote: 'Reads', body: 'Which reads?' });
  await api.questions.ask({ id, prompt: 'Which cache do we use?', options: ['Redis', 'In process'] });

  await editorOf(page).getByText('Reads are slow.').tap();
  await settle(page);
  await page.keyboard.insertText(' Very.');
  await expectMarkdown(admin, id).toContain('Reads are slow. Very.');
  await inspect(page, 'document');

  const question = editorOf(page).getByRole('region', { name: 'Question: Which cache do we use?' });
  await question.getByRole('radio', { name: 'Redis' }).tap();
  await typeInto(question.getByLabel('Note'), 'We run it already.');
  await inspect(page, 'question');
  await button(question, 'Submit').tap();
  await expect(question).toContainText('Decided by First Admin');

  await button(page, 'Panels').tap();
  await page.getByRole('menuitem', { name: /Comments/ }).tap();
  const thread = page.getByRole('article', { name: 'Thread', exact: true });
  await thread.getByText('Which reads?').tap();
  await typeInto(thread.getByRole('textbox', { name: 'Reply' }), 'Those of the catalogue.');
  await inspect(page, 'thread');
  await thread.getByRole('button', { name: /^(Reply|Send)/ }).tap();
  await expect(thread.getByRole('textbox', { name: 'Reply' })).toBeEmpty();
  await expect(thread).toContainText('Those of the catalogue.');
});

test('a dashboard stacks, follows a variable, and is rearranged', async ({ admin }) => {
  const { page, api } = admin;
  const orders = `(select ['North', 'South'][n % 2 + 1] as region, n as total from range(90) t(n))`;
  const { id } = await api.dashboards.create({
    name: 'Sales',
    variables: [
      {
        name: 'region',
        label: 'Region',
        type: 'choice',
        allowAll: true,
        value: '__all__',
        choices: ['North', 'South'],
      },
    ],
    widgets: [
      { kind: 'metric', title: 'Orders', sql: `select count(*) from ${orders} where region in ({{region}})` },
      {
        title: 'By region',
        sql: `from ${orders}`,
        chart: { type: 'bar', x: 'region', y: [{ fn: 'sum', column: 'total' }] },
      },
    ],
  });
  await api.dashboards.publish({ id });
  await page.goto(`/dashboards/${id}`);
  const [count, chart] = ['Orders', 'By region'].map((name) =>
    page.getByRole('region', { name, exact: true }),
  );
  await expect(count).toContainText('90');
  await page.getByRole('button', { name: /^Region:/ }).tap();
  await page.getByRole('option', { name: 'North', exact: true }).tap();
  await expect(count).toContainText('45');
  const [above, below] = [await count.boundingBox(), await chart.boundingBox()];
  expect(below.y).toBeGreaterThanOrEqual(above.y + above.height);
  await inspect(page, 'dashboard');

  await button(page, 'Actions for By region').tap();
  await page.getByRole('menuitem', { name: 'Move earlier' }).tap();
  await expect(page.getByText(/unpublished change/)).toBeVisible();
  expect((await chart.boundingBox()).y).toBeLessThan((await count.boundingBox()).y);
});
