import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { example } from '../example.ts';

const { sandboxes } = operations;

export const examples = [
  example(sandboxes.get, async ({ admin }) => {
    const { id } = await admin.api.workspaces.create({ name: `Shop ${newId()}` });
    return { input: { id }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(sandboxes.update, async ({ admin }) => {
    const { id } = await admin.api.workspaces.create({ name: `Shop ${newId()}` });
    return { input: { id, network: 'off' }, allowed: [{ id, actions: ['view', 'manage'] }] };
  }),
];
