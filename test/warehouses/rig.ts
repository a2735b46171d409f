// With TEST_CLICKHOUSE_URL, such as clickhouse://admin:password@localhost:8123, these suites run on that server,
// in databases, users and roles of their own. Without it they run on the stand-in.
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { startClickHouse } from '../support/clickhouse.ts';
import { type Person, share } from '../support/people.ts';
import type { Requirement } from '../support/programs.ts';

const GIVEN = process.env.TEST_CLICKHOUSE_URL;

export const NEEDS: Requirement[] = GIVEN ? [] : ['chdb'];
export const ENABLED = { AETHER_CH_TABLE_PERMISSIONS: 'true' };

export async function openClickHouse({ isStandIn = !GIVEN } = {}) {
  const { url, stop, behaviour } = isStandIn
    ? await startClickHouse()
    : { url: GIVEN, stop: async () => {}, behaviour: { isOld: false } };
  const { host, username, password } = new URL(url);
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  return {
    url,
    stop,
    behaviour,
    /** As an administrator of ClickHouse would, behind Aether's back. */
    async sql(body: string) {
      const response = await fetch(`http://${host}/?default_format=JSONCompact`, {
        method: 'POST',
        headers: { authorization: `Basic ${login}` },
        body,
      });
      const text = await response.text();
      if (!response.ok) throw new Error(text);
      return text ? JSON.parse(text).data : [];
    },
  };
}

export function useClickHouse() {
  const clickhouse = {} as Awaited<ReturnType<typeof openClickHouse>>;
  beforeAll(async () => void Object.assign(clickhouse, await openClickHouse()));
  afterAll(() => clickhouse.stop());
  return clickhouse;
}

/** A warehouse over a new database with `orders` and `salaries`, and a service that everyone may use and share. */
export async function warehouseOf(clickhouse, admin: Person) {
  const database = `shop_${newId().toLowerCase()}`;
  await clickhouse.sql(`create database ${database}`);
  await clickhouse.sql(`create table ${database}.orders engine = Memory as select toInt32(12) as total`);
  await clickhouse.sql(
    `create table ${database}.salaries engine = Memory as select toInt32(47110815) as pay`,
  );
  const connect = (name: string) =>
    admin.api.connectors.create({ name: `${name} ${database}`, url: clickhouse.url, database });
  const [provisioner, service] = [await connect('Provisioner'), await connect('Service')];
  const { id } = await admin.api.warehouses.create({ name: database, provisionerId: provisioner.id });
  await admin.api.warehouses.addService({ id, connectorId: service.id });
  const everyone = (await admin.api.groups.list({})).items.find(({ source }) => source === 'system');
  await share(admin, service.id, everyone, ['view', 'use', 'share']);
  onTestFinished(async () => {
    const { items } = await admin.api.warehouses.list({});
    if (items.some((each) => each.id === id)) await admin.api.warehouses.delete({ id, force: true });
    await clickhouse.sql(`drop database ${database}`);
  });
  const grants = (subject, tables) => ({ id, subjectId: subject.id, database, tables });
  return {
    ...{ id, database, provisioner, everyone, connect },
    connectorId: service.id,
    grant: (subject, ...tables: string[]) => admin.api.warehouses.grant(grants(subject, tables)),
    revoke: (subject, ...tables: string[]) => admin.api.warehouses.revoke(grants(subject, tables)),
    userOf: async ({ api }: Person) => (await api.warehouses.get({ id })).user,
    rows: async ({ api }: Person, sql: string, connectorId = service.id) =>
      (await api.queries.execute({ sql, connectorId })).rows,
  };
}
