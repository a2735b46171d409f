import { chmodSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { inBatches } from '../../src/common/files/batch.ts';
import { BATCH_LIMITS, MAX_FILE_BYTES } from '../../src/common/files/limits.ts';
import { createWorkspace } from '../runs/launching.ts';
import { aether } from '../support/cli.ts';
import { scratchDir } from '../support/processes.ts';
import { describeWith } from '../support/suites.ts';
import { filesOf, homeOnDisk, startWorld, type World } from './places.ts';

function folderOf(files: Record<string, string | Buffer>) {
  const dir = scratchDir('configuration');
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

test('a folder too large for one upload is divided', () => {
  const lengths = (count: number, size: number) =>
    inBatches(Array(count).fill({ path: 'a', size }), '').map(({ length }) => length);
  expect([lengths(BATCH_LIMITS.files + 1, 0), lengths(5, MAX_FILE_BYTES)]).toEqual([
    [BATCH_LIMITS.files, 1],
    [3, 2],
  ]);
});

describeWith(['git', 'bubblewrap'], 'the command line', () => {
  let world: World;
  const run = (args: string[], more = {}) => aether(args, { as: world.owner, ...more });
  beforeAll(async () => {
    world = await startWorld();
  });
  afterAll(() => world.server.stop());

  test('config push leaves out and lists what must stay behind, and overwrites only when told', async () => {
    const binary = Buffer.from([0, 255, 10, 13, 128]);
    const dir = folderOf({
      'settings.json': '{}',
      'hooks/check.sh': 'true',
      'skills/projects/icon.bin': binary,
      empty: '',
      '.credentials.json': 'secret',
      '.envrc': 'secret',
      'skills/Site.PEM': 'secret',
      'projects/a/session.jsonl': '{}',
    });
    chmodSync(join(dir, 'hooks/check.sh'), 0o750);
    symlinkSync('.credentials.json', join(dir, 'alias'));
    const push = (...more: string[]) => run(['config', 'push', '--agent', 'claude', dir, ...more]);
    expect(await push()).toMatchObject({
      code: 0,
      stdout: `left out  .credentials.json (credential)
left out  .envrc (credential)
left out  alias (link)
left out  projects/ (runtime file)
left out  skills/Site.PEM (credential)
4 created, 0 replaced, 0 unchanged, 0 kept, 5 left out
`,
    });
    const there = (path: string) => join(homeOnDisk(world.server, world.owner), '.claude', path);
    expect(statSync(there('hooks/check.sh')).mode & 0o777).toBe(0o750);
    expect([readFileSync(there('skills/projects/icon.bin')), statSync(there('empty')).size]).toEqual([
      binary,
      0,
    ]);

    writeFileSync(join(dir, 'settings.json'), '{"new":true}');
    expect(await push()).toMatchObject({
      stdout: expect.stringContaining('kept      .claude/settings.json (differs on the server)'),
      stderr: expect.stringContaining('--overwrite'),
    });
    expect(readFileSync(there('settings.json'), 'utf8')).toBe('{}');
    expect((await push('--overwrite')).stdout).toContain('0 created, 1 replaced, 3 unchanged');
    expect(readFileSync(there('settings.json'), 'utf8')).toBe('{"new":true}');
  });

  test("a member's own agent gets the folder that it has here, or one of its name", async () => {
    await world.owner.api.agents.create({ name: 'My Fixer', headless: ['fixer', '{task}'] });
    const HOME = folderOf({
      '.config/fixer/rules.md': 'rules',
      '.config/fixer/auth.json': 'secret',
      '.config/fixer/oauth_creds.json': 'secret',
      '.config/fixer/mcp-oauth-tokens.json': 'secret',
    });
    const push = ['config', 'push', '--agent', 'My Fixer', join(HOME, '.config/fixer')];
    await Promise.all([run(push, { env: { HOME } }), run(push), run([...push, '--to', '~/chosen/'])]);
    for (const folder of ['.config/fixer', '.my-fixer', 'chosen'])
      expect(await filesOf(world.owner).names(folder)).toEqual([`${folder}/rules.md`]);
  });

  test('a folder is one commit, and a file goes through the standard input and output', async () => {
    const { id, name } = await createWorkspace(world.owner);
    const dir = folderOf({ 'a.md': 'a', 'deep/b.md': 'b', '.git/HEAD': '' });
    expect((await run(['files', 'upload-folder', dir, 'docs', '--workspace', name])).stdout).toMatch(
      /Committed \w+ on main/,
    );
    expect((await world.owner.api.workspaces.commits({ id })).items[0]?.subject).toBe('Add 2 files');
    await run(['files', 'upload', '-', 'notes/today.txt'], { stdin: 'typed' });
    expect((await run(['files', 'download', './notes/today.txt'])).stdout).toBe('typed');
    expect((await run(['files', 'upload', join(dir, 'a.md'), 'notes/'])).stdout).toContain('notes/a.md');
    expect((await run(['files', 'list', 'docs', '--workspace', name])).stdout).toMatch(
      /folder .*docs\/deep\nfile .*docs\/a.md/,
    );
  });
});
