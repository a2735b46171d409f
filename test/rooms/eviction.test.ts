import { expect, onTestFinished, test, vi } from 'vitest';
import { visitorsOf } from '../../src/common/rooms/presence.ts';
import { firstAdmin } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';
import { aroundTransactions } from './faults.ts';
import { createText, joinText, memoryOutbox, storedText } from './typists.ts';

const SOON = { timeout: 15_000 };

test('someone who returns as their room is dropped, with its last commit held up, finds one room and loses nothing', async () => {
  const server = await startTestServer();
  onTestFinished(() => server.stop());
  const owner = await firstAdmin(server);
  const id = await createText(owner, 'zero');
  await server.advance(0);
  const outbox = memoryOutbox();
  const leaving = await joinText(owner, id, { outbox });

  const held: (() => void)[] = [];
  const mend = aroundTransactions(server, async (transact, work) => {
    await new Promise<void>((resolve) => held.push(resolve));
    return transact(work);
  });
  leaving.type(' one');
  await expect.poll(() => held.length, SOON).toBeGreaterThan(0);

  // The room's wait is cut short by running its timer at once.
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  leaving.client.close();
  const evict = await vi.waitFor(
    () => timers.mock.calls.find(([run]) => String(run).includes('evict'))[0],
    SOON,
  );
  evict();

  const returned = await joinText(owner, id, { outbox });
  returned.type(' two');
  mend();
  for (const release of held) release();
  await returned.client.whenSaved();
  const peer = await joinText(owner, id);
  expect(peer.read()).toBe('zero one two');
  await expect.poll(() => visitorsOf(peer.awareness), SOON).toHaveLength(1);
  for (const { client } of [returned, peer]) client.close();
  await server.restart();
  expect(await storedText(owner, id)).toBe('zero one two');
});
