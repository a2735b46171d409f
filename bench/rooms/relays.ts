// One document on a server, behind what the load needs to know of each server's protocol.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import * as decoding from 'lib0/decoding';
import * as encoding from 'lib0/encoding';
import { WebSocket } from 'ws';
import * as Y from 'yjs';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { decodeServerFrame, encodeClientFrame } from '../../src/common/rooms/frames.ts';
import { firstAdmin, socketOf } from '../../test/support/people.ts';
import { endProcess, freePort, waitForOutput } from '../../test/support/processes.ts';
import { joinRoom } from '../../test/support/rooms.ts';
import { spawnServer } from '../../test/support/servers.ts';

export interface Relay {
  /** The document as it starts. */
  state: Uint8Array;
  /** Resolves once the socket may send edits. */
  join(): Promise<WebSocket>;
  frameOf(update: Uint8Array, number: number): Uint8Array;
  updateIn(frame: Uint8Array): Uint8Array | undefined;
  /** All the CPU time that the server has used, in microseconds. */
  cpu(): number;
  stop(): Promise<void>;
}

function cpuOf(pid: number): number {
  const threads = readdirSync(`/proc/${pid}/task`);
  const times = threads.map((thread) => readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'));
  return times.reduce((sum, text) => sum + Number.parseInt(text, 10), 0) / 1000;
}

async function greet(socket: WebSocket, hello: Uint8Array): Promise<WebSocket> {
  await once(socket, 'open');
  socket.send(hello);
  await once(socket, 'message');
  return socket;
}

export async function startAether(markdown: string): Promise<Relay> {
  const server = await spawnServer();
  const admin = await firstAdmin(server);
  const { id } = await admin.api.documents.create({ markdown });
  const { doc, client } = await joinRoom(admin, id, SCHEMA_VERSION);
  const [state, stateVector] = [Y.encodeStateAsUpdate(doc), Y.encodeStateVector(doc)];
  client.close();
  const hello = encodeClientFrame({
    type: 'hello',
    schemaVersion: SCHEMA_VERSION,
    epoch: '',
    clientId: 1,
    stateVector,
  });
  return {
    state,
    join: () => greet(socketOf(admin, `/rooms/${id}`), hello),
    frameOf: (update, number) => encodeClientFrame({ type: 'update', id: number, update }),
    updateIn(bytes) {
      const frame = decodeServerFrame(bytes);
      return frame.type === 'committed' && frame.update.length > 0 ? frame.update : undefined;
    },
    cpu: () => cpuOf(server.pid),
    stop: server.stop,
  };
}

/** A message of Hocuspocus is the document's name, a type, a subtype and a payload. */
const [SYNC, UPDATE, AUTH, TOKEN] = [0, 2, 2, 0];

function message(type: number, subtype: number, payload: Uint8Array): Uint8Array {
  return encoding.encode((encoder) => {
    encoding.writeVarString(encoder, 'plan');
    encoding.writeVarUint(encoder, type);
    encoding.writeVarUint(encoder, subtype);
    encoding.writeVarUint8Array(encoder, payload);
  });
}

export async function startHocuspocus(state: Uint8Array): Promise<Relay> {
  const port = await freePort();
  const child = spawn(process.execPath, [
    '--import',
    'tsx',
    `${import.meta.dirname}/hocuspocus.ts`,
    String(port),
  ]);
  await waitForOutput(child, /listening/);
  const join = () => greet(new WebSocket(`ws://127.0.0.1:${port}`), message(AUTH, TOKEN, new Uint8Array()));
  // It keeps a document for as long as someone is in it.
  const keeper = await join();
  keeper.send(message(SYNC, UPDATE, state));
  await once(keeper, 'message');
  return {
    state,
    join,
    frameOf: (update) => message(SYNC, UPDATE, update),
    updateIn(bytes) {
      const decoder = decoding.createDecoder(bytes);
      decoding.readVarString(decoder);
      const isUpdate = decoding.readVarUint(decoder) === SYNC && decoding.readVarUint(decoder) === UPDATE;
      return isUpdate ? decoding.readVarUint8Array(decoder) : undefined;
    },
    cpu: () => cpuOf(child.pid as number),
    stop: () => endProcess(child, 'SIGKILL'),
  };
}
