import { rmSync } from 'node:fs';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { migrations } from '../../src/server/modules.ts';
import { loadConfig } from '../../src/server/platform/config.ts';
import { afterCommit, isDuplicate } from '../../src/server/platform/index.ts';
import { migrate } from '../../src/server/platform/store/migrations.ts';
import { openStore } from '../../src/server/platform/store/opening.ts';
import { platformMigrations } from '../../src/server/platform/store/schema.ts';
import { createDatabase } from '../support/postgres.ts';
import { scratchDir } from '../support/processes.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore('the store', (kind) => {
  let server: InProcessServer;
  beforeAll(async () => {
    server = await startTestServer({ store: kind });
  });
  afterAll(() => server.stop());

  const read = (name: string) =>
    server.platform.store.db
      .selectFrom('settings')
      .select('value')
      .where('name', '=', name)
      .executeTakeFirst();

  test('a transaction that throws leaves nothing, and tells nobody', async () => {
    const told: string[] = [];
    const attempt = server.platform.store.transact(async (tx) => {
      await tx.insertInto('settings').values({ name: 'undone', value: 'x' }).execute();
      afterCommit(tx, () => told.push('undone'));
      throw new Error('changed my mind');
    });
    await expect(attempt).rejects.toThrow('changed my mind');
    expect(await read('undone')).toBeUndefined();
    expect(told).toEqual([]);
  });

  test('an effect runs after the commit, and can use the store', async () => {
    let seen: Promise<unknown> | undefined;
    await server.platform.store.transact(async (tx) => {
      afterCommit(tx, () => {
        seen = read('done');
      });
      await tx.insertInto('settings').values({ name: 'done', value: 'x' }).execute();
      expect(seen).toBeUndefined();
    });
    expect(await seen).toEqual({ value: 'x' });
  });

  test('using the outer handle inside a transaction throws instead of hanging', async () => {
    const { store } = server.platform;
    await expect(store.transact(() => read('any'))).rejects.toThrow('inside a transaction');
    await expect(store.transact(() => store.transact(async () => {}))).rejects.toThrow(
      'inside a transaction',
    );
  });

  test('a lock makes read-then-write transactions take turns', async () => {
    const { store } = server.platform;
    await store.db.insertInto('settings').values({ name: 'count', value: '0' }).execute();
    const increment = () =>
      store.transact(async (tx) => {
        await store.lock(tx, 'count');
        const { value } = await tx
          .selectFrom('settings')
          .select('value')
          .where('name', '=', 'count')
          .executeTakeFirstOrThrow();
        await tx
          .updateTable('settings')
          .set({ value: String(Number(value) + 1) })
          .where('name', '=', 'count')
          .execute();
      });
    await Promise.all(Array.from({ length: 25 }, increment));
    expect(await read('count')).toEqual({ value: '25' });
  });

  test('a loop that awaits only the store lets a timer run', async () => {
    let hasRun = false;
    setTimeout(() => {
      hasRun = true;
    });
    for (let reads = 0; !hasRun && reads < 100_000; reads++) await read('count');
    expect(hasRun).toBe(true);
  });

  test('counts and moments are numbers, and a duplicate is recognised', async () => {
    const { db } = server.platform.store;
    const { rows } = await sql`select count(*) as count, max(applied_at) as latest from migrations`.execute(
      db,
    );
    expect(rows).toEqual([{ count: expect.any(Number), latest: expect.any(Number) }]);
    const insert = () => db.insertInto('settings').values({ name: 'twice', value: '' }).execute();
    await insert();
    await expect(insert()).rejects.toSatisfy(isDuplicate);
  });

  test('migrations apply all or none, and data from a newer release is refused', async () => {
    // A store of its own, since none is migrated under a running server.
    const dataDir = scratchDir('data');
    const env = {
      AETHER_DATA_DIR: dataDir,
      AETHER_DATABASE_URL: kind === 'postgres' ? await createDatabase() : '',
    };
    const store = await openStore(loadConfig(env), migrations, server.platform.log, 0);
    onTestFinished(() => store.close().then(() => rmSync(dataDir, { recursive: true })));
    const known = [...platformMigrations, ...migrations];
    const good = {
      name: 'test/1',
      up: (tx) => tx.schema.createTable('added').addColumn('id', 'text').execute(),
    };
    const bad = { name: 'test/2', up: () => Promise.reject(new Error('broken step')) };
    await expect(migrate(store, [...known, good, bad], 0)).rejects.toThrow('broken step');
    await migrate(store, [...known, good], 0);
    await migrate(store, [...known, good], 0);
    await expect(migrate(store, known, 0)).rejects.toThrow('newer release (migration test/1)');
  });
});
