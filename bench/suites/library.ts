// Listing and searching among 100,000 resources, beside the same among the first 10,000.
import type { Api } from '../../src/common/operations/client.ts';
import { clientOf, firstAdmin, share } from '../../test/support/people.ts';
import { startPostgres } from '../../test/support/postgres.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, medianTime } from '../measure.ts';
import { inStore, PROJECT_SIZE, seedMembers, seedProject, settle } from '../scale/seeding.ts';

const SIZES = [10_000, 100_000];
const OWNERS = 50;
const TRIES = 21;

/** `member` may view four projects in five, and `guest` only the oldest. */
function questionsOf(member: Api, guest: Api, folderId: string) {
  return {
    'List a folder ten deep': () => member.resources.list({ parentId: folderId }),
    'List all by name': () => member.resources.list({}),
    'List the latest': () => member.resources.list({ view: 'recent' }),
    'List the latest dashboards': () =>
      member.resources.list({ view: 'recent', types: ['dashboard'], limit: 50 }),
    'List three types by name': () => member.resources.list({ types: ['folder', 'notebook', 'document'] }),
    'List notebooks by name': () => member.resources.list({ types: ['notebook'] }),
    'List two rare types': () => member.resources.list({ types: ['mission', 'workspace'] }),
    'List by a common name, late in the alphabet': () => member.resources.list({ search: 'signups' }),
    'List what is shared': () => member.resources.list({ view: 'shared' }),
    'List the latest, seeing only 100': () => guest.resources.list({ view: 'recent' }),
    'Search for a common name': () => member.resources.search({ text: 'churn' }),
    'Search for a common word of the text': () => member.resources.search({ text: 'region amount' }),
    'Search for a rare word of the text': () => member.resources.search({ text: 'ledger_42x' }),
    'Search for a rare word of two letters': () => member.resources.search({ text: 'q3' }),
    'Search for two common words that rarely meet': () => member.resources.search({ text: 'churn revenue' }),
    'Search for a common word, seeing only 100': () => guest.resources.search({ text: 'region' }),
  };
}

async function measureOn(storeName: string, settings: Record<string, string>): Promise<Measure[]> {
  const server = await spawnServer({ env: settings });
  const env = { ...settings, AETHER_DATA_DIR: server.dataDir };
  const admin = await firstAdmin(server);
  const { api, org } = admin;
  const [guest, ...owners] = await inStore(env, (store) =>
    store.transact((tx) => seedMembers(tx, org.id, OWNERS + 1)),
  );
  const group = await api.groups.create({ name: 'Staff' });
  await api.groups.addMember({ id: group.id, memberId: owners[0].id });
  await share(admin, admin.homeFolderId, group, ['view']);
  await api.notebooks.create({ name: 'Churn and revenue in Q3' });
  await share(admin, (await api.workspaces.create({ name: 'Shop' })).id, group, ['view']);

  const projects: string[][] = [];
  const times: Record<string, number[]> = {};
  for (const size of SIZES) {
    await inStore(env, async (store) => {
      for (let number = projects.length; number < size / PROJECT_SIZE; number++) {
        const ownerId = number === 0 ? guest.id : owners[number % OWNERS].id;
        const project = { number, orgId: org.id, ownerId, groupId: number % 5 === 3 ? undefined : group.id };
        projects.push(await store.transact((tx) => seedProject(tx, project)));
      }
      await settle(store);
    });
    const [member, seeingLittle] = [owners[0], guest].map(({ token }) => clientOf(server.url, token));
    for (const [name, ask] of Object.entries(questionsOf(member, seeingLittle, projects[1].at(-1)))) {
      if ((await ask()).items.length === 0) throw new Error(`"${name}" found nothing.`);
      times[name] = [...(times[name] ?? []), await medianTime(TRIES, ask)];
    }
  }
  await server.stop();
  return Object.entries(times).map(([name, [baseline, value]]) => ({
    name: `${name}, among 100,000 on ${storeName} (baseline: among 10,000)`,
    value,
    unit: 'ms',
    target: Math.min(50, 2 * baseline),
    baseline,
  }));
}

export async function measure(): Promise<Measure[]> {
  const embedded = await measureOn('SQLite', {});
  const postgres = await startPostgres();
  return [
    ...embedded,
    ...(await measureOn('PostgreSQL', { AETHER_DATABASE_URL: postgres.url }).finally(postgres.stop)),
  ];
}
