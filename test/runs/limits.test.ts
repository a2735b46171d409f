import { expect, test } from 'vitest';
import { clearAttention, raiseAttention, reportCost, reportSummary } from '../../src/server/runs/reports.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { ended, HOLD, letGo, printed } from './launching.ts';
import { openShop } from './steering.ts';

describeOnEachStore(
  'a workspace',
  (store) => {
    test('lets only so many runs work, and starts the rest in order, however they race', async () => {
      const { server, owner, id, launch } = await openShop({ store });
      await owner.api.limits.set({ id, maxRuns: 2 });
      await Promise.all(Array.from({ length: 6 }, () => launch(`echo ready; ${HOLD}`)));
      const list = async () => (await owner.api.runs.list({})).items;
      const inOrder = (await list()).sort((a, b) => (a.queuePlace ?? 0) - (b.queuePlace ?? 0));
      expect(inOrder.map((run) => run.queuePlace)).toEqual([null, null, 1, 2, 3, 4]);
      const places = async () => {
        const runs = await list();
        return inOrder.map((run) => runs.find((other) => other.id === run.id).queuePlace);
      };

      await Promise.all([0, 1, 3].map((index) => owner.api.runs.kill({ id: inOrder[index].id })));
      expect(await owner.api.limits.get({ id })).toMatchObject({ working: 2, queued: 1 });
      expect(await places()).toEqual([null, null, null, null, null, 1]);
      await owner.api.limits.set({ id, maxRuns: null });
      const last = inOrder[5];
      await printed(owner, last, 'ready');
      letGo(server, last);
      expect((await ended(owner, last)).state).toBe('completed');
    });

    test('warns of its budget once, then starts nothing, and counts no unmetered run', async () => {
      const { owner, id, launch, report } = await openShop({ store });
      const unmetered = await ended(owner, await launch('true'));
      await owner.api.limits.set({ id, budget: 10, maxRuns: 1 });
      const [run, next] = [await launch(`echo ready; ${HOLD}`), await launch('true')];
      await printed(owner, run, 'ready');
      const notices = async () =>
        (await owner.api.inbox.list({})).items.filter(({ kind }) => kind.startsWith('budget'));

      await Promise.all([7.9, 8.25, 8.25, 3].map((dollars) => report(reportCost, run, dollars)));
      expect(await notices()).toMatchObject([
        { kind: 'budget_warning', note: 'Runs have cost $8.25 of $10.00.' },
      ]);
      await report(reportCost, run, 10.5);
      expect((await notices())[0].kind).toBe('budget_spent');
      await expect(launch('true')).rejects.toThrow('budget is spent. Runs have cost $10.50 of $10.00.');
      await expect(owner.api.runs.message({ id: unmetered.id, text: 'More' })).rejects.toThrow(
        'budget is spent',
      );

      expect(await owner.api.runs.close({ id: run.id })).toMatchObject({ state: 'completed', cost: 10.5 });
      await owner.api.resources.trash({ id: run.id });
      await owner.api.resources.purge({ id: run.id });
      expect(unmetered.cost).toBeNull();
      expect(await owner.api.limits.get({ id })).toMatchObject({ spent: 10.5, unmeteredRuns: 1, queued: 1 });
      await owner.api.limits.set({ id, resetSpent: true });
      expect((await ended(owner, next)).state).toBe('completed');
    });

    test('shows what an agent reports, and tells the owner when it needs them', async () => {
      const { owner, launch, report } = await openShop({ store });
      const run = await launch(`echo ready; ${HOLD}`);
      await printed(owner, run, 'ready');
      await report(raiseAttention, run, { cause: 'login', message: 'The login has expired.', remedy: null });
      await report(reportSummary, run, 'Half done');
      expect(await owner.api.runs.get({ id: run.id })).toMatchObject({
        state: 'needs-attention',
        attention: 'login',
        summary: 'Half done',
      });
      expect((await owner.api.inbox.list({})).items).toMatchObject([
        { kind: 'run_needs_attention', note: 'The login has expired.' },
      ]);
      await report(clearAttention, run);
      expect(await owner.api.runs.get({ id: run.id })).toMatchObject({ state: 'running', problem: null });
    });
  },
  ['git', 'bubblewrap'],
);
