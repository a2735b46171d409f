import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import * as Y from 'yjs';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { schema } from '../../src/common/documents/schema.ts';
import { readBlocks } from '../../src/common/documents/shared-tree.ts';
import { aroundTransactions } from '../rooms/faults.ts';
import { seededRandom } from '../rooms/typists.ts';
import { addMember, firstAdmin, share, via } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { type InProcessServer, startPair, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { actAsAgent, Simulation, Typist, wordsIn } from './simulation.ts';

/** It decides what everyone does. When their frames arrive is up to the machine. */
const SEED = Number(process.env.SEED ?? 20270102);
const TYPISTS = 10;
const QUIET = { AETHER_LOG_LEVEL: 'silent' };

/** The run goes on until each of these has happened so often. */
const ENOUGH = {
  acknowledged: 400,
  insert: 5,
  replace: 5,
  move: 5,
  delete: 5,
  'stale operations': 2,
  'delayed frames': 100,
  'cut connections': 10,
  'typed offline': 20,
  'reloads with unsaved edits': 3,
  'bad updates': 3,
  'failed before commit': 3,
  'failed after commit': 3,
  restarts: 2,
};

/** Now and then a transaction rolls back, or commits and says that it has failed, as when its answer is lost. */
function weakenStore(simulation: Simulation, server: InProcessServer, random: Simulation['random']) {
  const fail = (when: string) => {
    if (random(50) > 0) return;
    simulation.count(`failed ${when} commit`);
    throw new Error('The store failed.');
  };
  return aroundTransactions(server, async (transact, work) => {
    const result = await transact((tx) => work(tx).finally(() => fail('before')));
    fail('after');
    return result;
  });
}

function takeStep(simulation: Simulation, typists: Typist[]) {
  const [typist, roll] = [simulation.pick(typists), simulation.random(100)];
  if (roll < 70) typist.type();
  else if (roll < 74) typist.paste();
  else if (roll < 79) typist.network.stall();
  else if (roll < 95) simulation.count('delayed frames', typist.network.resume());
  else if (roll < 97) simulation.count('cut connections', typist.network.cut());
  else if (roll < 99) typist.reload();
  else if ((simulation.tally['bad updates'] ?? 0) < ENOUGH['bad updates']) typist.breakSchema();
}

async function simulate(servers: InProcessServer[]) {
  const owner = await firstAdmin(servers[0]);
  const member = await addMember(owner);
  const { id } = await owner.api.documents.create({ markdown: 'Start\n\n'.repeat(12) });
  await share(owner, id, member, ['view', 'edit']);
  const simulation = new Simulation(id, seededRandom(SEED));
  const typists = Array.from(
    { length: TYPISTS },
    (_, n) => new Typist(simulation, via(servers[n % servers.length], n < 5 ? owner : member)),
  );
  onTestFinished(() => {
    for (const { client } of typists) client.close();
  });

  const storeRandom = seededRandom(SEED + 1);
  const mends = servers.map((server) => weakenStore(simulation, server, storeRandom));
  const lacking = () =>
    Object.entries(ENOUGH).filter(([what, least]) => (simulation.tally[what] ?? 0) < least);
  let isDone = false;
  const agents = [servers[0], servers.at(-1)].map(async (server) => {
    while (!isDone)
      await actAsAgent(simulation, via(server, owner), () => setTimeout(30)).then(() => setTimeout(30));
  });
  for (let step = 1; step < 20_000 && lacking().length > 0; step++) {
    takeStep(simulation, typists);
    await setTimeout(2);
    if (step % 350 > 0) continue;
    const index = (step / 350) % servers.length;
    await servers[index].restart();
    mends[index] = weakenStore(simulation, servers[index], storeRandom);
    simulation.count('restarts');
  }
  isDone = true;
  await Promise.all(agents);
  for (const mend of mends) mend();
  for (const { network } of typists) network.resume();
  expect(lacking()).toEqual([]);
  await Promise.all(
    typists.map(({ client }) =>
      client.until((state) => state.connection === 'online' && state.saved && state.shared),
    ),
  );

  // What a new client gets from a server that has only the store to go by.
  await servers[0].restart();
  const { doc, client } = await joinRoom(owner, id, SCHEMA_VERSION);
  onTestFinished(() => client.close());
  await expectSound(simulation, typists, doc);
}

async function expectSound(simulation: Simulation, typists: Typist[], stored: Y.Doc) {
  const blocks = readBlocks(stored);
  const text = (doc: Y.Doc) => JSON.stringify(readBlocks(doc));
  await expect
    .poll(() => typists.map(({ doc }) => text(doc) === text(stored)), { timeout: 30_000 })
    .not.toContain(false);
  schema.topNodeType.create(null, blocks).check();
  expect(new Set(blocks.map((block) => block.attrs.id).filter(Boolean)).size).toBe(blocks.length);
  expect(text(stored)).not.toContain('\uFFFD');

  const snapshot = Y.snapshot(stored);
  expect(
    simulation.acknowledgedUpdates.filter((update) => !Y.snapshotContainsUpdate(snapshot, update)),
  ).toEqual([]);
  const words = wordsIn(blocks.map((block) => block.textContent).join(' '));
  expect(
    words.filter((word, index) => words.indexOf(word) !== index),
    'doubled',
  ).toEqual([]);
  const kept = new Set([...words, ...simulation.removedWords]);
  expect(
    [...simulation.acknowledgedWords].filter((word) => !kept.has(word)),
    'acknowledged and lost',
  ).toEqual([]);
  const handedBack = wordsIn(typists.map(({ client }) => client.getState().refusal?.text).join(' '));
  expect(
    simulation.typed.filter((word) => !kept.has(word) && !handedBack.includes(word)),
    'typed and lost',
  ).toEqual([]);
  expect(words.length).toBeGreaterThan(100);
}

const NAME = `everyone ends with one valid document, and nothing is lost (seed ${SEED})`;

test(`on one server, ${NAME}`, { timeout: 300_000 }, async () => {
  const server = await startTestServer({ env: QUIET });
  onTestFinished(() => server.stop());
  await simulate([server]);
});

describeWith(['postgres', 'redis'], 'on two servers', () => {
  test(NAME, { timeout: 300_000 }, async () => {
    const pair = await startPair<InProcessServer>(({ env }) =>
      startTestServer({ env: { ...env, ...QUIET } }),
    );
    onTestFinished(() => pair.stop());
    await simulate([pair.first, pair.second]);
  });
});
