import { scriptedAgent, task } from '../missions/missions.ts';
import { createWorkspace, HOLD, letGo, repositoryOf } from '../runs/launching.ts';
import { clickAfter, editorOf, start } from './documents.ts';
import { expect, requires, test } from './fixtures.ts';
import {
  addTask,
  approve,
  deliver,
  dialogOf,
  expectState,
  makeTaskOf,
  needsOf,
  sendBack,
  setUp,
  taskRowOf,
} from './missions.ts';
import { inspect, pick } from './shell-screens.ts';

requires('bubblewrap');

const PLAN = '# Checkout\n\nOffer a guest checkout.\n\nSend a receipt by mail.\n';

test('a plan is approved, revised, sent back after a failed verification, and delivered', async ({
  admin,
  server,
}) => {
  test.slow();
  const { page, api } = admin;
  const [workspace, agent] = [await createWorkspace(admin), await scriptedAgent(admin)];
  const documentId = await start(PLAN, admin);
  const question = await api.questions.ask({ id: documentId, prompt: 'Which format has the receipt?' });
  await api.questions.answer({ id: documentId, questionId: question.id, text: 'Plain text' });
  await page.getByRole('button', { name: 'Mission', exact: true }).click();
  await page.getByRole('button', { name: 'Draft a mission' }).click();
  await expect(page.getByText('No tasks yet')).toBeVisible();
  await makeTaskOf(page, 'Offer a guest', {
    title: 'Guest checkout',
    goal: '$ echo guest | tee guest.txt stray.txt',
    paths: ['guest.txt'],
  });
  await addTask(page, {
    title: 'Receipts',
    goal: `$ ${HOLD}; echo html > receipt.txt`,
    acceptance: ['A receipt is plain text'],
    after: ['Guest checkout'],
    passages: ['Send a receipt'],
    decisions: ['Which format'],
  });
  await page.getByRole('link', { name: 'Open the mission' }).click();
  await setUp(page, {
    workspace: workspace.name,
    agent: agent.name,
    verify: 'cat receipt.txt; grep -q plain receipt.txt',
  });

  await page.getByRole('button', { name: 'Approve…' }).click();
  const approval = dialogOf(page, 'Approve this mission');
  await expect(approval).toContainText('grep -q plain receipt.txt');
  await inspect(page, 'mission-approval');
  const [{ id }] = (await api.missions.list({})).items;
  await api.missions.update({ id, maxParallel: 2 });
  await expect(approval.getByRole('button', { name: 'Approve and start' })).toBeDisabled();
  await approval.getByRole('button', { name: 'Show it as it is now' }).click();
  await approval.getByRole('button', { name: 'Approve and start' }).click();
  await expect(taskRowOf(page, 'Receipts')).toContainText('Running', { timeout: 60_000 });
  await expect(taskRowOf(page, 'Guest checkout')).toContainText('1 file outside its paths');

  await page.goto(`/documents/${documentId}?panel=mission`);
  const chip = (name: string) => editorOf(page).getByRole('link', { name });
  await expect(chip('Guest checkout Accepted')).toBeVisible();
  await expect(editorOf(page)).toHaveAttribute('contenteditable', 'false');
  await expect(page.getByRole('button', { name: 'History' })).toBeHidden();
  await inspect(page, 'mission-document');
  await page.getByRole('region', { name: 'Locked plan' }).getByRole('button', { name: 'Revise' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Revise' }).click();
  await expect(editorOf(page)).toHaveAttribute('contenteditable', 'true');
  await clickAfter(page, 'Send a receipt');
  await page.keyboard.type(' At once.');
  await expect(chip('Receipts Affected')).toBeVisible();
  await expect(chip('Guest checkout Kept')).toBeVisible();
  await approve(page);
  await chip('Receipts Running').click({ timeout: 60_000 });
  letGo(server, await api.runs.get({ id: (await api.missions.get({ id })).tasks[1].run.id }));

  await expectState(page, 'Verification failed');
  await page.getByRole('complementary').getByRole('button', { name: 'Close' }).click();
  await expect(page.getByRole('log', { name: 'Verification output' })).toContainText('html');
  await expect(page.getByRole('region', { name: 'Receipts' })).toContainText(
    'Which format has the receipt? Plain text',
  );
  await inspect(page, 'mission-review');
  await sendBack(page, 'Receipts', '$ echo plain > receipt.txt');
  await expectState(page, 'Verified');
  await page.getByRole('tab', { name: 'Changes' }).click();
  await expect(page.getByRole('region', { name: 'receipt.txt' })).toContainText('plain');
  await deliver(page);
  const { candidate } = await api.missions.get({ id });
  expect(repositoryOf(server, workspace.id)('rev-parse', 'main').trim()).toBe(candidate.commit);
});

test('a graph file is edited as a list and as a drawing, beside another editor', async ({ admin }) => {
  const { page, api } = admin;
  const workspace = await createWorkspace(admin);
  await page.goto(`/workspaces/${workspace.id}?view=missions`);
  await page.getByRole('button', { name: 'New mission' }).click();
  await page.getByRole('radio', { name: 'Graph file' }).click();
  const graph = JSON.stringify({ tasks: [task('a', 'true'), task('b', 'true', { dependsOn: ['a'] })] });
  const upload = async (text: string) => {
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'graph.json', mimeType: 'application/json', buffer: Buffer.from(text) });
    await page.getByRole('button', { name: 'Draft mission' }).click();
  };
  await upload(graph.slice(0, -1));
  await expect(page.getByRole('alert')).toContainText('graph.json cannot be read');
  await upload(`\ufeff${graph}`);
  await expectState(page, 'Draft');
  await expect(page.getByRole('link', { name: 'Missions 1 waiting' })).toBeVisible();
  const [{ id }] = (await api.missions.list({})).items;
  const stored = async () => (await api.missions.get({ id })).tasks;
  await addTask(page, { title: 'Write the docs', goal: 'Explain it' });

  await page.getByRole('button', { name: 'Edit Task a' }).click();
  const dialog = dialogOf(page, 'Edit task');
  await pick(page, 'Add a dependency', 'Task b');
  await expect(dialog.getByRole('alert')).toContainText('would make a cycle');
  await dialog.getByLabel('Goal').fill('Mine');
  const [, b, docs] = await stored();
  const theirs = [
    task('a', 'theirs', { context: 'Their context' }),
    task('b', 'true', { dependsOn: b.dependsOn }),
    { id: docs.id, title: docs.title, goal: docs.goal },
  ];
  await api.missions.update({ id, tasks: theirs });
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toContainText('Goal: $ theirs');
  await expect(dialog.getByLabel('Goal')).toHaveValue('Mine');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(dialog).toBeHidden();
  expect((await stored())[0]).toMatchObject({ goal: 'Mine', context: 'Their context' });

  await page.getByRole('tab', { name: 'Graph' }).click();
  const drawing = page.getByRole('list', { name: 'Task graph' });
  const node = (title: string) => drawing.getByRole('button', { name: new RegExp(`^${title}`) });
  await node('Task b').focus();
  for (const key of ['l', 'ArrowUp', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('alert')).toContainText('would make a cycle');
  await drawing.getByRole('button', { name: 'Draw an arrow from Write the docs' }).dragTo(node('Task b'));
  await expect(node('Task b')).toContainText('After Task a, Write the docs');
  await inspect(page, 'mission-graph');
  await node('Task a').press('Delete');
  await expect(node('Task a')).toBeHidden();
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(node('Task b')).toContainText('After Task a, Write the docs');

  await page.getByRole('button', { name: 'Approve…' }).click();
  await expect(page.getByRole('dialog')).toContainText('It needs an agent and a verify command.');
});

test('tasks are accepted and retried, and a target that has moved is rebuilt on', async ({ admin }) => {
  const { page, api } = admin;
  const { id: workspaceId } = await createWorkspace(admin);
  const { id: agentId } = await scriptedAgent(admin);
  const draft = (tasks) => api.missions.create({ workspaceId, agentId, verify: 'true', tasks });
  const { id } = await draft([task('idle', 'true'), task('fails', 'exit 2')]);
  await page.goto(`/missions/${id}`);
  await approve(page);
  await expect(taskRowOf(page, 'Task fails')).toContainText('Failed', { timeout: 60_000 });
  await expect(taskRowOf(page, 'Task idle')).toContainText('In review', { timeout: 60_000 });
  await needsOf(page).getByRole('button', { name: 'Details' }).first().click();
  await inspect(page, 'mission-needs');
  await needsOf(page).getByRole('button', { name: 'Accept' }).click();
  await needsOf(page).getByRole('button', { name: 'Retry…' }).click();
  await page.getByLabel('Note').fill('$ touch mended');
  await page.getByRole('dialog').getByRole('button', { name: 'Retry' }).click();
  await expectState(page, 'Verified');

  const rival = await draft([task('first', 'touch first')]);
  await api.missions.approve({ id: rival.id });
  await expect
    .poll(async () => (await api.missions.get({ id: rival.id })).state, { timeout: 60_000 })
    .toBe('verified');
  await api.missions.deliver({ id: rival.id });
  await expect(needsOf(page)).toContainText('main has moved');
  await needsOf(page).getByRole('button', { name: 'Rebuild and verify' }).click();
  await deliver(page);
  await page.getByRole('link', { name: 'Missions' }).first().click();
  await expect(page.getByRole('row').filter({ hasText: 'Delivered' })).toHaveCount(2);
  await inspect(page, 'missions');
});
