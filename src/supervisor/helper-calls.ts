// Carries the helper command's calls to the server. A call waits here until it is answered, through a restart too.

import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { HELPER_COMMAND, MAX_CALL_BYTES, MAX_WAITING_CALLS } from '../common/coordination/limits.ts';
import { HELPER } from '../common/supervisor/layout.ts';
import type { Answers, Requests } from '../common/supervisor/protocol.ts';
import { masked } from './secrets.ts';

const waiting = new Map<string, { json: string; socket: Socket }>();
let wake = (): void => {};

export function offerHelper(): void {
  mkdirSync(HELPER.bin, { recursive: true });
  const script = `#!/bin/sh\nexec '${process.execPath}' ${HELPER.program} "$@"\n`;
  writeFileSync(`${HELPER.bin}/${HELPER_COMMAND}`, script, { mode: 0o700 });
  rmSync(HELPER.socket, { force: true });
  const server = createServer({ allowHalfOpen: true }, take).listen(HELPER.socket);
  server.maxConnections = MAX_WAITING_CALLS;
}

function take(socket: Socket): void {
  const chunks: Buffer[] = [];
  socket.on('error', () => socket.destroy());
  socket.on('data', (chunk: Buffer) =>
    socket.bytesRead > MAX_CALL_BYTES ? socket.destroy() : chunks.push(chunk),
  );
  socket.on('end', () => {
    waiting.set(randomUUID(), { json: masked(Buffer.concat(chunks).toString()), socket });
    wake();
  });
}

/** Passes on the answers to the last calls, then waits for more. */
export async function exchangeCalls({ answered }: Requests['calls']): Promise<Answers['calls']> {
  for (const { id, json } of answered) {
    waiting.get(id)?.socket.end(json);
    waiting.delete(id);
  }
  if (waiting.size === 0) {
    await new Promise<void>((resolve) => {
      wake = resolve;
    });
  }
  return [...waiting].slice(0, MAX_WAITING_CALLS).map(([id, { json }]) => ({ id, json }));
}
