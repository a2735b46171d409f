import { afterAll, beforeAll, expect, test } from 'vitest';
import { resolveId } from '../../src/cli/names.ts';
import { PROFILES } from '../../src/common/agents/profiles.ts';
import { addMember, addOutsider, firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { builtIn } from './scripted.ts';

describeOnEachStore('built-in agents', (store) => {
  let server: InProcessServer;
  let admin: Person;
  let member: Person;

  beforeAll(async () => {
    server = await startTestServer({ store });
    admin = await firstAdmin(server);
    member = await addMember(admin);
  });
  afterAll(() => server.stop());

  test('each org has its own, once, whoever asks first', async () => {
    const people = [member, admin, await addOutsider(admin)];
    const lists = await Promise.all(people.map(async ({ api }) => (await api.agents.list({})).items));
    for (const list of lists) {
      expect(list.map(({ name }) => name)).toEqual(['claude', 'codex', 'omp', 'opencode', 'pi', 'shell']);
    }
    expect(new Set(lists.flat().map(({ id }) => id)).size).toBe(12);
    expect(lists[0]?.[0]).toMatchObject({ actions: ['view', 'use'], owner: { id: admin.id } });
  });

  test('their owner overrides and resets them, and nobody deletes them', async () => {
    const { id } = await builtIn(admin, 'codex');
    const change = { id, headless: ['codex', 'exec', '--json'], enhanced: null };
    await expect(member.api.agents.update(change)).rejects.toMatchObject({ code: 'forbidden' });
    const { interactive, headless, enhanced } = PROFILES.codex;
    expect(await admin.api.agents.update(change)).toMatchObject({ ...change, interactive, changed: true });
    expect(await admin.api.agents.reset({ id })).toMatchObject({ headless, enhanced, changed: false });
    await expect(admin.api.resources.trash({ id })).rejects.toMatchObject({ code: 'conflict' });
  });

  test("an agent defined under a built-in's name takes its place, for those who see it", async () => {
    const { id } = await builtIn(admin, 'claude');
    const own = await admin.api.agents.create({ name: 'claude', headless: ['true'] });
    expect(own).toMatchObject({ builtIn: false, profile: null, interactive: null });
    expect(await resolveId(admin.api, 'agent', 'claude')).toBe(own.id);
    expect(await resolveId(member.api, 'agent', 'claude')).toBe(id);
    await expect(admin.api.agents.reset({ id: own.id })).rejects.toMatchObject({ code: 'conflict' });
  });
});
