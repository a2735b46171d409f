import type { Page } from '@playwright/test';
import { Clone, gitUrl, pushedWorkspace, removeScratchDirs } from '../repositories/clones.ts';
import { HOST_ADDRESS, startRemoteHost } from '../repositories/remote-host.ts';
import { aether } from '../support/cli.ts';
import { share } from '../support/people.ts';
import { expect, photograph, requires, test } from './fixtures.ts';

test.afterAll(removeScratchDirs);

const FILES = {
  'README.md': '# Shop\n\nPrices and discounts.\n',
  'src/prices.ts': `/** What an order costs, in cents. */
export interface Order {
  lines: { price: number; count: number }[];
  coupon?: string;
}

export function totalOf(order: Order): number {
  const sum = order.lines.reduce((total, line) => total + line.price * line.count, 0);
  return order.coupon === 'SPRING' ? sum * 0.9 : sum;
}
`,
};

const terminalOf = (page: Page) => page.getByRole('region', { name: 'Terminal' });
const controlOf = (page: Page) => page.getByRole('status', { name: 'Terminal status' });
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

async function enter(page: Page, line: string) {
  await terminalOf(page).click();
  await page.keyboard.type(`${line}\n`);
}

async function inspect(page: Page, name: string) {
  await photograph(page, name);
}

test('a workspace is added by pushing to it, or from an address', async ({ admin, member }) => {
  const { page } = admin;
  const clone = await Clone.withFiles(FILES, 'trunk');
  await clone.git('branch', 'release', await clone.commit({ 'NOTES.md': 'Soon\n' }, 'Add release notes'));

  await page.goto('/workspaces');
  await button(page, 'Add workspace').first().click();
  await page.getByRole('radio', { name: 'From my computer' }).click();
  await page.getByLabel('Name').fill('Pushed');
  await page.keyboard.press('Enter');
  const commands = await page.getByRole('figure', { name: 'push commands' }).innerText();
  await inspect(page, 'workspace-empty');
  await clone.git('push', gitUrl(admin, { clonePath: commands.match(/\/git\/\S+/)?.[0] as string }), 'HEAD');
  await expect(page.getByText('A run starts from trunk')).toBeVisible();

  const host = await startRemoteHost(clone.dir, (request, response) => {
    return !request.url?.startsWith('/team/shop.git') && response.writeHead(404).end();
  });
  await page.getByRole('link', { name: 'Workspaces' }).first().click();
  await button(page, 'Add workspace').click();
  await page.getByLabel('Repository URL').fill(`http://${HOST_ADDRESS}:${host.port}/taem/shop.git`);
  await expect(page.getByLabel('Name')).toHaveValue('shop');
  await inspect(page, 'workspace-add');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('No git repository was found');
  await inspect(page, 'workspace-failed');
  await page.getByLabel('Repository URL').fill(`http://${HOST_ADDRESS}:${host.port}/team/shop.git`);
  await button(page, 'Try again').click();

  await page.getByRole('tab', { name: 'Branches' }).click();
  host.stop();
  await button(page, 'Actions for release').click();
  await page.getByRole('menuitem', { name: 'Make the base branch' }).click();
  await expect(page.getByRole('row', { name: /release/ }).first()).toContainText('Base');
  await inspect(page, 'workspace-branches');
  await page.getByRole('link', { name: 'trunk' }).click();
  await expect(page.getByRole('table', { name: 'Commits' })).toContainText('Add release notes');
  await inspect(page, 'workspace-commits');

  const id = new URL(page.url()).pathname.split('/').at(-1) as string;
  await share(admin, id, member, ['view']);
  await member.page.goto(`/workspaces/${id}?view=branches`);
  await expect(member.page.getByRole('link', { name: 'trunk' })).toBeVisible();
  await expect(member.page.getByRole('button', { name: /Launch|Actions for|Share/ })).toHaveCount(0);
  await page.goto('/workspaces');
  await expect(page.getByRole('row')).toHaveCount(3);
  await inspect(page, 'workspaces');
});

