import { operations } from '../../../src/common/operations/index.ts';
import { example } from '../example.ts';

async function onDocument({ admin }, ...actions) {
  const { id } = await admin.api.documents.create({ name: 'Plan' });
  return { input: { id }, allowed: [{ id, actions: ['view', ...actions] }] };
}

export const examples = [
  example(operations.planner.turns, onDocument),
  example(operations.planner.stop, (world) => onDocument(world, 'edit')),
];
