import { setTimeout } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { textsIn } from '../../src/common/comments/places.ts';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { contentOf } from '../../src/common/documents/shared-tree.ts';
import { firstAdmin, type Person } from '../../test/support/people.ts';
import { joinRoom } from '../../test/support/rooms.ts';
import { spawnServer } from '../../test/support/servers.ts';
import { type Measure, median, medianTime, timed } from '../measure.ts';
import { inBrowser } from './documents.ts';

const THREADS = 1000;
const KEYSTROKES = 100;
const PAUSE_MS = 10;
const MIDDLE = THREADS / 2;
const TYPED = 'Some words that are typed among many threads. ';

const PLAN = Array.from(
  { length: THREADS },
  (_, step) =>
    `Step ${step} of the plan keeps latency low, and is checked by its owner before the next one starts.`,
).join('\n\n');

/** The median time until a letter, or a backspace, in a commented paragraph is stored; in each document by turns. */
async function serverKeystrokes(admin: Person, ids: string[], isBackspace: boolean): Promise<number[]> {
  const rooms = await Promise.all(ids.map((id) => joinRoom(admin, id, SCHEMA_VERSION)));
  const typists = rooms.map(({ client, doc }) => ({
    client,
    text: textsIn(contentOf(doc))[MIDDLE],
    times: [] as number[],
  }));
  for (let key = 0; key < KEYSTROKES; key++) {
    for (const { client, text, times } of typists) {
      const press = (): void => (isBackspace ? text?.delete(2, 1) : text?.insert(2, 'x'));
      times.push(await timed(() => Promise.resolve(press()).then(() => client.whenSaved())));
      await setTimeout(PAUSE_MS);
    }
  }
  for (const { client } of rooms) client.close();
  return typists.map(({ times }) => median(times));
}

/** The processor time of the page's main thread for each key. */
async function browserKeystroke(page: Page, id: string, count: string): Promise<number> {
  await page.goto(`/documents/${id}?panel=comments`);
  await page.getByRole('button', { name: `Comments${count}`, exact: true }).waitFor();
  await page.getByText(`Step ${MIDDLE} of the plan keeps`).click({ position: { x: 200, y: 8 } });
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const spent = async (): Promise<number> =>
    (await devTools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration')
      ?.value ?? 0;
  await page.keyboard.type('Warming up. ', { delay: 60 });
  const before = await spent();
  await page.keyboard.type(TYPED, { delay: 60 });
  return (1000 * ((await spent()) - before)) / TYPED.length;
}

async function measureAs(admin: Person): Promise<Measure[]> {
  const { documents, comments, chat } = admin.api;
  const { id: bare } = await documents.create({ markdown: PLAN });
  const { id } = await documents.create({ markdown: PLAN });
  const adding = await medianTime(THREADS, (step) =>
    comments.add({ id, quote: `Step ${step} of the plan`, body: 'Who owns this?' }),
  );
  const listing = await medianTime(5, () => comments.list({ id }));
  const sending = await medianTime(50, () => chat.send({ id, body: 'Ready for review' }));
  const letter = await serverKeystrokes(admin, [bare, id], false);
  const backspace = await serverKeystrokes(admin, [bare, id], true);
  const painted = await inBrowser(admin, async (page) => [
    await browserKeystroke(page, bare, ''),
    await browserKeystroke(page, id, ` (${THREADS})`),
  ]);
  const against = (name: string, [baseline = 0, value = 0]: number[]): Measure => ({
    name: `${name} among 1,000 threads (baseline: none)`,
    value,
    unit: 'ms',
    baseline,
    target: 1.25 * baseline,
  });
  return [
    against('A letter stored', letter),
    against('A backspace stored', backspace),
    against('Browser CPU for a key', painted),
    { name: 'Start a thread by its quote, in 100 KB', value: adding, unit: 'ms', target: 20 },
    { name: 'List 1,000 threads', value: listing, unit: 'ms', target: 100 },
    { name: 'Send a chat message', value: sending, unit: 'ms', target: 10 },
  ];
}

export async function measure(): Promise<Measure[]> {
  const server = await spawnServer();
  return measureAs(await firstAdmin(server)).finally(() => server.stop());
}
