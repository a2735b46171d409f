import type { Page } from '@playwright/test';
import { createWorkspace, HOLD, launchScript, letGo } from '../runs/launching.ts';
import { share } from '../support/people.ts';
import { expect, photograph, requires, test } from './fixtures.ts';

requires('git', 'bubblewrap');

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const stepsOf = (page: Page) => page.getByRole('list', { name: 'Steps' });
const stateOf = (page: Page) => page.getByRole('status', { name: 'State' });

test('a run queues, is set up, paused, messaged and handed over', async ({ server, admin, member }) => {
  test.slow();
  const { page } = admin;
  const { id } = await createWorkspace(admin);
  await page.goto(`/workspaces/${id}?view=settings`);
  await button(page, 'Add variable').click();
  await page.getByRole('dialog').getByLabel('Name').fill('NPM_TOKEN');
  await page.getByRole('dialog').getByLabel('Value').fill('hunter22');
  await button(page, 'Save').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await page.getByLabel('Set-up script').fill(`echo "Installing with $NPM_TOKEN"\n${HOLD}`);
  await button(page, 'Save script').click();
  await page.getByLabel('Runs at once').fill('1');
  await page.getByLabel('Time limit').fill('2h');
  await button(page, 'Save limits').click();
  await expect(page.getByText('Limits saved')).toBeVisible();
  await photograph(page, 'workspace-run-settings');

  const first = await launchScript(admin, id, 'true');
  const script = 'echo "$1" > notes.md; read -r line; echo "heard $line"';
  const run = await launchScript(admin, id, script, { mode: 'interactive', task: 'Explain the totals' });
  await page.goto(`/runs/${run.id}`);
  await expect(stepsOf(page)).toContainText('Queued, and next in line');
  await admin.api.runs.kill({ id: first.id });
  await expect(page.getByRole('log', { name: 'Set-up output' })).toContainText('Installing with •••');
  await photograph(page, 'run-set-up');
  letGo(server, run);

  await button(page, 'Pause').click();
  await expect(stateOf(page)).toHaveText('Paused');
  await page.getByRole('textbox', { name: 'Message' }).fill('Mention the coupons');
  await page.keyboard.press('Enter');
  await expect(page.getByText('Waiting: Mention the coupons')).toBeVisible();
  await photograph(page, 'run-paused');
  await button(page, 'Resume').click();
  await expect(stateOf(page)).toHaveText('Completed');
  await expect(page.getByRole('region', { name: 'Terminal' })).toContainText('heard Mention the coupons');

  await share(admin, id, member, ['view', 'launch']);
  await share(admin, run.agent.id, member, ['view', 'use']);
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Hand over…' }).click();
  await button(page, 'Ask them').click();
  await member.page.goto('/inbox');
  await member.page.getByRole('link', { name: /asks you to take over/ }).click();
  await expect(button(member.page, 'Take over')).toBeVisible();
  await photograph(member.page, 'run-offered');
  await button(member.page, 'Take over').click();
  await expect(stepsOf(member.page)).toContainText('Running the set-up script');
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeHidden();

  await member.page.goto('/settings');
  await button(member.page, 'Add teammate').click();
  await member.page.getByLabel('Teammate', { exact: true }).selectOption(admin.id);
  await expect(member.page.getByRole('dialog')).toContainText('can read your home');
  await button(member.page, 'Allow').click();
  await expect(page.getByRole('textbox', { name: 'Message' })).toBeVisible();
  await photograph(member.page, 'settings-steering');
});
