import { operations } from '../../../src/common/operations/index.ts';
import { example } from '../example.ts';

const { blocks } = operations;

const onDocument =
  (actions, more = (_listed) => ({})) =>
  async ({ admin }) => {
    const { id } = await admin.api.documents.create({ name: 'Plan', markdown: '# Plan\n' });
    return { input: { id, ...more(await admin.api.blocks.list({ id })) }, allowed: [{ id, actions }] };
  };

export const examples = [
  example(blocks.list, onDocument(['view'])),
  example(
    blocks.edit,
    onDocument(['view', 'edit'], () => ({ operations: [{ op: 'insert', markdown: 'More' }] })),
  ),
  example(
    blocks.rewrite,
    onDocument(['view', 'edit'], ({ revision }) => ({ revision, markdown: '# Aim' })),
  ),
  example(blocks.marks, onDocument(['view'])),
  example(blocks.markSeen, onDocument(['view'])),
];
