import { operations } from '../../../src/common/operations/index.ts';
import { example } from '../example.ts';

const { notebooks, cells, parameters } = operations;

async function inFolder({ admin }, input) {
  const { id } = await admin.api.folders.create({ name: 'Reports' });
  return { input: { ...input, folderId: id }, allowed: [{ id, actions: ['view', 'edit'] }] };
}

async function onNotebook({ admin }, actions, input = {}) {
  const { id } = await admin.api.notebooks.create({
    name: 'Sales',
    cells: [{ name: 'totals', source: 'select 1' }],
    parameters: [{ name: 'n', type: 'number', value: '1' }],
  });
  return { input: { id, ...input }, allowed: [{ id, actions }] };
}

const EDIT = ['view', 'edit'];

export const examples = [
  example(notebooks.create, (world) => inFolder(world, { name: 'Sales', cells: [{ source: 'select 1' }] })),
  example(notebooks.import, async (world) => ({
    ...(await inFolder(world, { filename: 'sales.md' })),
    body: '```sql\nselect 1\n```\n',
  })),
  example(notebooks.get, (world) => onNotebook(world, ['view'])),
  example(notebooks.export, (world) => onNotebook(world, ['view'], { format: 'md' })),
  example(notebooks.outputs, (world) => onNotebook(world, ['view'])),
  example(notebooks.run, (world) => onNotebook(world, ['view', 'run'])),
  example(notebooks.cancel, (world) => onNotebook(world, ['view', 'run'])),
  example(cells.add, (world) => onNotebook(world, EDIT, { source: 'select 2' })),
  example(cells.update, (world) => onNotebook(world, EDIT, { cellId: 'totals', source: 'select 2' })),
  example(parameters.set, (world) => onNotebook(world, EDIT, { name: 'n', value: '2' })),
  example(parameters.delete, (world) => onNotebook(world, EDIT, { name: 'n' })),
  example(cells.move, (world) => onNotebook(world, EDIT, { cellId: 'totals', index: 0 })),
  example(cells.delete, (world) => onNotebook(world, EDIT, { cellId: 'totals' })),
];
