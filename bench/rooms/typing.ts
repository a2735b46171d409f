// People who type at a steady pace, each in a paragraph of their own, and one who watches.
import { once } from 'node:events';
import type { Duplex } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import * as Y from 'yjs';
import { contentOf } from '../../src/common/documents/shared-tree.ts';
import type { Relay } from './relays.ts';

export interface Load {
  typists: number;
  keysASecond: number;
  warmUpMs: number;
  measuredMs: number;
}

export interface Outcome {
  /** In microseconds, of everything that the server did meanwhile. */
  cpuPerEdit: number;
  /** From sending each edit until the watcher had it, in milliseconds. */
  latencies: number[];
}

/** Each typist's keystrokes, made beforehand. A typist's Yjs client id is their index plus one. */
function keystrokes(relay: Relay, typists: number, count: number): Uint8Array[][] {
  const doc = new Y.Doc();
  Y.applyUpdate(doc, relay.state);
  const paragraphs = (contentOf(doc).toArray() as Y.XmlElement[]).filter(
    (block) => block.nodeName === 'paragraph',
  );
  const frames: Uint8Array[][] = [];
  doc.on('update', (update: Uint8Array) =>
    frames.at(-1)?.push(relay.frameOf(update, (frames.at(-1)?.length ?? 0) + 1)),
  );
  for (let typist = 0; typist < typists; typist++) {
    frames.push([]);
    doc.clientID = typist + 1;
    const text = paragraphs[Math.floor(((typist + 0.5) * paragraphs.length) / typists)]
      ?.firstChild as Y.XmlText;
    for (let key = 0; key < count; key++) text.insert(4 + key, 'typed words '.charAt(key % 12));
  }
  return frames;
}

/** Takes what arrives without parsing it, so that the load leaves the processors to the server. */
function drain(socket: WebSocket): void {
  (socket as unknown as { _socket: Duplex })._socket.removeAllListeners('data').resume();
}

export async function type(
  relay: Relay,
  { typists, keysASecond, warmUpMs, measuredMs }: Load,
): Promise<Outcome> {
  const gapMs = 1000 / keysASecond / typists;
  const [unmeasured, total] = [Math.round(warmUpMs / gapMs), Math.round((warmUpMs + measuredMs) / gapMs)];
  const frames = keystrokes(relay, typists, Math.ceil(total / typists));
  const [watcher, ...sockets] = await Promise.all(Array.from({ length: typists + 1 }, relay.join));
  for (const socket of sockets) drain(socket);

  const sentAt: number[] = [];
  const latencies: number[] = [];
  let arrived = 0;
  watcher.on('message', (bytes: Buffer) => {
    const [now, update] = [performance.now(), relay.updateIn(new Uint8Array(bytes))];
    for (const { id, length } of update ? Y.decodeUpdate(update).structs : []) {
      for (let key = id.clock; key < id.clock + length; key++, arrived++) {
        const edit = key * typists + id.client - 1;
        if (edit >= unmeasured) latencies.push(now - sentAt[edit]);
      }
    }
  });

  /** Sends the edits up to `end`, and waits for the last, however far behind the server has fallen. */
  async function sendUntil(end: number): Promise<void> {
    const origin = performance.now() - sentAt.length * gapMs;
    for (let edit = sentAt.length; edit < end; edit++) {
      const wait = origin + edit * gapMs - performance.now();
      if (wait > 0) await setTimeout(wait);
      sentAt.push(performance.now());
      sockets[edit % typists].send(frames[edit % typists][Math.floor(edit / typists)]);
    }
    while (arrived < end) await once(watcher, 'message', { signal: AbortSignal.timeout(60_000) });
  }

  await sendUntil(unmeasured);
  const cpuBefore = relay.cpu();
  await sendUntil(total);
  const cpuPerEdit = (relay.cpu() - cpuBefore) / (total - unmeasured);
  for (const socket of [watcher, ...sockets]) socket.terminate();
  return { cpuPerEdit, latencies };
}
