// 2,000 members, each with a token of their own, in 200 documents. In every document one of them is typing.
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import * as Y from 'yjs';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { contentOf } from '../../src/common/documents/shared-tree.ts';
import { decodeServerFrame, encodeClientFrame } from '../../src/common/rooms/frames.ts';
import { firstAdmin, share, socketOf } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, percentile, residentMegabytes } from '../measure.ts';
import { planOf } from '../plans.ts';
import { inStore, type Seeded, seedMembers } from '../scale/seeding.ts';

const [ROOMS, MEMBERS_A_ROOM] = [200, 10];
const KEYS_A_SECOND = 4;
const [WARM_UP_S, MEASURED_S] = [3, 15];
const KEYS = KEYS_A_SECOND * (WARM_UP_S + MEASURED_S);

interface Room {
  sockets: WebSocket[];
  frames: Uint8Array[];
  sentAt: number[];
  /** From sending each keystroke until the last to join had it. */
  latencies: number[];
}

async function enter(url: string, id: string, members: Seeded[]): Promise<Room> {
  const doc = new Y.Doc();
  const sockets = await Promise.all(
    members.map(async ({ token }, at) => {
      const socket = socketOf({ url, token }, `/rooms/${id}`);
      await once(socket, 'open');
      const hello = {
        schemaVersion: SCHEMA_VERSION,
        epoch: '',
        clientId: at + 1,
        stateVector: Uint8Array.of(0),
      };
      socket.send(encodeClientFrame({ type: 'hello', ...hello }));
      const [welcome] = await once(socket, 'message');
      if (at === 0) Y.applyUpdate(doc, decodeServerFrame(new Uint8Array(welcome)).update);
      socket.send(encodeClientFrame({ type: 'presence', state: '{}' }));
      return socket;
    }),
  );
  const room: Room = { sockets, frames: [], sentAt: [], latencies: [] };
  doc.on('update', (update) =>
    room.frames.push(encodeClientFrame({ type: 'update', id: room.frames.length + 1, update })),
  );
  const text = contentOf(doc).get(1).firstChild as Y.XmlText;
  for (let key = 0; key < KEYS; key++) text.insert(4 + key, 'typed words '.charAt(key % 12));
  sockets.at(-1)?.on('message', (bytes: Buffer) => {
    const frame = decodeServerFrame(new Uint8Array(bytes));
    const keys = frame.type === 'committed' ? Y.decodeUpdate(frame.update).structs : [];
    for (const { id, length } of keys)
      for (let key = id.clock; key < id.clock + length; key++)
        room.latencies.push(performance.now() - room.sentAt[key]);
  });
  return room;
}

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  const admin = await firstAdmin(server);
  const members = await inStore({ AETHER_DATA_DIR: server.dataDir }, (store) =>
    store.transact((tx) => seedMembers(tx, admin.org.id, ROOMS * MEMBERS_A_ROOM)),
  );
  const folder = await admin.api.folders.create({ name: 'Plans' });
  await share(admin, folder.id, (await admin.api.groups.list({})).items[0], ['view', 'edit']);
  const rooms: Room[] = [];
  while (members.length > 0) {
    const { id } = await admin.api.documents.create({ markdown: planOf(5000), folderId: folder.id });
    rooms.push(await enter(server.url, id, members.splice(0, MEMBERS_A_ROOM)));
  }

  const [startedAt, gapMs] = [performance.now(), 1000 / KEYS_A_SECOND / ROOMS];
  for (let edit = 0; edit < KEYS * ROOMS; edit++) {
    const { sockets, frames, sentAt } = rooms[edit % ROOMS];
    const wait = startedAt + edit * gapMs - performance.now();
    if (wait > 0) await setTimeout(wait);
    sockets[0].send(frames[sentAt.push(performance.now()) - 1]);
  }
  const sockets = rooms.flatMap((room) => room.sockets);
  while (rooms.some(({ latencies }) => latencies.length < KEYS)) {
    if (sockets.some((socket) => socket.readyState !== socket.OPEN)) throw new Error('A member was cut off.');
    await setTimeout(100);
  }
  const memory = residentMegabytes(server.pid);
  for (const socket of sockets) socket.terminate();
  await server.stop();
  const latencies = rooms.flatMap((room) => room.latencies.slice(KEYS_A_SECOND * WARM_UP_S));
  return [
    {
      name: '2,000 members in 200 rooms: a keystroke, stored and at a peer, p99',
      value: percentile(latencies, 0.99),
      unit: 'ms',
      target: 100,
    },
    { name: "2,000 members in 200 rooms: the server's memory", value: memory, unit: 'MB', target: 600 },
  ];
}
