import { afterAll, beforeAll, expect, test } from 'vitest';
import { createHomes } from '../../src/server/homes/index.ts';
import { OutboundProxy, Runtimes } from '../../src/server/sandboxes/index.ts';
import { firstAdmin } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';

describeWith(['bubblewrap'], 'an environment', () => {
  let server: InProcessServer;
  beforeAll(async () => {
    server = await startTestServer();
  });
  afterAll(() => server.stop());

  test('starts once for all who ask together, and afresh after a stop', async () => {
    const { platform } = server;
    const runtime = new Runtimes(platform.config, platform.distDir);
    const proxy = new OutboundProxy({ dataDir: server.dataDir, distDir: platform.distDir, allowedHosts: [] });
    const { environments } = createHomes({ platform, runtime, proxy });
    const member = { userId: (await firstAdmin(server)).id };
    const openShell = async () =>
      (await environments.open(member)).ask('openShell', {}, AbortSignal.timeout(30_000));

    expect((await Promise.all([openShell(), openShell(), openShell()])).sort()).toEqual([1, 2, 3]);
    await environments.stop(member);
    expect(await environments.ifRunning(member)).toBeUndefined();
    expect(await openShell()).toBe(1);
  });
});
