import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { AT_GATE, databaseOf } from '../notebooks/rig.ts';
import { aether } from '../support/cli.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { DIST_DIR, type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { dashboardOf } from './rig.ts';

describeWith(['postgres'], 'aether dashboards execute', () => {
  let server: InProcessServer;
  let admin: Person;
  beforeAll(async () => {
    server = await startTestServer();
    admin = await firstAdmin(server);
  });
  afterAll(() => server.stop());

  test('refuses a missing folder before its query, and Ctrl-C stops that and leaves no file', async () => {
    const { connectorId, closeGate, hasWaiting } = await databaseOf(admin);
    const { id } = await dashboardOf(admin, [{ title: 'Slow', sql: AT_GATE, connectorId }]);
    const folder = await mkdtemp(join(tmpdir(), 'aether-widget-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    onTestFinished(await closeGate());
    const into = (path: string) => ['dashboards', 'execute', id, 'Slow', '--output', join(folder, path)];

    expect((await aether(into('missing/rows.csv'), { as: admin })).stderr).toContain('does not exist');

    const child = spawn(process.execPath, [join(DIST_DIR, 'aether.js'), ...into('rows.csv')], {
      env: { AETHER_CONFIG_DIR: folder, AETHER_URL: admin.url, AETHER_TOKEN: admin.token },
    });
    await hasWaiting(1);
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([130, null]);
    await hasWaiting(0);
    expect(await readdir(folder)).toEqual([]);
  });
});
