import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { MINUTE } from '../../src/server/platform/index.ts';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin, type Person, share, via } from '../support/people.ts';
import { type InProcessServer, startPair, startTestServer } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { ENABLED, NEEDS, useClickHouse, warehouseOf } from './rig.ts';

const DENIED = { code: 'query_failed', message: expect.stringContaining('Not enough privileges') };
const BLOCKED = { code: 'unavailable', status: 503 };

describeWith(NEEDS, 'a warehouse', () => {
  const clickhouse = useClickHouse();
  const exists = async (user: string) =>
    (await clickhouse.sql(`select 1 from system.users where name = '${user}'`)).length > 0;

  function withServer(store?) {
    const world = {} as { server: InProcessServer; admin: Person; member: Person };
    beforeAll(async () => {
      world.server = await startTestServer({ store, env: ENABLED });
      world.admin = await firstAdmin(world.server);
      world.member = await addMember(world.admin);
    });
    afterAll(() => world.server.stop());
    return world;
  }

  describeOnEachStore('grants', (store) => {
    const world = withServer(store);

    test('each member reads, as their own user, what they, their groups and everyone are granted', async () => {
      const { admin, member } = world;
      const { connectorId, everyone, grant, revoke, rows, userOf } = await warehouseOf(clickhouse, admin);
      const user = await userOf(member);
      expect(await rows(member, 'select currentUser()')).toEqual([[user]]);
      expect(await member.api.connectors.test({ id: connectorId })).toMatchObject({ user });
      await expect(rows(admin, 'select * from orders')).rejects.toMatchObject(DENIED);

      // ClickHouse stops such a query when Aether hangs up.
      const stoppable =
        "select getSetting('readonly'), getSetting('cancel_http_readonly_queries_on_client_close')";
      expect(await rows(member, `${stoppable} settings max_threads = 1`)).toEqual([[2, true]]);

      await grant(everyone, 'orders');
      const tablesOf = async () =>
        (await member.api.connectors.schema({ id: connectorId })).items.map(({ name }) => name);
      expect(await tablesOf()).toEqual(['orders']);

      const group = await admin.api.groups.create({ name: 'Payroll' });
      await grant(group, 'salaries');
      await expect(rows(member, 'select * from salaries')).rejects.toMatchObject(DENIED);
      await admin.api.groups.addMember({ id: group.id, memberId: member.id });
      expect([await rows(member, 'select * from salaries'), await tablesOf()]).toEqual([
        [[47110815]],
        ['orders', 'salaries'],
      ]);
      await admin.api.groups.removeMember({ id: group.id, memberId: member.id });
      await expect(rows(member, 'select * from salaries')).rejects.toMatchObject(DENIED);

      await grant(member, 'salaries');
      expect(await rows(member, 'select * from salaries')).toEqual([[47110815]]);
      expect(await revoke(member, 'salaries')).toMatchObject({ state: 'ready', drift: [] });
      await expect(rows(member, 'select * from salaries')).rejects.toMatchObject(DENIED);

      const newcomer = await addMember(admin, 'Third Member');
      const theirs = await userOf(newcomer);
      expect(await rows(newcomer, 'select total, currentUser() from orders')).toEqual([[12, theirs]]);
      await admin.api.members.remove({ id: newcomer.id });
      await expect.poll(() => exists(theirs), { timeout: 20_000 }).toBe(false);
    });

    test('new tables wait in the inbox, and an odd name grants that one table', async () => {
      const { admin, member, server } = world;
      const { id, database, grant, revoke, rows } = await warehouseOf(clickhouse, admin);
      const statuses = async () =>
        Object.fromEntries(
          (await admin.api.warehouses.tables({ id })).items
            .filter((table) => table.database === database)
            .map(({ table, status }) => [table, status]),
        );
      await admin.api.warehouses.dismiss({ id, database, tables: ['salaries'] });
      await clickhouse.sql(`create table ${database}.\`*\` engine = Memory as select 1 as n`);
      await expect(grant(member, '*')).rejects.toMatchObject({ code: 'invalid_input' });
      await server.advance(11 * MINUTE);
      expect(await statuses()).toEqual({ '*': 'new', orders: 'new', salaries: 'reviewed' });

      expect(await grant(member, '*')).toMatchObject({ state: 'ready' });
      expect(await rows(member, 'select n from `*`')).toEqual([[1]]);
      await expect(rows(member, 'select * from orders')).rejects.toMatchObject(DENIED);

      const drop = () => clickhouse.sql(`drop table ${database}.\`*\``);
      await drop();
      await admin.api.warehouses.reconcile({ id });
      expect(await statuses()).toMatchObject({ '*': 'missing' });
      await revoke(member, '*');
      expect(await statuses()).toEqual({ orders: 'new', salaries: 'reviewed' });
    });
  });

  describeWith([], 'fails closed', () => {
    const world = withServer();

    test('on drift, which is audited once and left until someone removes it', async () => {
      const { admin, member, server } = world;
      const { id, database, connectorId, grant, rows, userOf } = await warehouseOf(clickhouse, admin);
      const user = await userOf(member);
      await grant(member, 'orders');
      await clickhouse.sql(`grant select on ${database}.* to ${user}`);
      await server.advance(11 * MINUTE);
      expect(await admin.api.warehouses.reconcile({ id })).toMatchObject({
        state: 'drift',
        drift: [{ grantee: user, subjectId: member.id, grant: `SELECT ON \`${database}\`.*` }],
      });
      expect(await member.api.warehouses.get({ id })).toMatchObject({ state: 'drift', drift: [] });
      await expect(rows(admin, 'select 1')).rejects.toMatchObject(BLOCKED);
      await expect(member.api.connectors.schema({ id: connectorId })).rejects.toMatchObject(BLOCKED);
      await expect(member.api.connectors.test({ id: connectorId })).rejects.toMatchObject(BLOCKED);
      expect((await admin.api.audit.list({ operation: 'warehouses.drift' })).items).toHaveLength(1);

      await clickhouse.sql(`revoke select on ${database}.* from ${user}`);
      await admin.api.warehouses.reconcile({ id });
      expect(await rows(member, 'select * from orders')).toEqual([[12]]);

      const foreign = `${database}_role`;
      await clickhouse.sql(`create role ${foreign}`);
      onTestFinished(() => clickhouse.sql(`drop role ${foreign}`));
      const orders = `${database}.orders to ${user}`;
      for (const given of [
        `select on ${database}.salaries to ${user}`,
        `select on ${database}.sal* to ${user}`,
        `insert on ${orders}`,
        `select on ${orders} with grant option`,
        `${foreign} to ${user}`,
      ]) {
        await clickhouse.sql(`grant ${given}`);
        expect((await admin.api.warehouses.reconcile({ id })).state, given).toBe('drift');
        expect((await admin.api.warehouses.reconcile({ id, repair: true })).state, given).toBe('ready');
      }
      expect(await rows(member, 'select * from orders')).toEqual([[12]]);
    });

    test('on a wildcard that an older server lists as the granted table', async () => {
      const { admin, member } = world;
      clickhouse.behaviour.isOld = true;
      onTestFinished(() => void Object.assign(clickhouse.behaviour, { isOld: false }));
      const { id, database, everyone, grant, userOf } = await warehouseOf(clickhouse, admin);
      await clickhouse.sql(`create table ${database}.\`a.b* TO c\` engine = Memory as select 1 as n`);
      await admin.api.warehouses.reconcile({ id });
      await grant(everyone, 'a.b* TO c');
      expect(await grant(member, 'orders')).toMatchObject({ state: 'ready' });
      await clickhouse.sql(`grant select on ${database}.orders* to ${await userOf(member)}`);
      expect(await admin.api.warehouses.reconcile({ id })).toMatchObject({
        state: 'drift',
        drift: [{ subjectId: member.id, grant: expect.stringMatching(/orders`?\*$/) }],
      });
      expect((await admin.api.warehouses.reconcile({ id, repair: true })).state).toBe('ready');
    });

    test('while its provisioner fails, and a revoke made meanwhile is applied afterwards', async () => {
      const { admin, member, server } = world;
      const { provisioner, grant, revoke, rows } = await warehouseOf(clickhouse, admin);
      await grant(member, 'orders');
      await admin.api.connectors.update({ id: provisioner.id, password: 'outdated' });
      expect(await revoke(member, 'orders')).toMatchObject({
        state: 'failed',
        problem: expect.stringContaining('Authentication failed'),
      });
      await expect(rows(member, 'select * from orders')).rejects.toMatchObject(BLOCKED);
      await admin.api.connectors.update({
        id: provisioner.id,
        password: decodeURIComponent(new URL(clickhouse.url).password),
      });
      await server.advance(MINUTE);
      await expect(rows(member, 'select * from orders')).rejects.toMatchObject(DENIED);
    });

    test('when it is turned off; and at start it remakes what ClickHouse has lost', async () => {
      const { admin, member, server } = world;
      const { grant, rows, userOf } = await warehouseOf(clickhouse, admin);
      const user = await userOf(member);
      await grant(member, 'orders');
      server.platform.config.chTablePermissions = false;
      await expect(rows(member, 'select 1')).rejects.toMatchObject(BLOCKED);
      server.platform.config.chTablePermissions = true;

      await server.restart({ ms: 0, meanwhile: () => clickhouse.sql(`drop user ${user}`) });
      await expect
        .poll(() => rows(member, 'select * from orders').catch(String), { timeout: 20_000 })
        .toEqual([[12]]);
    });

    test('on the provisioner, until an admin allows it, and on several services, until one is chosen', async () => {
      const { admin, member } = world;
      const { id, connectorId, provisioner, rows, userOf } = await warehouseOf(clickhouse, admin);
      await share(admin, provisioner.id, member, ['view', 'use', 'edit']);
      for (const person of [admin, member])
        await expect(rows(person, 'select 1', provisioner.id)).rejects.toMatchObject({ code: 'forbidden' });
      for (const attempt of [{}, { timeoutSeconds: 5 }])
        await expect(member.api.connectors.test({ id: provisioner.id, ...attempt })).rejects.toMatchObject({
          code: 'forbidden',
        });
      await expect(
        member.api.connectors.update({ id: provisioner.id, readOnly: true }),
      ).rejects.toMatchObject({ code: 'forbidden' });
      expect((await admin.api.connectors.test({ id: provisioner.id })).user).not.toContain('aether_');

      await admin.api.warehouses.update({ id, allowProvisionerQueries: true });
      await expect(rows(member, 'select 1')).rejects.toMatchObject({ code: 'conflict' });
      await member.api.warehouses.chooseService({ id, connectorId: provisioner.id });
      await admin.api.connectors.update({ id: provisioner.id, timeoutSeconds: 76 });
      const where = "select currentUser(), value from system.settings where name = 'max_execution_time'";
      expect(await rows(member, where, connectorId)).toEqual([[await userOf(member), '77']]);
      await share(admin, provisioner.id, member, null);
      expect(await rows(member, where, connectorId)).toEqual([[await userOf(member), '301']]);
    });

    test('once deleted: its users go, and nobody becomes the saved user', async () => {
      const { admin, member } = world;
      const { id, connectorId, rows, userOf } = await warehouseOf(clickhouse, admin);
      const user = await userOf(member);
      await admin.api.connectors.update({ id: connectorId, user: '', password: '' });
      expect(await rows(member, 'select currentUser()')).toEqual([[user]]);
      await admin.api.warehouses.delete({ id });
      expect(await admin.api.connectors.get({ id: connectorId })).toMatchObject({
        user: 'choose_a_user',
        hasPassword: false,
      });
      expect(await exists(user)).toBe(false);
      await expect(rows(member, 'select * from salaries')).rejects.toMatchObject({
        code: 'connection_failed',
      });
    });
  });

  describeWith([], 'from the command line', () => {
    const world = withServer();

    test('takes names for the warehouse, the subject and the tables', async () => {
      const { admin, member } = world;
      const { database, rows } = await warehouseOf(clickhouse, admin);
      const granted = await aether(
        ['warehouses', 'grant', database, 'Everyone', database, 'orders,salaries'],
        { as: admin },
      );
      expect([granted.code, granted.stderr]).toEqual([0, '']);
      expect(await rows(member, 'select total, pay from orders, salaries')).toEqual([[12, 47110815]]);
    });
  });

  describeWith(['postgres', 'redis'], 'on two servers', () => {
    test('a revoke on one ends the warm cache and sessions of the other, with the bus down', async () => {
      const pair = await startPair(({ env }) => startTestServer({ env: { ...env, ...ENABLED } }));
      onTestFinished(() => Promise.all([pair.first.stop(), pair.second.stop()]));
      const [near, far] = pair.first.setupLink ? [pair.first, pair.second] : [pair.second, pair.first];
      const admin = await firstAdmin(near);
      const member = via(far, await addMember(admin));
      const { id, connectorId, grant, revoke, rows } = await warehouseOf(clickhouse, admin);
      const group = await admin.api.groups.create({ name: 'Sales' });
      await admin.api.groups.addMember({ id: group.id, memberId: member.id });
      await Promise.all([
        grant(group, 'orders'),
        grant(member, 'salaries'),
        via(far, admin).api.warehouses.reconcile({ id }),
      ]);
      const widgets = ['orders', 'salaries'].map((table) => ({
        kind: 'table',
        connectorId,
        sql: `select * from ${table}`,
      }));
      const board = await member.api.dashboards.create({
        name: 'Board',
        widgets,
        settings: { query_cache_seconds: 3600 },
      });
      const [orders, salaries] = board.draft.widgets.map(
        (widget) => () => member.api.dashboards.execute({ id: board.id, widgetId: widget.id, draft: true }),
      );
      await pair.redis.stop();

      await salaries();
      expect(await salaries()).toMatchObject({ cached: true });
      await revoke(member, 'salaries');
      await expect(salaries()).rejects.toMatchObject(DENIED);

      await orders();
      expect(await orders()).toMatchObject({ cached: true });
      await admin.api.groups.removeMember({ id: group.id, memberId: member.id });
      await expect(orders()).rejects.toMatchObject(DENIED);
      await expect(rows(member, 'select * from orders')).rejects.toMatchObject(DENIED);
    });
  });
});
