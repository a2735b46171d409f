// The tarball, unpacked outside the checkout with its declared dependencies and nothing else.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { aether } from '../support/cli.ts';
import { PASSWORD } from '../support/people.ts';
import { scratchDir } from '../support/processes.ts';
import { type SpawnedServer, spawnServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';

describeWith(['git', 'bubblewrap'], 'the packed package', () => {
  let dir: string;
  let program: string;
  let server: SpawnedServer;
  let token: string;

  /** As `npm install` would lay it out. Copying spares compiling SQLite again. */
  function install() {
    const npm = (...args: string[]) =>
      execFileSync('npm', args, { encoding: 'utf8', stdio: 'pipe' }).trim().split('\n');
    const tarball = npm('pack', '--ignore-scripts', '--pack-destination', dir).at(-1);
    execFileSync('tar', ['-xzf', tarball, '-C', '.'], { cwd: dir });
    const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
    const installed = npm('ls', '--omit=dev', '--all', '--parseable').map((path) =>
      path.slice(process.cwd().length + 1),
    );
    for (const path of installed.filter((name) => name && packages[name]))
      cpSync(path, join(dir, path), { recursive: true });
    return join(
      dir,
      'package',
      JSON.parse(readFileSync(join(dir, 'package/package.json'), 'utf8')).bin.aether,
    );
  }

  async function run(...args: string[]) {
    const { code, stdout, stderr } = await aether(args, {
      program,
      cwd: dir,
      as: { url: server.url, token },
    });
    expect(code, stderr).toBe(0);
    return stdout;
  }

  beforeAll(async () => {
    dir = scratchDir('package');
    program = install();
    server = await spawnServer({ program });
    const init = [
      'init',
      '--data',
      server.dataDir,
      '--org',
      'Example',
      '--email',
      'admin@example.com',
      '--password-stdin',
    ];
    token = (await aether(init, { program, stdin: PASSWORD })).stdout.trim();
  }, 180_000);
  afterAll(async () => {
    await server?.stop();
    rmSync(dir, { recursive: true });
  });

  test('serves the web app', async () => {
    const script = (await (await fetch(server.url)).text()).match(/\/assets\/\S+\.js/)[0];
    expect((await fetch(server.url + script)).status).toBe(200);
  });

  test('queries a file', async () => {
    writeFileSync(join(dir, 'prices.csv'), 'item,price\nlamp,0.10\ndesk,0.20\n');
    expect(
      await run(
        'query',
        'select sum(price) as total from prices',
        '--file',
        'prices=prices.csv',
        '--format',
        'csv',
      ),
    ).toBe('total\r\n0.30\r\n');
  });

  test('imports and exports a document', async () => {
    writeFileSync(join(dir, 'plan.md'), 'Plan\n====\n\n* one\n');
    await run('documents', 'import', 'plan.md');
    expect(await run('documents', 'export', 'plan')).toBe('Plan\n====\n\n* one\n');
  });

  test('runs an agent, and hands over its branch', async () => {
    await run('samples', 'create');
    const { id, branch } = JSON.parse(
      await run(
        'run',
        '--workspace',
        'sample-shop',
        '--agent',
        'Scripted agent',
        '--headless',
        '--json',
        'Cap discounts',
      ),
    );
    await run('wait', id);
    execFileSync('git', ['init', '--quiet'], { cwd: dir });
    await run('pull', id);
    expect(execFileSync('git', ['show', `${branch}:pricing.mjs`], { cwd: dir, encoding: 'utf8' })).toContain(
      'MAX_DISCOUNT_PCT = 30',
    );
  });
});
