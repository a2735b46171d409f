import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { planTurns } from '../../src/server/runs/queue.ts';
import { addMember, addOutsider, firstAdmin } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { createWorkspace, ended, HOLD, launchScript, letGo, printed } from './launching.ts';

test('no limit is passed, and a run waits only for one that is reached', () => {
  const run = fc.record({
    workspace_id: fc.constantFrom('a', 'b', 'c'),
    owner_id: fc.constantFrom('x', 'y', 'z'),
    runtime_id: fc.constant('runtime'),
    state: fc.constant('queued'),
  });
  const limit = fc.integer({ min: 1, max: 6 });
  const property = fc.property(fc.array(run), limit, limit, limit, (given, workspace, member, server) => {
    const runs = given.map((fields, index) => ({ ...fields, id: String(index) }));
    const settings = { max_runs: workspace, budget_micros: null };
    const turns = planTurns(runs, () => settings, { maxRuns: server, maxRunsPerMember: member });
    const limits = {
      workspace: ['workspace_id', workspace],
      member: ['owner_id', member],
      server: ['runtime_id', server],
    };
    for (const [index, { heldBy }] of turns.entries()) {
      const ahead = runs.slice(0, index).filter((_, at) => !turns[at].heldBy);
      const reached = Object.entries(limits).find(
        ([, [field, most]]) => ahead.filter((other) => other[field] === runs[index][field]).length >= most,
      );
      expect(heldBy).toBe(reached?.[0] ?? null);
    }
  });
  fc.assert(property, { seed: 11 });
});

describeOnEachStore(
  'the caps on runs',
  (store) => {
    test('hold across workspaces and orgs, say which it is, and let the oldest go first', async () => {
      const server = await startTestServer({
        store,
        env: { AETHER_MAX_RUNS: '2', AETHER_MAX_RUNS_PER_MEMBER: '1' },
      });
      onTestFinished(server.stop);
      const admin = await firstAdmin(server);
      const [member, outsider] = [await addMember(admin), await addOutsider(admin)];
      const launch = async (person) =>
        launchScript(person, (await createWorkspace(person)).id, `echo ready; ${HOLD}`);
      const [first, second, third, fourth] = [
        await launch(admin),
        await launch(admin),
        await launch(member),
        await launch(outsider),
      ];
      expect([first, second, third, fourth].map(({ heldBy }) => heldBy)).toEqual([
        null,
        'member',
        null,
        'server',
      ]);

      await printed(member, third, 'ready');
      letGo(server, third);
      await printed(outsider, fourth, 'ready');
      expect(await admin.api.runs.get({ id: second.id })).toMatchObject({
        state: 'queued',
        heldBy: 'member',
      });
      const fifth = await launch(member);
      await admin.api.runs.kill({ id: first.id });
      await ended(admin, first);
      await printed(admin, second, 'ready');
      expect(await member.api.runs.get({ id: fifth.id })).toMatchObject({
        state: 'queued',
        heldBy: 'server',
      });
    });
  },
  ['git', 'bubblewrap'],
);
