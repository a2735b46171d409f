import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { slugMigration } from '../../src/server/access/accounts/slugs.ts';
import { accessMigrations } from '../../src/server/access/index.ts';
import { createLog } from '../../src/server/platform/log.ts';
import { migrate } from '../../src/server/platform/store/migrations.ts';
import { openPostgres } from '../../src/server/platform/store/postgres.ts';
import { openSqlite } from '../../src/server/platform/store/sqlite.ts';
import { createStore } from '../../src/server/platform/store/store.ts';
import { createDatabase } from '../support/postgres.ts';
import { scratchDir } from '../support/processes.ts';
import { describeOnEachStore } from '../support/suites.ts';

describeOnEachStore('slugs', (kind) => {
  test('orgs from an earlier release each get their own', async () => {
    const store = createStore(
      kind === 'sqlite'
        ? openSqlite(join(scratchDir('slugs'), 'aether.db'))
        : await openPostgres(await createDatabase(), createLog('error')),
    );
    onTestFinished(store.close);
    await migrate(store, accessMigrations.slice(0, accessMigrations.indexOf(slugMigration)), 0);
    const names = ['Café & Co.', 'cafe co', '研究', `${'a'.repeat(39)} b`];
    const orgs = names.map((name, index) => ({ id: String(index), name, created_at: 0 }));
    await store.transact((tx) => tx.insertInto('orgs').values(orgs).execute());
    await migrate(store, accessMigrations, 0);
    const rows = await store.db.selectFrom('orgs').select('slug').orderBy('id').execute();
    expect(rows.map(({ slug }) => slug)).toEqual(['cafe-co', 'cafe-co-2', 'org', 'a'.repeat(39)]);
  });
});
