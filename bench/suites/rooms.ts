import { setTimeout } from 'node:timers/promises';
import { createText, joinText } from '../../test/rooms/typists.ts';
import { firstAdmin } from '../../test/support/people.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, timed } from '../measure.ts';

const KEYSTROKES = 300;
const PAUSE_MS = 15;

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  const admin = await firstAdmin(server);
  const id = await createText(admin);
  const [writer, reader] = [await joinText(admin, id), await joinText(admin, id)];

  const latencies: number[] = [];
  for (let key = 0; key < KEYSTROKES; key++) {
    const arrived = new Promise((resolve) => reader.text().doc?.once('update', resolve));
    latencies.push(await timed(() => Promise.all([writer.type('x'), arrived])));
    await setTimeout(PAUSE_MS);
  }
  for (const { client } of [writer, reader]) client.close();
  await server.stop();
  return [
    { name: 'A keystroke, stored and at a second editor', value: median(latencies), unit: 'ms', target: 5 },
  ];
}
