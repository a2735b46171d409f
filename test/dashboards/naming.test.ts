import { afterAll, beforeAll, expect, test } from 'vitest';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { dashboardOf } from './rig.ts';

let server: InProcessServer;
let admin: Person;
beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
});
afterAll(() => server.stop());

test('SQL finds the uploaded tables that it names and its editor may view, and keeps them', async () => {
  const { api } = admin;
  const upload = (body: string, parentId?: string) =>
    api.tables.upload({ name: 'Shops.csv', parentId }, { body });
  await upload('city\nLyon\nCork\n');
  const { id, rows } = await dashboardOf(
    admin,
    [{ title: 'Shop', sql: 'from SHOPS where city = {{city}}' }],
    {
      variables: [{ name: 'city', optionsFrom: { sql: 'from shops order by 1' } }],
    },
  );
  expect(await rows('Shop')).toEqual([['Cork']]);

  const strangers = await dashboardOf(await addMember(admin), [{ title: 'Shop', sql: 'from shops' }]);
  await expect(strangers.rows('Shop')).rejects.toMatchObject({ code: 'query_failed' });

  const namesake = await upload('city\nOslo\n', (await api.notebooks.create({ name: 'Other' })).id);
  await api.widgets.update({ id, widgetId: 'Shop', sql: 'select max(city) from shops' });
  expect((await api.dashboards.execute({ id, widgetId: 'Shop', draft: true })).rows).toEqual([['Lyon']]);
  await expect(api.widgets.add({ id, sql: 'from shops' })).rejects.toMatchObject({
    message: '2 uploaded tables are called shops.',
    remedy: expect.stringContaining(namesake.id),
  });
});
