import { operations } from '../../../src/common/operations/index.ts';
import { example } from '../example.ts';

const { versions, resources } = operations;

async function withVersion({ admin }) {
  const { id } = await admin.api.notebooks.create({ name: 'Sales', cells: [{ source: 'select 1' }] });
  await admin.api.cells.add({ id, source: 'select 2' });
  const version = (await admin.api.versions.list({ id })).items[1].id;
  return { input: { id, version }, allowed: [{ id, actions: ['view', 'edit'] }] };
}

export const examples = [
  example(resources.search, async () => ({ input: { text: 'sales' }, allowed: 'member' })),
  example(versions.list, async (world) => {
    const { input, allowed } = await withVersion(world);
    return { input: { id: input.id }, allowed };
  }),
  example(versions.diff, withVersion),
  example(versions.restore, withVersion),
];
