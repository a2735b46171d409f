import { onTestFinished } from 'vitest';
import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { startModel } from '../../support/model.ts';
import { example } from '../example.ts';

const { models, chats } = operations;

async function withModel({ admin }, ...scripts) {
  const scripted = await startModel();
  onTestFinished(scripted.stop);
  scripted.script(...scripts);
  scripted.always({ text: 'Ready.' });
  return scripted.addTo(admin, 'openai', { name: newId() });
}

async function onModel(world) {
  return { input: { id: (await withModel(world)).id }, allowed: 'orgAdmin' as const };
}

async function onChat(world, ...scripts) {
  const { id } = await world.admin.api.chats.create({ modelId: (await withModel(world, ...scripts)).id });
  return { input: { id }, allowed: 'owner' as const };
}

async function toRead(world) {
  const { input } = await onChat(world);
  return { input, allowed: [{ id: input.id, actions: ['view'] }] };
}

async function onCall(world, call, more = {}) {
  const { input, allowed } = await onChat(world, { calls: [call] });
  await world.admin.api.chats.send({ ...input, text: 'Go', wait: true });
  const { items } = await world.admin.api.chats.events(input);
  return {
    input: { ...input, callId: items.findLast(({ event }) => event.callId).event.callId, ...more },
    allowed,
  };
}

export const examples = [
  example(models.create, async () => ({
    input: { name: newId(), provider: 'openai', model: 'any', baseUrl: 'http://localhost:1/v1' },
    allowed: 'orgAdmin',
  })),
  example(models.list, async () => ({ input: {}, allowed: 'member' })),
  example(models.update, onModel),
  example(models.delete, onModel),
  example(models.test, onModel),
  example(models.usage, async () => ({ input: {}, allowed: 'orgAdmin' })),
  example(chats.create, async (world) => {
    await withModel(world);
    const { id } = await world.admin.api.notebooks.create({ name: 'Sales' });
    return { input: { notebookId: id }, allowed: [{ id, actions: ['view'] }] };
  }),
  example(chats.list, async () => ({ input: {}, allowed: 'member' })),
  example(chats.get, toRead),
  example(chats.events, toRead),
  example(chats.update, (world) => onChat(world)),
  example(chats.stop, (world) => onChat(world)),
  example(chats.send, async (world) => {
    const { input, allowed } = await onChat(world);
    return { input: { ...input, text: 'Hello', wait: true }, allowed };
  }),
  example(chats.respond, (world) =>
    onCall(world, ['ask_question', { question: 'Which?' }], { text: 'That', wait: true }),
  ),
  example(chats.undo, async (world) => {
    const { id } = await world.admin.api.notebooks.create({ name: 'Sales' });
    return onCall(world, ['create_cell', { notebook_id: id, source: 'Notes', kind: 'markdown' }]);
  }),
];
