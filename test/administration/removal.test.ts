import { expect, onTestFinished, test } from 'vitest';
import { insertResource } from '../../src/server/access/resources/tree.ts';
import { dashboardOf } from '../dashboards/rig.ts';
import { createWorkspace, ended, HOLD, launchScript, printed, repositoryOf } from '../runs/launching.ts';
import { handleOn, scheduleOf, useWorld } from '../schedules/rig.ts';
import { addMember, joinBy, share } from '../support/people.ts';
import { startReceiver } from '../support/receivers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore(
  'removing a member',
  (store) => {
    const world = useWorld({ store, env: { AETHER_ALLOWED_HOSTS: '127.0.0.1' } });
    const HIDDEN = { code: 'not_found' };

    test('transfers what they own, shared as it was, and no schedule goes on by itself', async () => {
      const { server, admin, member: heir } = world;
      const leaver = await addMember(admin, 'Third Member');
      const reader = await addMember(admin, 'Fourth Member');
      await share(heir, heir.homeFolderId, admin, ['view']);
      await share(leaver, leaver.homeFolderId, reader, ['view']);
      const { id } = await leaver.api.notebooks.create({ name: 'Revenue', cells: [{ source: 'select 1' }] });
      const schedule = await scheduleOf(leaver, { notebookId: id, cron: '0 * * * *' });
      const chat = await server.platform.store.transact(async (tx) => {
        return insertResource(
          tx,
          { userId: leaver.id, orgId: leaver.org.id },
          { type: 'chat', name: 'Private' },
          0,
        );
      });
      expect((await admin.api.members.holdings({ id: leaver.id })).items).toEqual([
        { type: 'notebook', count: 1 },
        { type: 'schedule', count: 1 },
      ]);
      await expect(admin.api.members.remove({ id: leaver.id, transferTo: leaver.id })).rejects.toThrow(
        'who stays',
      );
      await admin.api.members.remove({ id: leaver.id, transferTo: heir.id });

      const notebook = await reader.api.resources.get({ id });
      expect(notebook.owner.id).toBe(heir.id);
      expect((await heir.api.resources.get({ id: notebook.parentId })).name).toBe('From Third Member');
      await expect(admin.api.resources.get({ id })).rejects.toMatchObject(HIDDEN);
      for (const own of [chat, leaver.homeFolderId])
        await expect(heir.api.resources.get({ id: own })).rejects.toMatchObject(HIDDEN);

      const inherited = handleOn(heir, schedule.id);
      await server.advance(2 * 3_600_000);
      expect(await inherited.history()).toEqual([]);
      expect(await inherited.get()).toMatchObject({ paused: true, proposedBy: 'Its former owner' });
      expect(await inherited.notices()).toMatchObject([{ kind: 'schedule_proposed' }]);
      await inherited.accept();
      expect(await inherited.rows()).toEqual([[1]]);
    });

    test('their dashboard lends no data, and tells its heir to publish it again', async () => {
      const { admin, member: reader } = world;
      const leaver = await addMember(admin, 'Third Member');
      const table = await leaver.api.tables.upload({ name: 'sales.csv' }, { body: 'total\n7\n' });
      const widget = { title: 'Total', sql: 'select total from sales', tables: { sales: table.id } };
      const { id, rows } = await dashboardOf(leaver, [widget]);
      await share(leaver, id, reader, ['view', 'view_with_data']);
      expect(await rows('Total', {}, reader)).toEqual([['7']]);

      await admin.api.members.remove({ id: leaver.id, transferTo: admin.id });
      await expect(rows('Total', {}, reader)).rejects.toMatchObject({ code: 'forbidden' });
      const changes = async () => (await admin.api.dashboards.get({ id })).draft.changes;
      expect(await changes()).toMatchObject([{ what: expect.stringContaining('publisher has left') }]);
      await admin.api.dashboards.publish({ id });
      expect(await changes()).toEqual([]);
      expect(await rows('Total', {}, reader)).toEqual([['7']]);
    });

    test('stops their runs and keeps the work; their webhooks and tokens do not return with them', async () => {
      const { server, admin } = world;
      const leaver = await addMember(admin, 'Third Member');
      const workspace = await createWorkspace(admin);
      await share(admin, workspace.id, leaver, ['view', 'launch']);
      const receiver = await startReceiver();
      onTestFinished(receiver.stop);
      await leaver.api.webhooks.create({ name: 'Chat', url: receiver.url });
      const run = await launchScript(leaver, workspace.id, `echo kept > work.txt; echo begun; ${HOLD}`);
      await printed(leaver, run, 'begun');

      await admin.api.members.remove({ id: leaver.id, transferTo: admin.id });
      const stopped = await ended(admin, run);
      expect(stopped).toMatchObject({
        owner: { id: leaver.id },
        problem: { message: expect.stringContaining('has left the org') },
      });
      expect(await repositoryOf(server, workspace.id)('show', `${stopped.branch}:work.txt`)).toContain(
        'kept',
      );

      const back = await joinBy((await admin.api.invites.create({})).link, {
        name: 'Back',
        email: leaver.email,
      });
      expect((await back.api.webhooks.list({})).items).toEqual([]);
      await expect(leaver.api.auth.me({})).rejects.toMatchObject({ code: 'unauthenticated' });
    });
  },
  ['git', 'bubblewrap'],
);
