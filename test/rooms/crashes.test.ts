import { expect, onTestFinished, test } from 'vitest';
import { insertedText } from '../../src/common/rooms/outbox.ts';
import { visitorsOf } from '../../src/common/rooms/presence.ts';
import { firstAdmin, type Person, via } from '../support/people.ts';
import { type SpawnedServer, spawnServer, startPair } from '../support/servers.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { createText, joinText, memoryOutbox, seededRandom, storedText } from './typists.ts';

const SEED = 20270102;
const LONG = 300_000;

/** People who type distinct words, and the words that the server has acknowledged. */
async function startTyping(people: Person[], id: string, acknowledged: Set<string>, nextWord: () => string) {
  const outboxOf = () => memoryOutbox(({ update }) => acknowledged.add(insertedText([update]).trim()));
  const typists = await Promise.all(people.map((person) => joinText(person, id, { outbox: outboxOf() })));
  let isTyping = true;
  const typing = typists.map(async (typist, n) => {
    // One types in bursts that overtake the acknowledgements; the others wait for each.
    while (isTyping) {
      for (let burst = n === 0 ? 5 : 1; burst > 0; burst--) typist.type(`${nextWord()} `);
      const { connection } = await typist.client.until(
        ({ saved, connection }) => saved || connection === 'closed',
      );
      if (connection === 'closed') return;
    }
  });
  return {
    typists,
    async stop() {
      isTyping = false;
      await Promise.all(typing);
    },
  };
}

function wordsOf(text: string) {
  return text.split(' ').filter(Boolean);
}

async function afterMoreAcknowledgements(acknowledged: Set<string>, count: number) {
  const target = acknowledged.size + count;
  await expect.poll(() => acknowledged.size, { interval: 2, timeout: 60_000 }).toBeGreaterThanOrEqual(target);
}

describeOnEachStore('killing the server', (store) => {
  test(`20 times while people type loses no acknowledged edit (seed ${SEED})`, {
    timeout: LONG,
  }, async () => {
    const server = await spawnServer({ store });
    onTestFinished(() => server.stop());
    const owner = await firstAdmin(server);
    const id = await createText(owner);
    const random = seededRandom(SEED);
    const acknowledged = new Set<string>();
    let typed = 0;

    for (let kill = 0; kill < 20; kill++) {
      const { typists, stop } = await startTyping(
        [owner, owner, owner],
        id,
        acknowledged,
        () => `w${typed++}`,
      );
      await afterMoreAcknowledgements(acknowledged, 10 + random(40));
      await server.kill();
      // The clients go for good, so nothing that they would send again can cover for a loss.
      for (const { client } of typists) client.close();
      await stop();
      await server.start();
      const stored = wordsOf(await storedText(owner, id));
      expect([...acknowledged].filter((word) => !stored.includes(word))).toEqual([]);
      expect(new Set(stored).size).toBe(stored.length);
    }
    expect(typed, 'some edits were in flight at a kill').toBeGreaterThan(acknowledged.size);
  });
});

describeWith(['postgres', 'redis'], 'two servers', () => {
  test(`share a room through kills and the loss of Redis, and every word arrives once (seed ${SEED})`, {
    timeout: LONG,
  }, async () => {
    const pair = await startPair<SpawnedServer>(spawnServer);
    onTestFinished(() => pair.stop());
    const owner = await firstAdmin(pair.first);
    const id = await createText(owner);
    const random = seededRandom(SEED);
    const acknowledged = new Set<string>();
    let typed = 0;
    const people = [owner, via(pair.second, owner), via(pair.second, owner)];
    const { typists, stop } = await startTyping(people, id, acknowledged, () => `w${typed++}`);
    await expect.poll(() => typists[0].awareness.getStates().size, { timeout: 30_000 }).toBe(3);
    expect(visitorsOf(typists[0].awareness)).toEqual([{ id: owner.id, name: owner.name }]);

    for (const server of [pair.first, pair.second, pair.first]) {
      await afterMoreAcknowledgements(acknowledged, 30 + random(50));
      await server.kill();
      await server.start();
    }
    await pair.redis.stop();
    await afterMoreAcknowledgements(acknowledged, 50);
    await stop();

    const stored = await storedText(owner, id);
    expect([wordsOf(stored).length, new Set(wordsOf(stored)).size]).toEqual([typed, typed]);
    await expect
      .poll(() => typists.map(({ read }) => read() === stored), { timeout: 30_000 })
      .toEqual([true, true, true]);
    for (const { client } of typists) client.close();
  });
});
