import { operations } from '../../../src/common/operations/index.ts';
import { example } from '../example.ts';

const { versions, resources, notebooks, templates, attachments, history } = operations;

async function withVersion({ admin }) {
  const { id } = await admin.api.notebooks.create({ name: 'Sales', cells: [{ source: 'select 1' }] });
  await admin.api.cells.add({ id, source: 'select 2' });
  const version = (await admin.api.versions.list({ id })).items[1].id;
  return { input: { id, version }, allowed: [{ id, actions: ['view', 'edit'] }] };
}

const GIF = 'GIF89a and so on';

async function onNotebook({ admin }, actions) {
  const { id } = await admin.api.notebooks.create({ name: 'Sales' });
  return { input: { id }, allowed: [{ id, actions }] };
}

async function onImage(world, actions) {
  const { input, allowed } = await onNotebook(world, actions);
  const { name } = await world.admin.api.attachments.upload(input, { body: GIF });
  return { input: { ...input, name }, allowed };
}

export const examples = [
  example(notebooks.duplicate, (world) => onNotebook(world, ['view'])),
  example(templates.list, async () => ({ input: {}, allowed: 'member' })),
  example(templates.add, (world) => onNotebook(world, ['view', 'edit'])),
  example(templates.remove, (world) => onNotebook(world, ['view', 'edit'])),
  example(attachments.upload, async (world) => ({
    ...(await onNotebook(world, ['view', 'edit'])),
    body: GIF,
  })),
  example(attachments.list, (world) => onNotebook(world, ['view', 'edit'])),
  example(attachments.download, (world) => onImage(world, ['view'])),
  example(attachments.delete, (world) => onImage(world, ['view', 'edit'])),
  example(history.list, async () => ({ input: {}, allowed: 'member' })),
  example(history.clear, async () => ({ input: {}, allowed: 'member' })),
  example(history.delete, async ({ admin }) => {
    await admin.api.queries.execute({ sql: 'select 1' });
    return { input: { id: (await admin.api.history.list({})).items[0].id }, allowed: 'owner' };
  }),
  example(resources.search, async () => ({ input: { text: 'sales' }, allowed: 'member' })),
  example(versions.list, async (world) => {
    const { input, allowed } = await withVersion(world);
    return { input: { id: input.id }, allowed };
  }),
  example(versions.diff, withVersion),
  example(versions.restore, withVersion),
];
