// Whether anyone is using this sandbox, for the server to stop an environment that nobody is.
import type { Socket } from 'node:net';

/** What the server asks only to see how things stand. */
const LOOKS = ['activity', 'shells'];

let connections = 0;
let wasActive = false;

export function noteActivity(): void {
  wasActive = true;
}

export function noteRequest(type: string, socket: Socket): void {
  if (LOOKS.includes(type) || socket.closed) return;
  connections++;
  socket.once('close', () => {
    connections--;
    noteActivity();
  });
}

export function takeActivity(): boolean {
  const isActive = wasActive || connections > 0;
  wasActive = false;
  return isActive;
}
