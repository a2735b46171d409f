// The product from its printed link to a pulled branch, by two people who use nothing but their browsers and git.
import { readFile } from 'node:fs/promises';
import type { Page } from '@playwright/test';
import { Clone, removeScratchDirs } from '../repositories/clones.ts';
import { aether } from '../support/cli.ts';
import { PASSWORD } from '../support/people.ts';
import { clickAfter, editorOf, statusOf } from './documents.ts';
import { expect, photograph, requires, test } from './fixtures.ts';
import { cellOf, dropFile, gridRow } from './notebooks.ts';
import { pick } from './shell-screens.ts';

test.afterAll(removeScratchDirs);

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).first();
const terminalOf = (page: Page) => page.getByRole('region', { name: 'Terminal' });

async function join(page: Page, link: string, person: { name: string; email: string; org?: string }) {
  await page.goto(link);
  if (person.org) await page.getByLabel('Org name').fill(person.org);
  await page.getByLabel('Your name').fill(person.name);
  await page.getByLabel('Email').fill(person.email);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await expect(page).toHaveURL(/\/library$/);
}

async function shareOpenPage(page: Page, name: string, level: string) {
  await button(page, 'Share').click();
  await pick(page, 'Add a person or group', name);
  await page.getByLabel('Access level').selectOption({ label: level });
  await button(page, 'Add').click();
  await expect(page.getByRole('list', { name: 'Who ends up with access' })).toContainText('Second Member');
  await button(page, 'Done').click();
}

test('two people ask, decide and build', async ({ page: lead, browser, server }) => {
  requires('git', 'bubblewrap');
  test.slow();
  const second = await (await browser.newContext()).newPage();
  const follow = () => second.goto(lead.url());
  const fromGuide = async (step: number) => {
    await lead.goto('/library');
    await lead.getByRole('region', { name: 'Sample guide' }).getByRole('link').nth(step).click();
  };

  await test.step('set up an org, add the sample, and invite someone', async () => {
    await join(lead, server.setupLink, { org: 'Example', name: 'First Admin', email: 'admin@example.com' });
    await button(lead, 'Add a sample').click();
    await expect(lead.getByRole('region', { name: 'Sample guide' })).toBeVisible({ timeout: 60_000 });
    await photograph(lead, 'three-steps-1-sample');

    await lead.goto('/settings/members');
    await button(lead, 'Invite').click();
    await button(lead, 'Create link').click();
    const link = await lead.getByRole('figure', { name: 'invite link' }).innerText();
    await join(second, link, { name: 'Second Member', email: 'member@example.com' });
    await lead.goto('/library?view=mine');
    await lead.getByRole('row').getByRole('link', { name: 'Sample' }).click();
    await shareOpenPage(lead, 'Everyone', 'Can edit');
  });

  await test.step('ask: join a dropped file to the sales data', async () => {
    await fromGuide(0);
    await expect(lead.getByRole('img', { name: /^line chart/ })).toBeVisible();
    await follow();
    await expect(lead.getByRole('img', { name: 'Second Member' })).toBeVisible();
    await photograph(lead, 'three-steps-2-notebook');

    await dropFile(
      cellOf(lead, 1),
      'targets.csv',
      'region;target\nEurope;250.000,00\nAsia Pacific;120.000,50\n',
    );
    await expect(gridRow(cellOf(lead, 7), 2)).toHaveText(['Asia Pacific', '120000.50']);
    await button(lead, 'Add SQL cell').click();
    await lead.keyboard.insertText(
      'select region, count(*) as orders, target from orders join targets using (region) group by all order by 1',
    );
    await expect(cellOf(second, 8)).toContainText('join targets');
    await lead.keyboard.press('Control+Enter');
    await cellOf(second, 8).scrollIntoViewIfNeeded();
    await expect(gridRow(cellOf(second, 8), 2)).toHaveText(['Europe', /^\d{4}$/, '250000.00']);
    await photograph(second, 'three-steps-3-result');
  });

  await test.step('decide: edit the plan together, and export it', async () => {
    await fromGuide(1);
    await expect(editorOf(lead)).toBeVisible();
    await follow();
    await clickAfter(second, 'Add them, up to a cap.');
    await second.keyboard.type(' Finance prefers 25%.');
    await expect(editorOf(lead)).toContainText('Finance prefers 25%.');
    await clickAfter(lead, 'Find the cause in the data');
    await lead.keyboard.type('\nAgree on 25%');
    await expect(editorOf(second)).toContainText('Agree on 25%');
    await expect(statusOf(lead)).toHaveText('Saved');
    await photograph(lead, 'three-steps-4-plan');

    await button(second, 'More actions').click();
    const [download] = await Promise.all([
      second.waitForEvent('download'),
      second.getByRole('menuitem', { name: 'Export as Markdown', exact: true }).click(),
    ]);
    expect(await readFile(await download.path(), 'utf8')).toMatch(
      /Finance prefers 25%\.[\s\S]*- \[ \] Agree on 25%/,
    );
  });

  await test.step('build: launch the agent, answer it, review its diff and close the run', async () => {
    await lead.getByRole('link', { name: 'Workspaces' }).click();
    await lead.getByRole('link', { name: 'sample-shop' }).click();
    await shareOpenPage(lead, 'Second Member', 'Viewer');
    await button(lead, 'Launch a run').click();
    await lead.getByRole('textbox', { name: 'Task' }).fill('Cap discounts at 25%');
    await lead.keyboard.press('Control+Enter');
    await expect(terminalOf(lead)).toContainText('at what percentage?');
    await follow();
    await terminalOf(lead).click();
    await lead.keyboard.type('25\n');
    await expect(terminalOf(second)).toContainText('close the run to publish');
    await photograph(lead, 'three-steps-5-terminal');

    await second.getByRole('tab', { name: 'Changes' }).click();
    await expect(second.getByRole('region', { name: 'pricing.mjs' })).toContainText('MAX_DISCOUNT_PCT = 25');
    await button(lead, 'Close run').click();
    await button(lead, 'Close and publish').click();
    await expect(second.getByRole('status', { name: 'State' })).toHaveText('Completed');
    await photograph(second, 'three-steps-6-changes');
  });

  await test.step('pull its branch', async () => {
    const clone = new Clone();
    await clone.git('init', '--quiet');
    const options = { cwd: clone.dir, env: { AETHER_CONFIG_DIR: `${clone.dir}/.git/aether` } };
    await aether(['login', server.url, '--email', 'member@example.com', '--password-stdin'], {
      ...options,
      stdin: PASSWORD,
    });
    const command = await second.getByRole('figure', { name: 'pull command' }).innerText();
    const branch = (await aether(command.split(' ').slice(1), options)).stdout.trim();
    expect(await clone.git('show', `${branch}:pricing.mjs`)).toContain('MAX_DISCOUNT_PCT = 25');
    expect(await clone.git('log', '-1', '--format=%ae', branch)).toBe('admin@example.com');
  });
  await second.context().close();
});
