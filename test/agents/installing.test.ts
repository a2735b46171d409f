// The real npm, against a registry on loopback.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { spawn } from '@lydell/node-pty';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { type NpmPackage, packagesOf } from '../../src/common/agents/profiles.ts';
import { createWorkspace, ended, logsOf } from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { aether } from '../support/cli.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { DIST_DIR, type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { inHome, readinessOf } from './homes.ts';
import { REGISTRY_HOST, startRegistry } from './npm-registry.ts';
import { builtIn } from './scripted.ts';

const [CODEX, ADAPTER] = packagesOf('codex') as [NpmPackage, NpmPackage];
const SIGN_IN = `mkdir ~/.codex && echo '{"OPENAI_API_KEY":"key"}' > ~/.codex/auth.json`;
const SIX_HOURS = 6 * 3_600_000;

vi.setConfig({ testTimeout: 120_000 });

describeWith(['bubblewrap'], 'setting an agent up', () => {
  let registry: Awaited<ReturnType<typeof startRegistry>>;
  let server: InProcessServer;
  let owner: Person;
  let workspaceId: string;
  const shell = (script: string) => inHome(owner, workspaceId, script);

  async function launch() {
    const agentId = (await builtIn(owner, 'codex')).id;
    const run = await owner.api.runs.create({ workspaceId, agentId, task: 'Work', mode: 'interactive' });
    return (await logsOf(owner, await ended(owner, run))).trim();
  }

  function settled() {
    return vi.waitUntil(async () => {
      const installation = await owner.api.agents.installation({ profile: 'codex' });
      return installation.state !== 'running' && installation;
    }, 100_000);
  }

  beforeAll(async () => {
    registry = await startRegistry();
    server = await startTestServer({ env: { AETHER_ALLOWED_HOSTS: REGISTRY_HOST } });
    owner = await firstAdmin(server);
    workspaceId = (await createWorkspace(owner)).id;
    await shell(`echo '${registry.npmrc}' > .npmrc`);
  });
  afterAll(async () => {
    await server.stop();
    registry.stop();
  });

  test("a program on the sandbox's PATH or in the checkout counts, and a broken link does not", async () => {
    await shell(`mkdir -p .local/bin .cargo/bin; ln -s ~/gone .local/bin/mine; touch .local/bin/plain
      ln -s /bin/sh .cargo/bin/crate`);
    await owner.api.agents.create({
      name: 'mixed',
      headless: ['git'],
      interactive: ['mine'],
      enhanced: ['plain'],
    });
    await owner.api.agents.create({ name: 'local', headless: ['./agent.sh'] });
    await owner.api.agents.create({ name: 'rusty', headless: ['crate'] });
    const { items } = await owner.api.agents.check({});
    expect(items.find(({ name }) => name === 'rusty')).toMatchObject({ installed: true });
    expect(items.find(({ name }) => name === 'mixed')).toMatchObject({
      modes: ['headless'],
      loginFound: null,
    });
    expect(items.find(({ name }) => name === 'local')).toMatchObject({ installed: true });
    expect(items.find(({ name }) => name === 'codex')).toMatchObject({
      installed: false,
      modes: [],
      loginFound: false,
    });
  });

  test('`agent add` shows what npm said of a failure, and opens a terminal to sign in', async () => {
    registry.publish(CODEX, '1.0.0', `test "$1" = login && ${SIGN_IN}; echo codex 1.0.0`);
    const failed = await aether(['agent', 'add', 'codex', '--enhanced'], { as: owner });
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('E404') });
    expect(failed.stderr).toContain(`npm could not install ${ADAPTER.name}.`);
    expect(await readinessOf(owner, 'codex')).toMatchObject({
      version: '1.0.0',
      modes: ['interactive', 'headless'],
    });

    await shell(`printf '#!/bin/sh' > adapter; chmod +x adapter; ln -s ~/adapter .local/bin/codex-acp`);
    const pty = spawn(
      process.execPath,
      [join(DIST_DIR, 'aether.js'), 'agent', 'add', 'codex', '--enhanced'],
      {
        env: { AETHER_URL: owner.url, AETHER_TOKEN: owner.token, AETHER_CONFIG_DIR: '/nonexistent' },
      },
    );
    onTestFinished(() => pty.kill());
    let shown = '';
    pty.onData((data) => {
      shown += data;
    });
    await until(() => shown.includes('codex login --device-auth'));
    pty.write('; exit\r');
    await until(() => /login found/i.test(shown));
    expect(shown).toContain('Installed 1.0.0 (interactive, headless, enhanced)\r\nLogin found');
  });

  test('a launch asks the registry only after six hours, and a version that does not start is not used', async () => {
    registry.publish(CODEX, '1.1.0', 'exit 1');
    registry.requests.length = 0;
    expect(await launch()).toBe('codex 1.0.0');
    expect(registry.requests).toEqual([]);

    await server.advance(SIX_HOURS);
    expect(await launch()).toBe('codex 1.0.0');
    expect(await settled()).toMatchObject({
      state: 'failed',
      isUpdate: true,
      problem: expect.stringContaining('does not start'),
    });
  });

  test('a hanging update holds no launch for good, and a restart in its midst breaks nothing', async () => {
    registry.publish(CODEX, '1.2.0');
    const release = registry.hold();
    await server.advance(SIX_HOURS);
    expect(await launch()).toBe('codex 1.0.0');
    await expect(owner.api.agents.install({ profile: 'codex' })).rejects.toMatchObject({ code: 'conflict' });
    await server.restart();
    release();
    expect(await settled()).toMatchObject({
      state: 'failed',
      problem: expect.stringContaining('server stopped'),
    });
    expect(await launch()).toBe('codex 1.0.0');
  });

  test('npm can still replace what was installed, and what npm installed is updated', async () => {
    expect(await shell('npm install -g @openai/codex >/dev/null; codex')).toMatch(/codex 1\.2\.0$/);
    registry.publish(CODEX, '1.10.0');
    await server.advance(SIX_HOURS);
    await launch();
    expect(await settled()).toMatchObject({ state: 'done' });
    expect(await launch()).toBe('codex 1.10.0');
    // The first, the one that npm had put in place, and the new one. Nothing is left of those that failed.
    expect(
      readdirSync(join(server.dataDir, 'homes', owner.id, '.local/share/aether/agents/codex')),
    ).toHaveLength(3);
  });
});
