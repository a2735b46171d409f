import { scriptedAgent, task } from '../missions/missions.ts';
import { createWorkspace } from '../runs/launching.ts';
import { expect, requires, test } from './fixtures.ts';
import { addTask, approve, deliver, dialogOf, expectState, needsOf, taskRowOf } from './missions.ts';
import { inspect, pick } from './shell-screens.ts';

requires('bubblewrap');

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
  await inspect(page, 'mission-task');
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
