import { cpSync, rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { migrations } from '../../src/server/modules.ts';
import { loadConfig, withStore } from '../../src/server/platform/index.ts';
import { thisMachine } from '../../src/server/platform/replicas/conflicts.ts';
import { firstAdmin, via } from '../support/people.ts';
import { createDatabase } from '../support/postgres.ts';
import { scratchDir } from '../support/processes.ts';
import { startRedis } from '../support/redis.ts';
import { type InProcessServer, spawnServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';

const ELSEWHERE = { name: 'elsewhere', kernel: 'another kernel', processes: thisMachine().processes };

describeWith(['postgres', 'redis'], 'a server that joins another', () => {
  let redises: Awaited<ReturnType<typeof startRedis>>[];
  let env: Record<string, string>;
  let first: InProcessServer;
  const ownStore = async () => ({
    AETHER_DATABASE_URL: await createDatabase(),
    AETHER_DATA_DIR: scratchDir('data'),
  });
  beforeAll(async () => {
    redises = [await startRedis(), await startRedis()];
    env = { ...(await ownStore()), AETHER_REDIS_URL: redises[0].url, AETHER_MASTER_KEY: 'k'.repeat(32) };
    first = await startTestServer({ env });
  });
  afterAll(() => first.stop().then(() => Promise.all(redises.map(({ stop }) => stop()))));

  test('is refused, with the cause, if the two could not be right together', async () => {
    const [empty, copy] = [scratchDir('data'), scratchDir('data')];
    onTestFinished(() => [empty, copy].forEach((dir) => void rmSync(dir, { recursive: true })));
    cpSync(`${first.dataDir}/servers`, `${copy}/servers`, {
      recursive: true,
      filter: (path) => !path.endsWith('.lock'),
    });
    const cases = [
      [{ AETHER_MASTER_KEY: 'x'.repeat(32) }, 'master key'],
      [{ AETHER_REDIS_URL: '' }, 'this one has no shared bus'],
      [{ AETHER_REDIS_URL: redises[1].url }, 'a different Redis'],
      [{ AETHER_DATA_DIR: empty }, 'would not see the same results'],
      [{ AETHER_DATA_DIR: copy }, 'or a copy of it'],
      [{ AETHER_RUNTIME: 'docker' }, 'a different sandbox runtime'],
      [{}, 'cannot be reached from another machine', ELSEWHERE],
    ] as const;
    await Promise.all(
      cases.map(([changes, cause, machine]) =>
        expect(startTestServer({ env: { ...env, ...changes }, machine }), cause).rejects.toMatchObject({
          code: 'bad_config',
          message: expect.stringContaining(cause),
        }),
      ),
    );
  });

  test('does not migrate the store under it', async () => {
    const next = { name: 'later/1-anything', up: vi.fn() };
    const migrating = withStore(loadConfig(env), [...migrations, next], async () => {});
    await expect(migrating).rejects.toThrow('a server of an older one');
    expect(next.up).not.toHaveBeenCalled();
  });

  test('may be on another machine if runs are off, which a launch then says', async () => {
    const off = { ...env, ...(await ownStore()), AETHER_RUNTIME: 'off' };
    const one = await startTestServer({ env: off });
    onTestFinished(one.stop);
    const other = await startTestServer({ env: off, machine: ELSEWHERE });
    onTestFinished(other.stop);
    const { api } = via(other, await firstAdmin(other));
    await expect(api.env.openShell({})).rejects.toThrow('turned off on this server');
  });

  test('is not held up by its own killed predecessor', async () => {
    const server = await spawnServer({ env: await ownStore() });
    onTestFinished(server.stop);
    await server.kill();
    await server.start();
    expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
  });
});
