import { expect, test } from 'vitest';
import { HOUR } from '../../src/server/platform/index.ts';
import { databaseOf } from '../notebooks/rig.ts';
import { share } from '../support/people.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { scheduleOf, useWorld } from './rig.ts';

describeOnEachStore(
  "a dashboard's schedule",
  (store) => {
    const world = useWorld({ store });

    async function published(...widgets) {
      const { dashboards, widgets: editing } = world.admin.api;
      const variables = [{ name: 'region', choices: ['north', 'south'], value: 'north' }];
      const { id } = await dashboards.create({ name: 'Sales', widgets, variables });
      await dashboards.publish({ id });
      async function republish(sql) {
        await editing.update({ id, widgetId: widgets[0].title, sql });
        await dashboards.publish({ id });
      }
      return { id, republish };
    }

    test('warms the cache, with its own values; a widget fails alone; its results outlast the cache', async () => {
      const { server, admin } = world;
      const { id } = await published(
        { title: 'Region', sql: 'select {{region}}' },
        { title: 'Broken', sql: 'select missing' },
      );
      await expect(scheduleOf(admin, { dashboardId: id, params: { region: 'west' } })).rejects.toThrow(
        'one of its choices',
      );
      const values = { region: 'south' };
      const schedule = await scheduleOf(admin, { dashboardId: id, params: values });
      const { status, error, steps } = await schedule.fire();
      expect([status, error.message]).toEqual([
        'failed',
        expect.stringContaining('1 of 2 widgets failed. Broken: '),
      ]);
      expect((await admin.api.dashboards.execute({ id, widgetId: 'Region', values })).cached).toBe(true);
      await admin.api.dashboards.refresh({ id, values });
      await server.advance(HOUR);
      expect((await admin.api.results.rows({ id: steps[0].resultId })).rows).toEqual([['south']]);
    });

    test("follows its owner's publishing, and waits with anyone else's", async () => {
      const { admin, member } = world;
      const { id, republish } = await published({ title: 'Total', sql: 'select 1' });
      await share(admin, id, member, ['view']);
      const [own, others] = await Promise.all(
        [admin, member].map((by) => scheduleOf(by, { dashboardId: id })),
      );
      await republish('select 2');
      expect([await own.rows(), await others.rows()]).toEqual([[[2]], [[1]]]);
      expect(await others.notices()).toMatchObject([{ kind: 'schedule_behind' }]);
      await others.accept();
      expect(await others.rows()).toEqual([[2]]);
    });

    test('borrows data only for what is still published, and never shows the SQL', async () => {
      const { admin, member } = world;
      const { connectorId } = await databaseOf(admin);
      const { id, republish } = await published({ title: 'Pay', sql: "select 'by person'", connectorId });
      await share(admin, id, member, ['view', 'view_with_data']);
      const schedule = await scheduleOf(member, { dashboardId: id });
      expect(await schedule.rows()).toEqual([['by person']]);
      const [{ steps }] = await schedule.history();
      expect((await member.api.results.get({ id: steps[0].resultId })).sql).toBe('');

      await republish("select 'in total'");
      expect(JSON.stringify(await member.api.schedules.review({ id: schedule.id }))).not.toContain('select');
      expect(await schedule.fire()).toMatchObject({ status: 'failed', steps: [{ resultId: null }] });
      expect((await schedule.get()).paused).toBe(true);
      await schedule.accept();
      expect(await schedule.rows()).toEqual([['in total']]);
    });
  },
  ['postgres'],
);
