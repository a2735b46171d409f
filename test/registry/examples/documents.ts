import { operations } from '../../../src/common/operations/index.ts';
import { example } from '../example.ts';

const { documents } = operations;

async function inFolder({ admin }) {
  const { id } = await admin.api.folders.create({ name: 'Plans' });
  return { input: { folderId: id }, allowed: [{ id, actions: ['view', 'edit'] }] };
}

async function onDocument({ admin }) {
  const { id } = await admin.api.documents.create({ name: 'Plan', markdown: '# Plan\n' });
  return { input: { id }, allowed: [{ id, actions: ['view'] }] };
}

async function onVersion(world) {
  const { id } = (await onDocument(world)).input;
  return { input: { id, version: 'current' }, allowed: [{ id, actions: ['view', 'edit'] }] };
}

export const examples = [
  example(documents.diff, onVersion),
  example(documents.restore, onVersion),
  example(documents.create, inFolder),
  example(documents.import, async (world) => ({ ...(await inFolder(world)), body: '# Plan\n' })),
  example(documents.get, onDocument),
  example(documents.export, onDocument),
];
