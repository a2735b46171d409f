import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { gitIdentityOf, homeIdOf } from '../../src/server/access/index.ts';
import { migrations } from '../../src/server/modules.ts';
import { createLog } from '../../src/server/platform/log.ts';
import { migrate } from '../../src/server/platform/store/migrations.ts';
import { openPostgres } from '../../src/server/platform/store/postgres.ts';
import { platformMigrations } from '../../src/server/platform/store/schema.ts';
import { openSqlite } from '../../src/server/platform/store/sqlite.ts';
import { createStore } from '../../src/server/platform/store/store.ts';
import { createDatabase } from '../support/postgres.ts';
import { scratchDir } from '../support/processes.ts';
import { describeOnEachStore } from '../support/suites.ts';

/** Each user's orgs, in the order of joining. `gone` are those that they were removed from. */
const HISTORIES = {
  one: { orgs: ['b'], gone: [] },
  two: { orgs: ['b', 'a'], gone: [] },
  moved: { orgs: ['a', 'c', 'b'], gone: ['a'] },
  left: { orgs: ['b', 'a'], gone: ['a', 'b'] },
};

const OF_A_HOME = {
  environments: { runtime_id: 'host', state: 'running', detail: 'd', used_at: 1, saved_id: 's', saved_at: 2 },
  agent_installations: {
    ...{ profile: 'codex', state: 'done', is_update: 1 },
    ...{ started_at: 3, output: 'o', problem: 'p' },
  },
  github_accounts: {
    ...{ host: 'h', login: 'l', sealed_token: 't', sealed_key: 'k', fingerprint: 'f', emails: 'e' },
    ...{ connected_at: 4, limited_until: 5 },
  },
  github_logins: { id: 'i', code: 'c', url: 'u', expires_at: 6, failure: 'f' },
};

async function fill(tx) {
  const insert = (table: string, row: object) => tx.insertInto(table).values(row).execute();
  for (const id of ['a', 'b', 'c']) await insert('orgs', { id, name: id, slug: id, created_at: 0 });
  for (const [user_id, { orgs, gone }] of Object.entries(HISTORIES)) {
    await insert('users', { id: user_id, email: user_id, name: user_id, platform_admin: 0, created_at: 0 });
    await insert('git_identities', { user_id, name: 'Chosen', email: `git-${user_id}` });
    for (const [table, row] of Object.entries(OF_A_HOME)) await insert(table, { user_id, ...row });
    for (const [at, org_id] of orgs.entries()) {
      const id = `folder-${user_id}-${at}`;
      await insert('resources', {
        ...{ id, org_id, type: 'folder', name: id, name_key: id, tier: 0, owner_id: user_id },
        ...{ is_home: 1, version: 0, created_at: at, updated_at: at },
      });
      if (!gone.includes(org_id))
        await insert('members', { org_id, user_id, role: 'member', home_folder_id: id, joined_at: at });
    }
  }
}

describeOnEachStore('a home from when an account had one', (kind) => {
  test('stays, with all that went with it, in exactly one of its orgs', async () => {
    const store = createStore(
      kind === 'sqlite'
        ? openSqlite(join(scratchDir('homes'), 'aether.db'))
        : await openPostgres(await createDatabase(), createLog('error')),
    );
    onTestFinished(store.close);
    const all = [...platformMigrations, ...migrations];
    const earlier = all.filter(({ name }) => !/-(homes|by-home)$/.test(name));
    await migrate(store, earlier, 0);
    await store.transact(fill);
    await migrate(store, all, 0);

    const keepers = [];
    for (const [userId, { orgs }] of Object.entries(HISTORIES)) {
      for (const orgId of orgs) {
        if ((await homeIdOf(store.db, { userId, orgId })) === userId) keepers.push(`${userId} in ${orgId}`);
        expect((await gitIdentityOf(store.db, { userId, orgId })).email).toBe(`git-${userId}`);
      }
    }
    expect(keepers).toEqual(['one in b', 'two in b', 'moved in c', 'left in a']);
    const ids = Object.keys(HISTORIES).sort();
    for (const [table, row] of Object.entries(OF_A_HOME)) {
      const rows = await store.db.selectFrom(table).selectAll().orderBy('home_id').execute();
      expect(rows).toEqual(ids.map((home_id) => ({ home_id, ...row })));
    }
  });
});
