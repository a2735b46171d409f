import { ACP_COMMAND, acpFiles } from '../agents/scripted.ts';
import { createWorkspace } from '../runs/launching.ts';
import { share } from '../support/people.ts';
import { expect, photograph, requires, test } from './fixtures.ts';

test('a built-in agent is changed and reset', async ({ admin: { page } }) => {
  await page.goto('/agents');
  const row = page.getByRole('row').filter({ hasText: 'Claude Code' });
  await row.getByRole('button', { name: 'claude', exact: true }).click();
  await photograph(page, 'agent-built-in');
  await page.getByLabel('Interactive command').fill('claude --model opus -- {task}');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(row).toContainText('Built in, changed');
  await photograph(page, 'agents-built-in');

  await row.getByRole('button').last().click();
  await page.getByRole('menuitem', { name: 'Reset to defaults…' }).click();
  await page.getByRole('button', { name: 'Reset', exact: true }).click();
  await expect(row.getByText('Interactive')).toHaveAttribute('title', /^claude {hooks}/);
});

test('an enhanced run is followed, answered, messaged and interrupted', async ({ admin, member }) => {
  requires('bubblewrap');
  const { page, api } = admin;
  const workspace = await createWorkspace(admin, acpFiles());
  const agent = await api.agents.create({ name: 'Scripted', enhanced: ACP_COMMAND });
  const { id } = await api.runs.create({
    workspaceId: workspace.id,
    agentId: agent.id,
    task: 'Cap discounts at 30%',
  });
  await share(admin, workspace.id, member, ['view']);
  await Promise.all([page.goto(`/runs/${id}`), member.page.goto(`/runs/${id}`)]);
  const conversation = page.getByRole('region', { name: 'Conversation' });
  const watched = member.page.getByRole('region', { name: 'Conversation' });

  await expect(conversation).toContainText('Math.min(discount, 0.3)');
  await expect(watched).toContainText('Waiting for someone who may steer');
  await page.getByText('Plan 1/3').click();
  await photograph(page, 'run-enhanced-asking');
  await conversation.getByRole('button', { name: 'Allow', exact: true }).click();
  await expect(watched).toContainText('First Admin chose “Allow”');
  await expect(conversation).toContainText('See the chart <b>here</b>.');
  await expect(conversation.locator('img')).toHaveCount(0);

  await page.getByRole('textbox', { name: 'Message' }).fill('Count');
  await page.keyboard.press('Enter');
  await expect(watched).toContainText('1 2 3');
  await photograph(page, 'run-enhanced-working');
  await page.getByRole('button', { name: 'Interrupt' }).click();
  await expect(conversation.getByText('Interrupted')).toBeInViewport();

  await api.runs.close({ id });
  await page.reload();
  await expect(conversation).toContainText('Discounts now stop at 30%');
  await photograph(page, 'run-enhanced-ended');
});
