import type { Page } from '@playwright/test';
import { startPushService } from '../inbox/push-service.ts';
import { createWorkspace, launchScript } from '../runs/launching.ts';
import { copyRun } from '../runs/many-runs.ts';
import { expect, photograph, requires, test } from './fixtures.ts';

const column = (page: Page, name: string) => page.getByRole('region', { name });
const LIVE = { ended_at: null, ending: null, exit_code: null };
const stats = (files: number, additions: number, deletions: number) =>
  JSON.stringify({ files, additions, deletions });

test('the board follows runs without asking, and its filters are in its address', async ({
  admin,
  member,
  server,
}) => {
  requires('bubblewrap');
  const { page, api } = admin;
  const [shop, other] = [await createWorkspace(admin), await createWorkspace(admin)];
  await api.resources.rename({ id: shop.id, name: 'Shop' });
  await page.context().grantPermissions(['notifications']);
  await page.goto('/runs');
  await expect(page.getByText('No runs yet')).toBeVisible();

  const run = await launchScript(admin, shop.id, 'seq 3 > a.txt; sleep 600', {
    task: 'Count to <b>three</b>',
  });
  await expect(column(page, 'Working')).toContainText('Count to <b>three</b>');
  await expect.poll(async () => (await api.runs.diff({ id: run.id })).files).toHaveLength(1);
  await api.runs.close({ id: run.id });
  await expect(column(page, 'Finished')).toContainText('1 file+3Unmetered');

  const copies = [
    {
      name: 'Move checkout to the new payments API',
      ...LIVE,
      state: 'needs-attention',
      attention: 'permission',
      problem: 'It asks to run npm install stripe@19.',
      cost_micros: 840_000,
    },
    {
      name: 'Translate the order emails',
      ...LIVE,
      state: 'needs-attention',
      attention: 'login',
      problem: 'Its login has expired.',
    },
    {
      name: 'Find why the nightly export is slow on orders with more than a thousand lines',
      ...LIVE,
      state: 'running',
      cost_micros: 120_000,
    },
    {
      name: 'Add an index to coupons',
      ...LIVE,
      state: 'needs-attention',
      attention: 'input',
      owner_id: member.id,
    },
    {
      name: 'Round discounted totals',
      state: 'merged',
      summary:
        '## Done\n**Totals** now round to whole cents in `totalOf`. I added tests for coupons that leave half a cent, and updated the invoice template to match.',
      stats: stats(4, 86, 12),
      cost_micros: 1_370_000,
    },
    {
      name: 'Upgrade the test runner',
      state: 'failed',
      problem: 'The agent exited with status 2.',
      stats: stats(2, 1204, 977),
      cost_micros: 3000,
    },
    { name: 'An old experiment', archived_at: 1 },
  ];
  copyRun(
    server,
    run.id,
    copies.map((copy) => ({ agent_name: 'Claude Code', ...copy })),
  );
  await expect(column(page, 'Needs you').getByRole('link')).toHaveText([/login has expired/, /npm install/]);
  await expect(page.getByRole('link', { name: 'Runs 2 waiting for you' })).toBeVisible();
  await expect(column(page, 'Working')).toContainText('Waiting for Second Member');
  await expect(page.getByRole('link', { name: /Round discounted/ })).toContainText(
    /totalsTotals now round.*4 files\+86−12\$1\.37/,
  );
  await photograph(page, 'board');

  await page.getByRole('radio', { name: 'Mine' }).click();
  await expect(column(page, 'Working').getByRole('link')).toHaveCount(1);
  await page.getByRole('button', { name: 'Archived' }).click();
  await page.getByLabel('Workspace', { exact: true }).selectOption('Shop');
  await expect(page).toHaveURL(`/runs?workspace=${shop.id}&mine=true&archived=true`);
  await page.reload();
  await expect(column(page, 'Archived').getByRole('link')).toHaveText([/An old experiment/]);
  await page.goto(`/runs?workspace=${other.id}`);
  await expect(page.getByText('No runs match')).toBeVisible();
});

test('a notification reaches a closed app, and opens its run', { tag: '@whole-browser' }, async ({
  admin,
}) => {
  requires('bubblewrap');
  const { page, api } = admin;
  const context = page.context();
  const service = await startPushService();
  const device = service.subscribe((await api.push.get({})).publicKey);
  const { id: workspaceId } = await createWorkspace(admin);
  await launchScript(admin, workspaceId, 'sleep 600');

  // The browser's own push service is never asked: this subscription is the stand-in's.
  await context.addInitScript(
    ({ subscription, publicKey }) => {
      const held = { toJSON: () => subscription, unsubscribe: async () => localStorage.removeItem('held') };
      PushManager.prototype.getSubscription = async () => (localStorage.getItem('held') ? held : null);
      PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
        if (applicationServerKey !== publicKey) throw new Error("Not the server's key");
        localStorage.setItem('held', 'true');
        return held;
      };
    },
    { subscription: device.subscription, publicKey: device.publicKey },
  );
  await context.grantPermissions(['notifications']);
  const devTools = await context.newCDPSession(page);
  const registered = new Promise<string>((resolve) =>
    devTools.on(
      'ServiceWorker.workerRegistrationUpdated',
      ({ registrations: [first] }) => first && resolve(first.registrationId),
    ),
  );
  await devTools.send('ServiceWorker.enable');

  await page.goto('/runs');
  await page.getByRole('button', { name: 'Turn on' }).click();
  await expect(page.getByRole('complementary', { name: 'Get notified' })).toBeHidden();
  await page.goto('about:blank');

  const run = await launchScript(admin, workspaceId, 'exit 2', { task: 'Upgrade the test runner' });
  await expect.poll(() => device.received).toHaveLength(1);
  const [worker] = context.serviceWorkers();
  // Chromium forgets a notification if it is asked for its list while that one is on its way to the screen.
  await worker.evaluate(`self.showing = new Promise((resolve) => {
    const show = registration.showNotification.bind(registration);
    registration.showNotification = (...given) => show(...given).then(resolve);
  }); null`);
  await devTools.send('ServiceWorker.deliverPushMessage', {
    origin: admin.url,
    registrationId: await registered,
    data: JSON.stringify(device.received[0]),
  });
  await worker.evaluate('showing');
  const shown = 'registration.getNotifications().then((all) => all.map(({ title, body }) => [title, body]))';
  await expect
    .poll(() => worker.evaluate(shown))
    .toEqual([[run.name, 'Failed: The agent exited with status 2.']]);
  // Only a person's click may open a window, so the test sees which one is asked for.
  const opened = await worker.evaluate(`new Promise(async (resolve) => {
    clients.openWindow = resolve;
    const [notification] = await registration.getNotifications();
    dispatchEvent(Object.assign(new NotificationEvent('notificationclick', { notification }), { waitUntil() {} }));
  })`);
  expect(opened).toBe(`/runs/${run.id}`);

  await page.goto('/settings/notifications');
  const toggle = page.getByRole('switch', { name: 'Notify me on this device' });
  await expect(toggle).toBeChecked();
  await photograph(page, 'settings-notifications');
  await toggle.click();
  await expect
    .poll(() => page.evaluate("fetch('/api/v1/push').then((answer) => answer.json())"))
    .toMatchObject({ subscribed: false });
  service.stop();
});
