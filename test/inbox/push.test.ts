import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Api, createClient } from '../../src/common/operations/client.ts';
import { routesOf } from '../../src/common/operations/contract.ts';
import { operations } from '../../src/common/operations/index.ts';
import { notify } from '../../src/server/inbox/index.ts';
import { DAY, HOUR } from '../../src/server/platform/index.ts';
import { createWorkspace, launchScript } from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { createDevice, startPushService } from './push-service.ts';

const browserOf = ({ url, cookie }: Person) =>
  createClient({ url, headers: { cookie } }, routesOf(operations));

describeOnEachStore(
  'Web Push',
  (store) => {
    let server: InProcessServer;
    let service: Awaited<ReturnType<typeof startPushService>>;
    let admin: Person;
    const lookedUp: string[] = [];

    beforeAll(async () => {
      async function resolve(host: string) {
        lookedUp.push(host);
        return ['127.0.0.1'];
      }
      server = await startTestServer({ store, resolve, env: { AETHER_ALLOWED_HOSTS: 'push.example' } });
      service = await startPushService('push.example');
      admin = await firstAdmin(server);
    });
    afterAll(async () => {
      service.stop();
      await server.stop();
    });

    async function subscribe(api: Api) {
      const device = service.subscribe((await api.push.get({})).publicKey);
      await api.push.subscribe(device.subscription);
      return device;
    }

    /** A member who is told that something shared with them has failed. */
    async function reader() {
      const member = await addMember(admin);
      const { id } = await admin.api.documents.create({ name: '語'.repeat(200) });
      await share(admin, id, member, ['view']);
      async function tell(note?: string) {
        const { store, now } = server.platform;
        await store.transact((tx) =>
          notify(tx, { userId: member.id, kind: 'run_failed', resourceId: id, note }, now()),
        );
        await server.advance(0);
      }
      return { member, id, tell };
    }

    test("each of the owner's devices is told how a run ended, with the same key after a restart", async () => {
      const devices = [await subscribe(admin.api), await subscribe(browserOf(admin))];
      await server.restart();
      const workspace = await createWorkspace(admin);
      const done = await launchScript(admin, workspace.id, 'true', { task: 'Fix the <b>tötals</b>' });
      const failed = await launchScript(admin, workspace.id, 'exit 2', { task: 'Break' });
      await until(() => devices.every(({ received }) => received.length === 2));
      for (const { received } of devices) {
        expect(received).toContainEqual({ title: done.name, body: 'Finished', path: `/runs/${done.id}` });
        expect(received).toContainEqual({
          title: 'Break',
          body: expect.stringMatching(/^Failed: .*2/),
          path: `/runs/${failed.id}`,
        });
      }
    });

    test('a long note is cut to fit, and a busy service is tried again, through a restart, for a day', async () => {
      const { member, tell } = await reader();
      const device = await subscribe(member.api);
      device.status = 503;
      await tell('\x01😀'.repeat(2000));
      await server.restart();
      device.status = 201;
      await server.advance(HOUR);
      expect(device.received).toMatchObject([{ body: expect.stringMatching(/😀…$/) }]);

      device.status = 429;
      await tell();
      device.status = 201;
      await server.advance(DAY);
      expect(device.received).toHaveLength(1);
    });

    test('nothing is sent about what the member may no longer view, or has read', async () => {
      const { member, id, tell } = await reader();
      const device = await subscribe(member.api);
      for (const meanwhile of [() => member.api.inbox.markRead({}), () => share(admin, id, member, null)]) {
        device.status = 500;
        await tell();
        await meanwhile();
        device.status = 201;
        await server.advance(HOUR);
      }
      expect(device.attempts).toBeGreaterThanOrEqual(2);
      expect(device.received).toEqual([]);
    });

    test.each([404, 410])('a subscription ends when its service answers %i', async (status) => {
      const { member, tell } = await reader();
      const device = await subscribe(member.api);
      device.status = status;
      await tell();
      await tell();
      expect([device.attempts, (await member.api.push.get({})).subscribed]).toEqual([1, false]);
    });

    test('a subscription ends with its sign-in, and when someone else takes the browser', async () => {
      const { member, tell } = await reader();
      const [signedOut, taken] = [await subscribe(browserOf(member)), await subscribe(member.api)];
      await browserOf(member).auth.signOut({});
      await (await addMember(admin)).api.push.subscribe(taken.subscription);
      await tell();
      expect([signedOut.attempts, taken.attempts]).toEqual([0, 0]);
    });

    test('the guard is asked when subscribing and again when sending, and a bad key is named', async () => {
      const { member, tell } = await reader();
      const { keys } = createDevice();
      await expect(
        member.api.push.subscribe({ endpoint: 'https://inside.example/1', keys }),
      ).rejects.toMatchObject({
        code: 'address_refused',
      });
      const offCurve = { ...keys, p256dh: `B${'A'.repeat(86)}` };
      await expect(
        member.api.push.subscribe({ endpoint: 'https://push.example/1', keys: offCurve }),
      ).rejects.toThrow('keys.p256dh');

      const device = await subscribe(member.api);
      server.platform.config.allowedHosts.length = 0;
      lookedUp.length = 0;
      await tell();
      await server.advance(HOUR);
      expect([lookedUp, device.attempts]).toEqual([['push.example'], 0]);
    });
  },
  ['git', 'bubblewrap'],
);
