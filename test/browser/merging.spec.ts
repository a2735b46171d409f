import type { Page } from '@playwright/test';
import { Clone, pushedWorkspace, removeScratchDirs } from '../repositories/clones.ts';
import { aether } from '../support/cli.ts';
import { expect, photograph, requires, test } from './fixtures.ts';

test.afterAll(removeScratchDirs);

const PRICES = `export function totalOf(order: Order): number {
  const sum = order.lines.reduce((total, line) => total + line.price * line.count, 0);
  const rate = order.coupon === 'SPRING' ? 0.9 : 1;
  return sum * rate;
}
`;

/** Does its task, then what the review asks, then merges the base that it is handed. */
const AGENT = String.raw`case "$1" in
  *"git merge"*) git merge -X ours --no-edit $(grep -oE '[0-9a-f]{40}' <<< "$1" | tail -1) ;;
  *"Please address"*) echo "$1" > review.txt ;;
  *) sed -i 's/0.9 : 1/0.85 : FULL_PRICE/; s/return sum \* rate/return Math.round(sum * rate)/' src/prices.ts ;;
esac`;

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

async function inspect(page: Page, name: string) {
  await photograph(page, name);
}

test('a run is reviewed, updated from its base and merged', async ({ admin }) => {
  requires('bubblewrap');
  test.slow();
  const { page, api } = admin;
  const { id: workspaceId, clone, url } = await pushedWorkspace(admin, 'Shop', { 'src/prices.ts': PRICES });
  const agent = await api.agents.create({
    name: 'Scripted',
    headless: ['bash', '-c', AGENT, 'bash', '{task}'],
  });
  const { id } = await api.runs.create({ workspaceId, agentId: agent.id, task: 'Round the totals' });
  await page.goto(`/runs/${id}?view=changes`);
  await expect(page.getByText('Merges cleanly into main')).toBeVisible();

  await test.step('comments outlast a reload, and go as one message', async () => {
    await button(page, 'Comment on line 2').click();
    await button(page, 'Comment on line 3').click();
    await page
      .getByRole('textbox', { name: 'Comment on lines 2-3' })
      .fill('Where does FULL_PRICE come from?');
    await button(page, 'Comment on old line 4').click();
    await page.keyboard.type('Keep a test for this');
    await inspect(page, 'changes-commenting');
    await page.reload();
    await expect(page.getByText('Keep a test for this')).toBeVisible();
    await button(page, 'Send review…').click();
    await inspect(page, 'changes-review');
    await button(page, 'Send to agent').click();
    const heard = page.getByRole('region', { name: 'review.txt' });
    await expect(heard).toContainText('1. src/prices.ts, lines 2-3:');
    await expect(heard).toContainText('>   return sum * rate;');
    await expect(button(page, 'Send review…')).toBeHidden();
  });

  await test.step('a conflict names its file, and the agent resolves it', async () => {
    await clone.commit({ 'src/prices.ts': PRICES.replace('0.9', '0.8') });
    await clone.git('push', url, 'main');
    await expect(page.getByRole('list', { name: 'Conflicting files' })).toHaveText('src/prices.ts');
    await inspect(page, 'merge-conflict');
    expect((await aether(['merge', id], { as: admin })).stderr).toContain(
      'conflicts with main in src/prices.ts',
    );
    await button(page, 'Update from base').click();
  });

  await button(page, 'Merge…').click();
  await page.getByRole('radio', { name: 'Squash' }).click();
  await inspect(page, 'merge-dialog');
  await button(page, 'Merge').click();
  await expect(page.getByRole('status', { name: 'State' })).toHaveText('Merged');

  await page.goto(`/workspaces/${workspaceId}?view=files`);
  await page.getByRole('treeitem', { name: 'src' }).click();
  await inspect(page, 'workspace-files');
  await page.getByRole('treeitem', { name: 'prices.ts' }).click();
  await expect(page.getByRole('region', { name: 'src/prices.ts' })).toContainText('0.85 : FULL_PRICE');
  await inspect(page, 'workspace-file');
});

test('a workspace mirrors a remote, whose rewrite is taken after a look', async ({ admin }) => {
  const { page } = admin;
  const { id, clone, url } = await pushedWorkspace(admin, 'Mirrored');
  const remote = await Clone.from(clone.dir);
  await clone.commit({ 'a.txt': '' }, 'Add a draft');
  await clone.git('push', url, 'main');
  await remote.commit({ 'b.txt': '' }, 'Add the final text');

  await page.goto(`/workspaces/${id}?view=settings`);
  await button(page, 'Mirror a remote…').click();
  await page.getByLabel('Repository URL').fill(remote.dir);
  await button(page, 'Save and fetch').click();
  await expect(page.getByRole('dialog')).toBeHidden();
  await expect(page.getByRole('region', { name: 'Mirror status' })).toContainText('lacks 1 commit');
  await inspect(page, 'mirror-settings');
  await button(page, 'Review…').click();
  await expect(page.getByRole('dialog')).toContainText('Add a draft');
  await inspect(page, 'mirror-rewrite');
  await button(page, "Take the remote's history").click();

  await page.getByRole('tab', { name: 'Commits' }).click();
  await remote.commit({ 'c.txt': '' }, 'Go on');
  await button(page, 'Fetch now').click();
  await expect(page.getByRole('table', { name: 'Commits' })).toContainText(/Go on.*Add the final text/);
});
