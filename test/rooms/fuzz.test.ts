// Real edits with a few bytes spoiled, through a real socket.
import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as Y from 'yjs';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { contentOf } from '../../src/common/documents/shared-tree.ts';
import { NOTEBOOK_SCHEMA_VERSION } from '../../src/common/notebooks/model.ts';
import { decodeServerFrame, encodeClientFrame } from '../../src/common/rooms/frames.ts';
import { firstAdmin, type Person, socketOf } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { createText, seededRandom, textIn } from './typists.ts';

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 150);

let server: InProcessServer;
let admin: Person;
beforeAll(async () => {
  server = await startTestServer();
  admin = await firstAdmin(server);
});
afterAll(() => server.stop());

const KINDS = {
  notebook: {
    schemaVersion: NOTEBOOK_SCHEMA_VERSION,
    create: () => createText(admin, 'select 1 as kept'),
    edit(doc: Y.Doc) {
      textIn(doc).insert(3, 'typed é');
      textIn(doc).delete(0, 1);
    },
    read: async (id: string) => (await admin.api.notebooks.get({ id })).cells,
  },
  document: {
    schemaVersion: SCHEMA_VERSION,
    create: async () => (await admin.api.documents.create({ markdown: 'Some **kept** text\n\n- one\n' })).id,
    edit(doc: Y.Doc) {
      contentOf(doc).insert(1, [contentOf(doc).get(1).clone()]);
      contentOf(doc).get(0).firstChild.insert(2, 'typed é', { bold: {} });
    },
    read: async (id: string) => (await admin.api.documents.get({ id })).markdown,
  },
};

/** Gives how the server answered the frame. */
async function send(id: string, schemaVersion: number, spoil: (doc: Y.Doc) => Uint8Array) {
  const socket = socketOf(admin, `/rooms/${id}`);
  await once(socket, 'open');
  socket.send(
    encodeClientFrame({
      type: 'hello',
      schemaVersion,
      epoch: '',
      clientId: 1,
      stateVector: Uint8Array.of(0),
    }),
  );
  const doc = new Y.Doc();
  Y.applyUpdate(doc, decodeServerFrame(new Uint8Array((await once(socket, 'message'))[0])).update);
  const answered = new Promise<string | number>((resolve) => {
    socket.on('close', resolve).on('message', (bytes: Buffer) => {
      const { type } = decodeServerFrame(new Uint8Array(bytes));
      if (type !== 'presence') resolve(type);
    });
  });
  socket.send(spoil(doc));
  return answered.finally(() => socket.close());
}

test.each(['notebook', 'document'] as const)(
  'a spoiled edit leaves a %s readable, and unchanged if it is refused',
  async (name) => {
    const { schemaVersion, create, edit, read } = KINDS[name];
    const random = seededRandom(2027);
    const answers = new Set<string | number>();
    for (let round = 1; round <= ROUNDS; round++) {
      const id = await create();
      const before = await read(id);
      const answer = await send(id, schemaVersion, (doc) => {
        const known = Y.encodeStateVector(doc);
        doc.clientID = round;
        edit(doc);
        const frame = encodeClientFrame({ type: 'update', id: 1, update: Y.encodeStateAsUpdate(doc, known) });
        for (let count = random(3); count >= 0; count--)
          frame[2 + random(frame.length - 2)] = random(2) ? random(256) : random(8);
        return random(8) === 0 ? frame.subarray(0, 1 + random(frame.length)) : frame;
      });
      answers.add(answer);
      const after = await read(id);
      if (answer !== 'committed') expect(after, `round ${round}`).toEqual(before);
      (await joinRoom(admin, id, schemaVersion)).client.close();
    }
    expect([...answers].filter((answer) => answer !== 4400).sort()).toEqual(['committed', 'refused']);
  },
);
