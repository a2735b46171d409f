// From a query to a delivered commit and back, on the sample, with nothing but the browser.
import { task } from '../missions/missions.ts';
import { repositoryOf } from '../runs/launching.ts';
import { clickAfter, editorOf, start, write } from './documents.ts';
import { expect, requires, test } from './fixtures.ts';
import { approve, deliver, expectState, needsOf, taskRowOf } from './missions.ts';
import { cellOf, gridRow } from './notebooks.ts';
import { inspect, pick } from './shell-screens.ts';

requires('bubblewrap');

const QUERY = 'select max(discount_pct) as deepest from orders';
const WORK = { timeout: 60_000 };

test('a query becomes a decision, three tasks and a commit that leads back to it', async ({
  admin,
  server,
}) => {
  test.slow();
  const { page, api } = admin;
  const sample = await api.samples.create({});
  const button = (name: string) => page.getByRole('button', { name, exact: true }).first();

  await test.step('query', async () => {
    await page.goto(`/notebooks/${sample.notebookId}`);
    await button('Add SQL cell').click();
    await page.keyboard.insertText(QUERY);
    await page.keyboard.press('Control+Enter');
    await expect(gridRow(cellOf(page, 7), 1)).toHaveText(['45']);
  });

  await test.step('pin the result, and settle the question', async () => {
    await page.goto(`/documents/${sample.documentId}`);
    await clickAfter(page, 'and the README says so.');
    await write(page, '\n/evidence\n');
    await page.getByRole('button', { name: 'Choose Sales' }).click();
    const cells = page.getByRole('dialog').getByLabel('Cell');
    await cells.selectOption({ index: (await cells.getByRole('option').count()) - 1 });
    await page.getByLabel('Title').last().fill('Deepest discount');
    await button('Pin').click();
    await expect(page.getByRole('region', { name: 'Evidence: Deepest discount' })).toContainText('45');

    const question = editorOf(page).getByRole('region', { name: 'Question: Where should the cap be?' });
    await question.getByRole('radio', { name: '25%' }).check();
    await question.getByRole('button', { name: 'Submit' }).click();
    await expect(question).toContainText('Decided by First Admin');
    await inspect(page, 'whole-way-1-plan');
  });

  await test.step('link the result to a task, and approve the graph', async () => {
    await page.goto(`/missions/${sample.missionId}`);
    await button('Edit Cap the discount').click();
    await pick(page, 'Link a passage', 'Deepest discount');
    await button('Save').click();
    await expect(page.getByRole('dialog')).toBeHidden();
    await page.goto(`/missions/${sample.missionId}`);
    await approve(page);
  });

  await test.step('two runs work in parallel, and an integrator resolves their conflict', async () => {
    const running = page
      .getByRole('list', { name: 'Tasks', exact: true })
      .getByText('Running', { exact: true });
    await expect(running).toHaveCount(2, WORK);
    await expect(taskRowOf(page, 'Explain the cap in the README')).toContainText('Waiting');
    await expect(needsOf(page)).toContainText(/resolving a conflict.*CHANGELOG\.md/s, WORK);
  });

  await test.step('verify and deliver', async () => {
    await expectState(page, 'Verified');
    await inspect(page, 'whole-way-2-review');
    await deliver(page);
    expect(repositoryOf(server, sample.workspaceId)('show', 'main:CHANGELOG.md')).toMatch(/25%.*receipt/s);
  });

  await test.step('follow a line back to the query', async () => {
    await page.goto(`/workspaces/${sample.workspaceId}`);
    await page.getByRole('tab', { name: 'Files' }).click();
    await page.getByRole('treeitem', { name: 'pricing.mjs', exact: true }).click();
    await page
      .getByRole('button', { name: /^Ask why of/ })
      .first()
      .click();
    const stop = (name: string) => page.getByRole('list', { name: 'Trail' }).getByRole('listitem', { name });
    await expect(stop('Commit')).toContainText('MAX_DISCOUNT_PCT = 25');
    await expect(stop('Approval')).toContainText(/Approved by First Admin.*Passed: node --test/s);
    await expect(stop('Plan')).toContainText('Checkout stops a sale');
    await expect(stop('Decision')).toContainText(/Where should the cap be\?.*25%/s);
    const evidence = stop('Evidence').filter({ hasText: QUERY });
    await expect(gridRow(evidence, 1)).toHaveText(['45']);
    await inspect(page, 'whole-way-3-why');
    await evidence.getByRole('link', { name: 'Sales' }).click();
    await expect(page).toHaveURL(new RegExp(sample.notebookId));
  });
});

test("an outside agent's work is shown as reported", async ({ admin }) => {
  const { page, api } = admin;
  const documentId = await start('Add a cache.\n', admin);
  const { id } = await api.missions.create({ documentId, tasks: [task('a', '')] });
  await page.goto(`/missions/${id}`);
  await page.getByRole('button', { name: 'Leave to an outside agent…' }).click();
  await page.getByRole('button', { name: 'Approve', exact: true }).click();
  await expect(needsOf(page)).toContainText('read_implementation');

  const { graphRevision, planRevision } = await api.implementations.get({ id });
  for (const report of [
    { action: 'start_implementation', graphRevision, planRevision },
    { action: 'start_task', taskId: 'a' },
    { action: 'report_pr', taskId: 'a', url: 'https://example.com/pull/1' },
    { action: 'complete_task', taskId: 'a', text: 'Added <b>Redis</b>.' },
    { action: 'report_verification', passed: true, text: 'All green' },
  ])
    await api.implementations.report({ id, report, idempotencyKey: report.action });
  await expectState(page, 'Reported done');
  await expect(needsOf(page)).toContainText('Aether has verified nothing');
  await page.getByRole('tab', { name: 'Reports' }).click();
  await expect(page.getByRole('list', { name: 'Reports' })).toContainText('Added <b>Redis</b>.');
  await inspect(page, 'mission-reported');
});
