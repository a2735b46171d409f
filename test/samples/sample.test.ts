import { afterAll, beforeAll, expect, test } from 'vitest';
import { repositoryOf } from '../runs/launching.ts';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';

describeWith(['git'], 'the sample', () => {
  let server: InProcessServer;
  let member: Person;
  let sample: Awaited<ReturnType<Person['api']['samples']['create']>>;
  beforeAll(async () => {
    server = await startTestServer();
    member = await addMember(await firstAdmin(server));
    sample = await member.api.samples.create({});
  });
  afterAll(() => server.stop());

  test('has a notebook that has been run, and whose data shows what its plan says', async () => {
    const { items } = await member.api.notebooks.outputs({ id: sample.notebookId });
    expect(items.map(({ state }) => state)).toEqual(['succeeded', 'succeeded', 'succeeded']);
    const monthly = items.find(({ result }) => result.rowCount === 12).result;
    const discounts = (await member.api.results.rows({ id: monthly.id })).rows.map((row) => Number(row[2]));
    expect(Math.min(...discounts.slice(6))).toBeGreaterThan(Math.max(...discounts.slice(0, 6)));
    expect((await member.api.documents.get({ id: sample.documentId })).markdown).toContain(
      `/notebooks/${sample.notebookId}`,
    );
  });

  test('has a published dashboard, whose widgets all run', async () => {
    const { items } = await member.api.dashboards.refresh({ id: sample.dashboardId });
    expect(items.map(({ error }) => error)).toEqual(Array(6).fill(null));
    const orders = await member.api.dashboards.execute({ id: sample.dashboardId, widgetId: 'Orders' });
    expect(orders.rows).toEqual([['5000']]);
  });

  test('can be added twice, under names of its own', async () => {
    await member.api.samples.create({});
    const names = (
      await member.api.resources.list({ types: ['folder', 'notebook', 'document', 'workspace', 'agent'] })
    ).items.map(({ name }) => name);
    expect(names).toHaveLength(11);
    expect(new Set(names).size).toBe(11);
  });

  describeWith(['bubblewrap'], 'its agent', () => {
    test('says that it is scripted, and makes the change that the plan asks for', async () => {
      const { workspaceId, agentId } = sample;
      const { id } = await member.api.runs.create({
        workspaceId,
        agentId,
        mode: 'headless',
        task: 'Cap discounts at 30%',
      });
      await expect
        .poll(async () => (await member.api.runs.get({ id })).endedAt, { timeout: 45_000 })
        .not.toBeNull();
      expect(await member.api.runs.get({ id })).toMatchObject({ state: 'completed', exitCode: 0 });
      expect(await (await member.api.runs.logs({ id })).text()).toContain('Scripted agent');
      expect(JSON.stringify(await member.api.runs.diff({ id }))).toContain(
        'Math.min(salePct + couponPct, MAX_DISCOUNT_PCT)',
      );
    });

    test('carries out its mission with the cap that the team chose', async () => {
      const { api } = member;
      const { documentId, missionId: id, workspaceId } = sample;
      const [question] = (await api.questions.list({ id: documentId })).items;
      await api.questions.answer({ id: documentId, questionId: question.id, text: '20% at most' });
      await api.missions.approve({ id });
      await expect
        .poll(async () => (await api.missions.get({ id })).working, { timeout: 100_000 })
        .toBe(false);
      await api.missions.deliver({ id });
      const git = repositoryOf(server, workspaceId);
      expect(git('show', 'main:CHANGELOG.md')).toMatch(/stop at 20%\.\n- The receipt shows the discount\.$/);
      expect(git('show', 'main:README.md')).toContain('at most 20%');
      expect(git('show', 'main:receipt.mjs')).toContain("'Discount: '");
      const { origins } = await api.missions.why({ id: workspaceId, at: 'pricing.mjs:1' });
      expect(origins[0].plan.evidence).toMatchObject([{ notebook: { id: sample.notebookId } }]);
    }, 120_000);
  });
});
