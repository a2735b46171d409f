import { expect, test } from 'vitest';
import { FIRINGS_WITH_RESULTS, KEPT_FIRINGS } from '../../src/common/schedules/limits.ts';
import { HOUR, MINUTE } from '../../src/server/platform/index.ts';
import { AT_GATE, databaseOf, notebookOf, rowsOf } from '../notebooks/rig.ts';
import { addMember, share } from '../support/people.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { SELDOM, scheduleOf, untilDue, useWorld } from './rig.ts';

describeOnEachStore(
  "a notebook's schedule",
  (store) => {
    const world = useWorld({ store });

    test('fires when it is due, keeps its results, and shows them in the notebook', async () => {
      const { server, admin } = world;
      const notebook = await notebookOf(
        admin,
        'select sum(n)::int from numbers',
        { name: 'numbers', source: 'from range(4) t(n)' },
        { kind: 'javascript', source: 'return [{ count: tables.numbers.length }]' },
      );
      const schedule = await scheduleOf(admin, {
        notebookId: notebook.id,
        cron: '0 * * * *',
        notify: 'always',
      });
      const dueAt = await untilDue(server, schedule);
      const firing = await schedule.ended();
      expect(firing).toMatchObject({
        status: 'succeeded',
        dueAt,
        durationMs: expect.any(Number),
        error: null,
      });
      expect(firing.steps.map(({ label, rowCount }) => [label, rowCount])).toEqual([
        ['numbers', 4],
        ['Query 1', 1],
        ['Query 3', 1],
      ]);
      expect(Date.parse((await schedule.get()).nextAt)).toBe(Date.parse(dueAt) + HOUR);
      await admin.api.schedules.pause({ id: schedule.id });

      const outputs = await notebook.outputs();
      expect(outputs.map(({ stale }) => stale)).toEqual([false, false, false]);
      expect(await rowsOf(admin, outputs[0])).toEqual([[6]]);
      expect((await admin.api.history.list({})).items).toEqual([]);
      await notebook.run();
      await server.advance(2 * HOUR);
      expect((await admin.api.results.rows({ id: firing.steps[1].resultId })).rows).toEqual([[6]]);
      expect(await schedule.notices()).toMatchObject([{ kind: 'schedule_finished', note: 'Query 3: 1 row' }]);
      expect(await schedule.history()).toHaveLength(1);
    });

    test('runs only the latest time that it missed, and none that passed while it was paused', async () => {
      const { server, admin } = world;
      const schedule = await scheduleOf(admin, {
        notebookId: (await notebookOf(admin, 'select 1')).id,
        cron: '0 * * * *',
      });
      const first = Date.parse((await schedule.get()).nextAt);
      await server.restart({ ms: first - server.platform.now() + 5.5 * HOUR, meanwhile: async () => {} });
      await schedule.reaches(['succeeded']);
      expect(Date.parse((await schedule.history())[0].dueAt)).toBe(first + 5 * HOUR);

      await admin.api.schedules.pause({ id: schedule.id });
      await server.advance(3 * HOUR);
      const { nextAt } = await admin.api.schedules.resume({ id: schedule.id });
      await server.advance(0);
      expect([Date.parse(nextAt), (await schedule.history()).length]).toEqual([first + 9 * HOUR, 1]);
      await admin.api.schedules.delete({ id: schedule.id });
    });

    test("has values and temporary tables of its own, and then leaves the notebook's results alone", async () => {
      const { admin } = world;
      const notebook = await notebookOf(admin, 'create temp table t as select {{n}} as n', 'from t');
      await admin.api.parameters.set({ id: notebook.id, name: 'n', type: 'number', value: '1' });
      await notebook.run();
      await expect(scheduleOf(admin, { notebookId: notebook.id, params: { n: 'x' } })).rejects.toThrow(
        'must be a number',
      );
      const schedule = await scheduleOf(admin, { notebookId: notebook.id, params: { n: '7' } });
      expect([await schedule.rows(), await schedule.rows()]).toEqual([[[7]], [[7]]]);
      expect(await rowsOf(admin, (await notebook.outputs())[1])).toEqual([[1]]);
      expect(await rowsOf(admin, (await notebook.run({ cellIds: [notebook.ids[1]] }))[0])).toEqual([[1]]);
    });

    test('stops at the first cell that fails, and tells its owner', async () => {
      const { server, admin } = world;
      const notebook = await notebookOf(admin, 'select 1', 'select missing', 'select 3');
      const schedule = await scheduleOf(admin, { notebookId: notebook.id });
      const { status, steps } = await schedule.fire();
      expect([status, steps.map(({ error }) => error?.code)]).toEqual([
        'failed',
        [undefined, 'query_failed'],
      ]);
      await server.advance(0);
      expect(await schedule.notices()).toMatchObject([
        { kind: 'schedule_failed', note: expect.stringContaining('missing') },
      ]);
    });

    test('never overlaps itself, and can be stopped', async () => {
      const { server, admin } = world;
      const database = await databaseOf(admin);
      const open = await database.closeGate();
      const notebook = await notebookOf(admin, database.cell(AT_GATE));
      const schedule = await scheduleOf(admin, { notebookId: notebook.id, cron: '* * * * * *' });
      const { id } = schedule;
      await untilDue(server, schedule);
      await database.hasWaiting(1);
      await untilDue(server, schedule);
      await expect(admin.api.schedules.run({ id })).rejects.toMatchObject({ code: 'conflict' });
      await admin.api.schedules.pause({ id });
      await admin.api.schedules.stop({ id });
      await schedule.reaches(['failed']);
      const [{ skipped, error }] = await schedule.history();
      expect([skipped > 0, error.code]).toEqual([true, 'cancelled']);
      await database.hasWaiting(0);
      await open();
    });

    test("pauses, with a notice, when its owner's rights are gone", async () => {
      const { server, admin, member } = world;
      const database = await databaseOf(admin);
      const notebook = await notebookOf(admin, database.cell('select 1', { name: 'orders' }));
      await share(admin, notebook.id, member, ['view', 'run']);
      const input = { notebookId: notebook.id, cron: '0 * * * *' };
      await expect(scheduleOf(member, input)).rejects.toThrow('the connector of orders');
      await share(admin, database.connectorId, member, ['view', 'use']);
      const schedule = await scheduleOf(member, input);
      const { steps } = await schedule.fire();

      await share(admin, notebook.id, member, null);
      await untilDue(server, schedule);
      expect(await schedule.get()).toMatchObject({
        paused: true,
        target: { name: null },
        last: { status: 'failed' },
      });
      expect(await schedule.notices()).toMatchObject([
        { kind: 'schedule_paused', note: expect.stringContaining('run the notebook') },
      ]);
      await expect(member.api.results.rows({ id: steps[0].resultId })).rejects.toMatchObject({
        code: 'not_found',
      });
      await expect(member.api.schedules.review({ id: schedule.id })).rejects.toMatchObject({
        code: 'not_found',
      });
      await expect(member.api.schedules.resume({ id: schedule.id })).rejects.toMatchObject({
        code: 'forbidden',
      });

      await share(admin, notebook.id, member, ['view', 'run']);
      expect(await member.api.schedules.resume({ id: schedule.id })).toMatchObject({
        paused: false,
        problem: null,
      });
      expect(await schedule.notices()).toEqual([]);
      await member.api.schedules.delete({ id: schedule.id });
    });

    test('ends when its owner is removed, and an admin cannot make it run anything', async () => {
      const { admin } = world;
      const leaver = await addMember(admin, 'Third Member');
      const { id } = await scheduleOf(leaver, { notebookId: (await notebookOf(leaver, 'select 1')).id });
      await admin.api.auth.setAdminMode({ on: true });
      for (const verb of ['run', 'resume', 'update'])
        await expect(admin.api.schedules[verb]({ id })).rejects.toMatchObject({ code: 'forbidden' });
      await admin.api.members.remove({ id: leaver.id });
      expect(await admin.api.schedules.get({ id })).toMatchObject({
        paused: true,
        problem: { message: 'Its owner has left the org.' },
      });
      await admin.api.auth.setAdminMode({ on: false });
    });

    test('keeps a bounded history, and lets go of the results when it is purged', async () => {
      const { server, admin } = world;
      const { db } = server.platform.store;
      const schedule = await scheduleOf(admin, {
        notebookId: (await notebookOf(admin, 'select 1')).id,
        cron: SELDOM,
      });
      const first = await schedule.fire();
      const row = await db.selectFrom('firings').selectAll().where('id', '=', first.id).executeTakeFirst();
      const padUpTo = async (from, to) => {
        const numbers = Array.from({ length: to - from + 1 }, (_, index) => from + index);
        await db
          .insertInto('firings')
          .values(numbers.map((number) => ({ ...row, id: `padding-${number}`, number })))
          .execute();
        return schedule.fire();
      };
      const isKept = async ({ steps }) => {
        await server.advance(10 * MINUTE);
        return admin.api.results.get({ id: steps[0].resultId }).then(Boolean, () => false);
      };
      const tenth = await padUpTo(2, FIRINGS_WITH_RESULTS - 1);
      expect(await isKept(first)).toBe(true);
      await schedule.fire();
      expect([await isKept(first), await isKept(tenth)]).toEqual([false, true]);
      expect((await schedule.history()).at(-1).steps).toMatchObject([{ rowCount: 1, resultId: null }]);

      const last = await padUpTo(FIRINGS_WITH_RESULTS + 2, KEPT_FIRINGS + 5);
      expect(await schedule.history()).toHaveLength(KEPT_FIRINGS);
      await admin.api.schedules.delete({ id: schedule.id });
      await admin.api.resources.purge({ id: schedule.id });
      expect(await isKept(last)).toBe(false);
    });
  },
  ['postgres'],
);
