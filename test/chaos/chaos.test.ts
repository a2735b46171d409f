// For a longer or another storm: CHAOS_SEED=7 CHAOS_ROUNDS=5 CHAOS_FAULT_MS=20000 npx vitest run test/chaos
import { setTimeout as delay } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { createText, joinText, seededRandom } from '../rooms/typists.ts';
import { addMember, share, via } from '../support/people.ts';
import { describeWith } from '../support/suites.ts';
import { startFragileInstallation } from './faults.ts';
import { patiently, startLoad } from './load.ts';

const SEED = Number(process.env.CHAOS_SEED ?? 1);
const ROUNDS = Number(process.env.CHAOS_ROUNDS ?? 1);
const FAULT_MS = Number(process.env.CHAOS_FAULT_MS ?? 2500);

/** A member who has a text open on both servers. */
async function readerOf({ admin, first, second }) {
  const [member, id] = [await addMember(admin), await createText(admin)];
  await share(admin, id, member, ['view']);
  const rooms = await Promise.all([first, second].map((server) => joinText(via(server, member), id)));
  onTestFinished(() => rooms.forEach(({ client }) => void client.close()));
  return {
    async revoke() {
      await patiently(() => share(admin, id, member, null));
      for (const server of [first, second])
        await expect(via(server, member).api.notebooks.get({ id })).rejects.toMatchObject({
          code: expect.stringMatching(/^(not_found|unavailable)$/),
        });
    },
    /** The socket of a server that is up ends with the access, whatever else is down. */
    expectCutOff: () =>
      expect.poll(() => rooms.map(({ client }) => client.getState().connection)).not.toContain('online'),
    expectTold: () =>
      expect
        .poll(() => rooms.map(({ client }) => client.getState().error?.code))
        .toEqual(['not_found', 'not_found']),
  };
}

describeWith(['postgres', 'redis', 'git', 'bubblewrap', 'mount', 'minio'], 'two servers under load', () => {
  test(
    `lose nothing, repeat nothing and leak nothing through each fault, and come back by themselves (seed ${SEED})`,
    async () => {
      const random = seededRandom(SEED);
      const installation = await startFragileInstallation(random);
      onTestFinished(installation.stop);
      const load = await startLoad(installation.admin, installation.first.dataDir, random);
      onTestFinished(load.stop);
      await load.untilServed();
      expect(load.takeErrors()).toEqual([]);

      const storm = Array.from({ length: ROUNDS }, () => Object.entries(installation.faults)).flat();
      const felt = new Set<string>();
      while (storm.length > 0) {
        const [[name, begin]] = storm.splice(random(storm.length), 1);
        const reader = await patiently(() => readerOf(installation));
        await delay(random(500));
        const end = await begin();
        const revoking = reader.revoke();
        await Promise.all([delay(FAULT_MS), reader.expectCutOff()]);
        await end();
        await revoking;
        await reader.expectTold();
        await load.untilServed();

        const errors = load.takeErrors();
        if (errors.length > 0) felt.add(name);
        if (process.env.CHAOS_LOG_LEVEL)
          console.log(name, new Set(errors.map((error) => JSON.stringify(error))));
        const unclear = errors.filter(({ code }) => code !== 'unavailable' && code !== 'run_failed');
        expect.soft(unclear, `errors while ${name}`).toEqual([]);
      }

      expect(Math.min(...(await load.expectNothingLostOrRepeated()))).toBeGreaterThan(5);
      expect([...felt]).toEqual(
        expect.arrayContaining(['PostgreSQL restarts', 'S3 fails', 'the disk is full']),
      );
    },
    ROUNDS * (300_000 + 5 * FAULT_MS),
  );
});
