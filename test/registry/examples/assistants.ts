import { onTestFinished } from 'vitest';
import { newId } from '../../../src/common/ids.ts';
import { operations } from '../../../src/common/operations/index.ts';
import { HEADERS, startMcpServer } from '../../assistant/outside.ts';
import { example } from '../example.ts';

const { assistants, addons } = operations;

const skill = { name: 'tone', description: 'How to write', instructions: 'Briefly.' };
const url = 'http://127.0.0.1:1/';

async function on({ admin }, action, more = {}) {
  const { id } = await admin.api.assistants.create({ name: newId() });
  return { input: { id, ...more }, allowed: [{ id, actions: [...new Set(['view', action])] }] };
}

/** The member may keep a private address that the platform admin saved, but not enter one. */
async function onSaved(world, verb, settings, more = {}) {
  const prepared = await on(world, 'edit', more);
  await world.admin.api.addons[verb]({ id: prepared.input.id, ...settings });
  return prepared;
}

export const examples = [
  example(assistants.create, async () => ({ input: { name: newId() }, allowed: 'member' })),
  example(assistants.list, async () => ({ input: {}, allowed: 'member' })),
  example(assistants.catalog, async () => ({ input: {}, allowed: 'member' })),
  example(assistants.get, (world) => on(world, 'view')),
  example(assistants.update, (world) => on(world, 'edit', { prompt: 'Be brief.' })),
  example(assistants.reset, async () => ({ input: { id: 'analyst' }, allowed: 'orgAdmin' })),
  example(addons.list, (world) => on(world, 'view')),
  example(addons.saveSkill, (world) => on(world, 'edit', skill)),
  example(addons.saveSql, (world) => on(world, 'edit', { name: 'one', description: 'One', sql: 'select 1' })),
  example(addons.saveWebhook, (world) => {
    const webhook = { name: 'page', description: 'Pages', url };
    return onSaved(world, 'saveWebhook', webhook, { ...webhook, replaces: 'page' });
  }),
  example(addons.saveServer, (world) =>
    onSaved(world, 'saveServer', { name: 'tracker', url }, { name: 'tickets', url, replaces: 'tracker' }),
  ),
  example(addons.testServer, async (world) => {
    const peer = await startMcpServer();
    onTestFinished(peer.stop);
    return onSaved(
      world,
      'saveServer',
      { name: 'tracker', url: peer.url, headers: HEADERS },
      { name: 'tracker' },
    );
  }),
  example(addons.delete, (world) => onSaved(world, 'saveSkill', skill, { name: 'tone' })),
];