test('two people follow a run from its launch to its branch', async ({ admin, member, server }) => {
  requires('bubblewrap');
  test.slow();
  const { page } = admin;
  const { id: workspaceId, clone } = await pushedWorkspace(admin, 'Shop', FILES);
  await share(admin, workspaceId, member, ['view']);
  await member.page.goto('/runs');

  await test.step('define an agent', async () => {
    await page.goto('/agents');
    await button(page, 'New agent').first().click();
    await page.getByLabel('Name').fill('Shell');
    await page.getByLabel('Interactive command').fill(`env 'PS1=shop$ `);
    await expect(page.getByRole('alert')).toContainText('not closed');
    await page.getByLabel('Interactive command').fill(`env 'PS1=shop$ ' TASK={task} sh`);
    const words = page.getByRole('list', { name: 'Interactive arguments' }).getByRole('listitem');
    await expect(words).toHaveText(['env', 'PS1=shop$', 'TASK={task}', 'sh']);
    await inspect(page, 'agent-dialog');
    await button(page, 'Create agent').click();
    await expect(page.getByRole('table', { name: 'Agents' }).getByTitle(`env 'PS1=shop$ '`)).toBeVisible();
    await inspect(page, 'agents');
  });

  await test.step('launch it', async () => {
    await page.goto(`/workspaces/${workspaceId}`);
    await button(page, 'Launch a run').first().click();
    await page
      .getByRole('textbox', { name: 'Task' })
      .fill('Round discounted totals\n\nA total must be a whole number of cents.');
    await page.keyboard.press('Escape');
    await button(page, 'Launch a run').first().click();
    await expect(page.getByRole('textbox', { name: 'Task' })).toHaveValue(/whole number/);
    await inspect(page, 'launch');
    await page.keyboard.press('Control+Enter');
    await expect(controlOf(page)).toHaveText('You have control');
    await enter(page, 'echo "$TASK"; ls --color');
    await expect(terminalOf(page)).toContainText('whole number of cents');
  });
  const runId = new URL(page.url()).pathname.split('/').at(-1) as string;

  await test.step('a viewer watches, and can neither type nor close', async () => {
    await member.page.getByRole('region', { name: 'Working' }).getByRole('link').click();
    await expect(controlOf(member.page)).toContainText('First Admin has control');
    await expect(terminalOf(member.page)).toContainText('whole number of cents');
    await expect(member.page.getByRole('button', { name: /control|Close run/ })).toHaveCount(0);
    await enter(member.page, 'touch intruded');
    await inspect(member.page, 'run-watching');
  });

  await test.step('changes show as they are made', async () => {
    await member.page.getByRole('tab', { name: 'Changes' }).click();
    await expect(member.page.getByText('No changes yet')).toBeVisible();
    await enter(
      page,
      `sed -i 's/sum \\* 0.9/Math.round(&)/' src/prices.ts; echo '<b>Rounded</b>' > CHANGES.md`,
    );
    const file = member.page.getByRole('region', { name: 'src/prices.ts' });
    await expect(file.getByRole('insertion')).toContainText('Math.round(sum * 0.9)');
    await expect(member.page.getByRole('region', { name: 'CHANGES.md' })).toContainText('<b>Rounded</b>');
    await inspect(member.page, 'run-changes');
    await inspect(page, 'run-terminal');
  });

  await test.step('the terminal comes back after the server is killed', async () => {
    await server.kill();
    await expect(controlOf(page)).toContainText('Reconnecting');
    await server.start();
    await expect(controlOf(page)).toHaveText('You have control');
  });

  await test.step('control is taken over visibly', async () => {
    await share(admin, runId, member, ['view', 'steer']);
    await member.page.getByRole('tab', { name: 'Terminal' }).click();
    await button(member.page, 'Take control').click();
    await expect(controlOf(page)).toContainText('Second Member has control');
    await enter(member.page, 'echo $((6 * 7))nd');
    await expect(terminalOf(page)).toContainText('42nd');
  });

  await test.step('close it, and pull its branch', async () => {
    await button(page, 'Close run').click();
    await button(page, 'Close and publish').click();
    await expect(member.page.getByRole('status', { name: 'State' })).toHaveText('Completed');
    const command = await page.getByRole('figure', { name: 'pull command' }).innerText();
    const { stdout } = await aether(command.split(' ').slice(1), { as: admin, cwd: clone.dir });
    expect(await clone.git('diff', '--name-only', 'main', stdout.trim())).toBe('CHANGES.md\nsrc/prices.ts');
    await page.reload();
    await expect(terminalOf(page)).toContainText('42nd');
    await inspect(page, 'run-completed');
  });
});

test("no viewer answers a program's queries, and a killed run keeps its work", async ({ admin }) => {
  requires('bubblewrap');
  const { page, api } = admin;
  const { id: workspaceId } = await pushedWorkspace(admin, 'Shop', FILES);
  const listens = String.raw`stty raw -echo; printf '\033[?1004h'; head -c 1 > first.txt; printf '\033[c\033[6nasked'; cat -v > heard.txt`;
  const agent = await api.agents.create({
    name: 'Scripted',
    interactive: ['sh', '-c', listens],
    headless: ['sh', '-c', 'eval "$(echo "$0" | tail -n 1)"', '{task}'],
  });
  const launch = (task: string, mode?: 'headless') =>
    api.runs.create({ workspaceId, agentId: agent.id, task, mode });
  await launch('Drop the old coupon\nsed -i /coupon/d src/prices.ts; seq 12 > list.txt', 'headless');
  await launch('Upgrade the test runner\nexit 2', 'headless');
  const { id } = await launch('Listen to the terminal');

  await page.goto(`/runs/${id}`);
  await expect(controlOf(page)).toHaveText('You have control');
  await terminalOf(page).click();
  await page.keyboard.type('x');
  await expect(terminalOf(page)).toContainText('asked');
  await page.reload();
  await expect(controlOf(page)).toHaveText('You have control');
  await terminalOf(page).click();
  await page.keyboard.type('end');
  await page.keyboard.press('Shift+Escape');
  await expect(button(page, 'Release control')).toBeFocused();
  await page.getByRole('tab', { name: 'Changes' }).click();
  const heard = page.getByRole('region', { name: 'heard.txt' }).getByRole('insertion');
  await expect(heard).toHaveText(/^\^\[\[\?[\d;]+c\^\[\[\d+;\d+Rend$/);

  await page.goto('/runs');
  await expect(page.getByRole('region', { name: 'Finished' }).getByRole('link')).toHaveCount(2);
  await inspect(page, 'runs');
  await page.getByRole('link', { name: /Listen to the terminal/ }).click();
  await button(page, 'More actions').click();
  await page.getByRole('menuitem', { name: 'Kill run' }).click();
  await button(page, 'Kill run').click();
  await expect(page.getByRole('status', { name: 'State' })).toHaveText('Interrupted');
  await expect(page.getByRole('region', { name: 'Published branch' })).toContainText('2 files changed');
  await inspect(page, 'run-interrupted');
});
