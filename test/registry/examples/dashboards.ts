import { operations } from '../../../src/common/operations/index.ts';
import { example } from '../example.ts';

const { dashboards, widgets } = operations;

const EDIT = ['view', 'edit'];

async function onDashboard({ admin }, actions, inputFor = (_widgetId) => ({})) {
  const { id, draft } = await admin.api.dashboards.create({
    name: 'Sales',
    widgets: [{ title: 'One', sql: 'select {{n}}' }],
    variables: [{ name: 'n', type: 'number', value: '1' }],
  });
  await admin.api.dashboards.publish({ id });
  return { input: { id, ...inputFor(draft.widgets[0].id) }, allowed: [{ id, actions }] };
}

export const examples = [
  example(dashboards.create, async ({ admin }) => {
    const { id } = await admin.api.folders.create({ name: 'Reports' });
    return { input: { name: 'Sales', folderId: id }, allowed: [{ id, actions: EDIT }] };
  }),
  example(dashboards.get, (world) => onDashboard(world, ['view'])),
  example(dashboards.options, (world) => onDashboard(world, ['view'])),
  example(dashboards.refresh, (world) => onDashboard(world, ['view'])),
  example(dashboards.execute, (world) => onDashboard(world, ['view'], (widgetId) => ({ widgetId }))),
  example(dashboards.cached, (world) => onDashboard(world, ['view'], (id) => ({ widgetIds: [id] }))),
  example(dashboards.preview, (world) => onDashboard(world, EDIT, () => ({ widget: { sql: 'select 2' } }))),
  example(dashboards.duplicate, (world) => onDashboard(world, EDIT)),
  example(dashboards.publish, (world) => onDashboard(world, EDIT)),
  example(dashboards.discard, (world) => onDashboard(world, EDIT)),
  example(dashboards.configure, (world) => onDashboard(world, EDIT, () => ({ refresh_seconds: 60 }))),
  example(dashboards.setVariable, (world) => onDashboard(world, EDIT, () => ({ name: 'n', value: '2' }))),
  example(dashboards.deleteVariable, (world) => onDashboard(world, EDIT, () => ({ name: 'n' }))),
  example(dashboards.arrange, (world) =>
    onDashboard(world, EDIT, (widgetId) => ({ layouts: { [widgetId]: { x: 2, y: 0, w: 4, h: 4 } } })),
  ),
  example(widgets.add, (world) => onDashboard(world, EDIT, () => ({ text: 'Notes' }))),
  example(widgets.update, (world) => onDashboard(world, EDIT, (widgetId) => ({ widgetId, title: 'Two' }))),
  example(widgets.delete, (world) => onDashboard(world, EDIT, (widgetId) => ({ widgetId }))),
];
