import { expect, onTestFinished, test } from 'vitest';
import { withMissions } from '../missions/missions.ts';
import { connect, use } from './clients.ts';

const world = withMissions();

test('an outside agent drafts a graph, cannot approve it, and reports on it once a person has', async () => {
  const { api } = world.admin;
  const client = await connect(world.admin);
  onTestFinished(() => client.close());
  const { id: document_id } = await api.documents.create({ name: 'Plan', markdown: 'Add a cache.\n' });
  const call = async (name: string, input = {}) =>
    JSON.parse(await use(client, name, { document_id, ...input }));
  const report = (name: string, input = {}) => call(name, { idempotency_key: name, ...input });

  const { missionId: id } = await call('draft_graph', {
    tasks: [{ id: 'a', title: 'Cache', goal: 'Add it' }],
  });
  const { tools } = await client.listTools();
  expect(tools.filter(({ name }) => /approve|deliver/.test(name))).toEqual([]);

  await api.missions.approve({ id, outside: true });
  const { graphRevision, planRevision } = await call('read_implementation');
  await report('start_implementation', { graph_revision: graphRevision, plan_revision: planRevision });
  await expect(report('complete_task', { task_id: 'a', summary: 'Done' })).rejects.toThrow('is waiting');
  await report('start_task', { task_id: 'a' });
  await report('report_pr', { task_id: 'a', url: 'https://example.com/pull/1' });
  await report('complete_task', { task_id: 'a', summary: 'Done' });
  expect(await report('report_verification', { passed: true, summary: 'Green' })).toMatchObject({
    state: 'reported',
  });
  const { reports } = await api.implementations.get({ id });
  expect(new Set(reports.map(({ via }) => via))).toEqual(new Set(['Test Editor (MCP)']));
});
