// What becomes of a run while its owner, or the server, is away.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ACP_COMMAND, acpFiles, needing } from '../agents/scripted.ts';
import { until } from '../sandboxes/view.ts';
import { addMember, share } from '../support/people.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { createWorkspace, ended, HOLD, launchScript, letGo, logsOf, printed } from './launching.ts';
import { openShop } from './steering.ts';

describeOnEachStore(
  'a queued run',
  (store) => {
    test('starts with the script and variables of its launch, and only if its owner still may launch', async () => {
      const { server, owner, id, launch } = await openShop({ store });
      const [stays, leaves] = [await addMember(owner), await addMember(owner)];
      const configure = async (word: string) => {
        await owner.api.setup.set({ id, script: `echo ${word} $WORD` });
        await owner.api.variables.set({ id, name: 'WORD', value: word });
      };
      await configure('old');
      await owner.api.limits.set({ id, maxRuns: 1 });
      const first = await launch(HOLD);
      for (const member of [stays, leaves]) await share(owner, id, member, ['view', 'launch']);
      const refused = await launchScript(leaves, id, 'true');
      const kept = await launchScript(stays, id, 'echo $WORD');
      await configure('new');
      await share(owner, id, leaves, ['view']);
      letGo(server, first);

      expect(await ended(owner, refused)).toMatchObject({
        state: 'failed',
        setup: null,
        problem: { message: expect.stringContaining('may no longer launch') },
      });
      expect((await ended(owner, kept)).setup.output).toBe('old old\n');
      expect(await logsOf(owner, kept)).toBe('old\n');
      await stays.api.runs.reopen({ id: kept.id });
      await ended(owner, kept);
      expect(await logsOf(owner, kept)).toMatch(/new\n$/);
      expect(await server.platform.store.db.selectFrom('run_terms').selectAll().execute()).toEqual([]);
    });
  },
  ['git', 'bubblewrap'],
);

describeWith(['bubblewrap'], 'a run', () => {
  test('that finished while no server was there has not run out of time', async () => {
    const { server, owner, id, launch } = await openShop();
    await owner.api.limits.set({ id, timeLimitSeconds: 3600 });
    const run = await launch(`echo ready; ${HOLD}`);
    await printed(owner, run, 'ready');
    await server.restart({
      ms: 2 * 3_600_000,
      meanwhile() {
        letGo(server, run);
        return until(() => existsSync(join(server.dataDir, 'sandboxes', run.id, 'state', 'outcome.json')));
      },
    });
    expect(await ended(owner, run)).toMatchObject({ state: 'completed', exitCode: 0 });
  });

  test('counts what its agent reports against the budget, once, across attempts and a restart', async () => {
    const { server, owner } = await openShop();
    const { id } = await createWorkspace(owner, acpFiles());
    await owner.api.limits.set({ id, budget: 0.5, warnPercent: 50 });
    const agent = await owner.api.agents.create({ name: 'Scripted', enhanced: ACP_COMMAND });
    const launch = () => owner.api.runs.create({ workspaceId: id, agentId: agent.id, task: 'Hello' });
    const run = await launch();
    await needing(owner, run, 'input');
    await server.restart();
    await owner.api.runs.close({ id: run.id });
    expect(await owner.api.limits.get({ id })).toMatchObject({ spent: 0.25, budgetState: 'warning' });
    await owner.api.runs.message({ id: run.id, text: 'Again' });
    expect((await needing(owner, run, 'input')).cost).toBe(0.5);
    await expect(launch()).rejects.toThrow('Runs have cost $0.50 of $0.50.');
  });
});
