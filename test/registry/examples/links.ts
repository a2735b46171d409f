import { operations } from '../../../src/common/operations/index.ts';
import { image, notebookWithResults, visitorOf } from '../../links/visiting.ts';
import { example } from '../example.ts';

const { links, visits } = operations;

async function onDocument({ admin }, ...actions) {
  await admin.api.links.setPolicy({ allowed: true });
  const { id } = await admin.api.documents.create({ name: 'Plan' });
  return { input: { id }, allowed: [{ id, actions: ['view', ...actions] }] };
}

async function visiting({ admin }, view = 'table') {
  await admin.api.links.setPolicy({ allowed: true });
  const chart = { type: 'number', y: [{ fn: 'count' }] };
  const { id } = await notebookWithResults(admin, [{ source: 'select 1 as one', view, chart }]);
  const visitor = visitorOf(await admin.api.links.create({ id }));
  return { notebookId: id, token: visitor.token, id: (await visitor.open()).cells[0].result.id };
}

async function reading(world, view, more = {}) {
  const { token, id } = await visiting(world, view);
  return { input: { token, id, ...more }, allowed: 'anyone' };
}

async function onDashboard({ admin }) {
  await admin.api.links.setPolicy({ allowed: true });
  const { id, draft } = await admin.api.dashboards.create({ name: 'Sales', widgets: [{ sql: 'select 1' }] });
  await admin.api.dashboards.publish({ id });
  return { token: visitorOf(await admin.api.links.create({ id })).token, widgetId: draft.widgets[0].id };
}

export const examples = [
  example(visits.widget, async (world) => ({ input: await onDashboard(world), allowed: 'anyone' })),
  example(visits.options, async (world) => ({
    input: { token: (await onDashboard(world)).token },
    allowed: 'anyone',
  })),
  example(links.create, (world) => onDocument(world, 'share')),
  example(links.list, async (world) => {
    const prepared = await onDocument(world);
    await world.admin.api.links.create(prepared.input);
    return prepared;
  }),
  example(links.revoke, async (world) => {
    const { input, allowed } = await onDocument(world, 'share');
    return { input: { id: (await world.admin.api.links.create(input)).id }, allowed };
  }),
  example(links.listAll, async () => ({ input: {}, allowed: 'orgAdmin' })),
  example(links.policy, async () => ({ input: {}, allowed: 'member' })),
  example(links.setPolicy, async () => ({ input: { allowed: true }, allowed: 'orgAdmin' })),
  example(visits.open, async (world) => ({
    input: { token: (await visiting(world)).token },
    allowed: 'anyone',
  })),
  example(visits.image, async (world) => {
    const { token, notebookId: id } = await visiting(world);
    const { name } = await world.admin.api.attachments.upload({ id }, { body: image() });
    await world.admin.api.cells.add({ id, kind: 'markdown', source: `![](attachment:${name})` });
    return { input: { token, name }, allowed: 'anyone' };
  }),
  example(visits.rows, (world) => reading(world, 'table')),
  example(visits.aggregate, (world) => reading(world, 'chart', { measures: [{ fn: 'count' }] })),
  example(visits.pivot, (world) => reading(world, 'pivot')),
];
