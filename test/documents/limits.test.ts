// Each of these goes round the editor, whose own checks would stop it first.
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import * as Y from 'yjs';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { MAX_DEPTH, MAX_DOCUMENT_BYTES } from '../../src/common/documents/limits.ts';
import { contentOf } from '../../src/common/documents/shared-tree.ts';
import { Pace, UPDATES_AT_ONCE } from '../../src/server/rooms/pace.ts';
import { Network } from '../rooms/faults.ts';
import { firstAdmin, type Person, socketOf } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';

let server: InProcessServer;
let owner: Person;
beforeAll(async () => {
  server = await startTestServer({ env: { AETHER_LOG_LEVEL: 'silent' } });
  owner = await firstAdmin(server);
});
afterAll(() => server.stop());

const create = async () => (await owner.api.documents.create({ markdown: 'Plan\n' })).id;
const stored = async (id) => (await owner.api.documents.get({ id })).markdown;

async function join(id, options = {}) {
  const room = await joinRoom(owner, id, SCHEMA_VERSION, options);
  onTestFinished(() => room.client.close());
  const text = (contentOf(room.doc).firstChild as Y.XmlElement).firstChild as Y.XmlText;
  const causes = new Set<string>();
  room.client.subscribe(() => room.client.getState().cause && causes.add(room.client.getState().cause));
  return { ...room, text, causes, type: (words: string) => text.insert(text.length, words) };
}

test('nesting past the limit is refused, and its text handed back', async () => {
  const id = await create();
  const { doc, client } = await join(id);
  let block = new Y.XmlElement('paragraph');
  block.insert(0, [new Y.XmlText('deep words')]);
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const quote = new Y.XmlElement('blockquote');
    quote.insert(0, [block]);
    block = quote;
  }
  contentOf(doc).push([block]);
  const { refusal } = await client.until((state) => state.refusal);
  expect(refusal).toMatchObject({
    text: 'deep words',
    error: { message: expect.stringContaining('40 deep') },
  });
  expect(await stored(id)).toBe('Plan\n');
});

test('a document that was edited past the size of an import loses nothing in an export', async () => {
  const id = await create();
  const { client, type } = await join(id);
  const words = ' and 名 too'.repeat(MAX_DOCUMENT_BYTES / 2);
  type(words);
  await client.whenSaved();
  expect((await stored(id)) === `Plan${words}\n`).toBe(true);
});

test('the edit that takes a document past its size is refused, and its text handed back', async () => {
  const id = await create();
  const { client, type } = await join(id);
  const third = 11 * 2 ** 20;
  for (const letter of 'abc') {
    type(letter.repeat(third));
    await client.whenSaved();
  }
  const { refusal } = client.getState();
  expect([refusal.error.code, refusal.text.length, refusal.text[0]]).toEqual(['too_large', third, 'c']);
  await owner.api.resources.trash({ id });
});

test('a flood of updates is cut off with the reason, and arrives whole afterwards', async () => {
  const id = await create();
  const [flooder, other] = [await join(id), await join(id)];
  // However slowly the flood arrives, the server's clock gives it no time.
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  for (let key = 0; key <= UPDATES_AT_ONCE; key++) flooder.type('x');
  await flooder.client.whenSaved();
  expect([...flooder.causes]).toEqual([expect.stringContaining('faster than 300 a second')]);
  expect([...other.causes]).toEqual([]);
  expect(await stored(id)).toBe(`Plan${'x'.repeat(UPDATES_AT_ONCE + 1)}\n`);
});

test('a backlog of any length is no flood', async () => {
  const id = await create();
  const network = new Network();
  const { client, type, causes } = await join(id, {
    connect: () => network.carry(socketOf(owner, `/rooms/${id}`)),
  });
  network.cut();
  await client.until(({ connection }) => connection === 'offline');
  for (let key = 0; key < 2 * UPDATES_AT_ONCE; key++) type('x');
  await client.whenSaved();
  expect([causes.size, (await stored(id)).length]).toEqual([0, 2 * UPDATES_AT_ONCE + 5]);
});

test('nor is an hour with a key held down, in which the network stalls for half a minute at a time', () => {
  let now = 0;
  const pace = new Pace(() => now);
  const admitted = Array.from({ length: 120 }, () => {
    now += 30_000;
    return Array.from({ length: 30 * 100 }).every(() => pace.admits(30)) && pace.admits(16 * 2 ** 20);
  });
  expect(admitted).not.toContain(false);
});
