import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { spawn } from '@lydell/node-pty';
import Database from 'better-sqlite3';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { type Clone, pushedWorkspace, removeScratchDirs, scratchDir } from '../repositories/clones.ts';
import { createView, until } from '../sandboxes/view.ts';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { DIST_DIR, type SpawnedServer, spawnServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';

const WRITES_TASK = [
  'sh',
  '-c',
  'printf %s "$1" > task.txt; echo wrote it; [ "$1" != fail ]',
  'sh',
  '{task}',
];
const SHELL = ['env', 'PS1=ready> ', 'sh'];

describeWith(['bubblewrap'], 'runs from the command line', () => {
  let server: SpawnedServer;
  let admin: Person;
  let clone: Clone;
  let workspaceId: string;

  const cli = (...args: string[]) => aether(args, { as: admin, cwd: clone.dir });
  async function launch(...args: string[]) {
    const { stdout, stderr } = await cli(
      'run',
      '--workspace',
      'shop',
      '--agent',
      'scribe',
      '--json',
      ...args,
    );
    expect(stderr).toContain('Launched');
    return JSON.parse(stdout);
  }

  const attach = (person: Person, ...args: string[]) => inTerminal(person, 'attach', ...args);

  /** `aether` in a real terminal. */
  function inTerminal(person: Person, ...args: string[]) {
    const env = { PATH: process.env.PATH, AETHER_URL: person.url, AETHER_TOKEN: person.token };
    const pty = spawn(process.execPath, [join(DIST_DIR, 'aether.js'), ...args], {
      cols: 80,
      rows: 24,
      env,
    });
    const view = createView();
    pty.onData((data) => view.take(Buffer.from(data)));
    let code: number | undefined;
    pty.onExit(({ exitCode }) => {
      code = exitCode;
    });
    onTestFinished(() => void (code === undefined && pty.kill()));
    return { pty, view, exited: () => until(() => code !== undefined).then(() => code) };
  }

  beforeAll(async () => {
    server = await spawnServer();
    admin = await firstAdmin(server);
    ({ id: workspaceId, clone } = await pushedWorkspace(admin, 'Shop'));
    const commands = ['--headless', JSON.stringify(WRITES_TASK), '--interactive', JSON.stringify(SHELL)];
    expect(await cli('agent', 'add', 'Scribe', ...commands)).toMatchObject({ code: 0 });
  });
  afterAll(async () => {
    await server.stop();
    removeScratchDirs();
  });

  test('`aether terminal` detaches, and returns to the same shell', async () => {
    const first = inTerminal(admin, 'terminal');
    await first.view.shows('$');
    first.pty.write('kept=$((6 * 7)); echo "set $kept"\r');
    await first.view.shows('set 42');
    first.pty.write('\x1d');
    expect(await first.exited()).toBe(0);

    const second = inTerminal(admin, 'terminal');
    await second.view.shows('set 42');
    second.pty.write('echo "still $kept"; exit\r');
    expect(await second.exited()).toBe(0);
    await second.view.shows('still 42');
  });

  test('a headless run is launched, awaited, read and pulled', async () => {
    const task = '- [ ] fix "login" $HOME';
    const { id, branch } = await launch('--headless', task);
    expect(await cli('wait', id)).toMatchObject({ code: 0, stdout: 'completed\n' });
    expect((await cli('logs', id)).stdout).toContain('wrote it');
    expect((await cli('board', 'list', 'finished', '--mine')).stdout).toContain(id);
    expect(await cli('board', 'list')).toMatchObject({ code: 0 });
    expect((await cli('runs')).stdout).toMatch(new RegExp(`${id} +completed`));
    const listed = await cli('runs', '--workspace', 'Shop', '--limit', '1', '--json');
    expect(JSON.parse(listed.stdout).items).toMatchObject([{ id }]);
    expect((await cli('runs', 'diff', id)).stdout).toContain(`+++ b/task.txt\n@@ -0,0 +1,1 @@\n+${task}\n`);

    expect(await cli('pull', id)).toMatchObject({ code: 0, stdout: `${branch}\n` });
    expect(await clone.git('show', `${branch}:task.txt`)).toBe(task);
    expect(await clone.git('branch', '--show-current')).toBe('main');

    await clone.git('switch', branch);
    const mine = await clone.commit({ 'mine.txt': 'added after review' });
    expect(await cli('pull', id)).toMatchObject({ code: 0 });
    expect(await clone.git('rev-parse', branch)).toBe(mine);
    await clone.git('switch', 'main');
  });

  test('pulling never overwrites a different branch of the same name, and needs a clone', async () => {
    const { id, branch } = await launch('--headless', '--', '--help');
    await cli('wait', id);
    const mine = await clone.git('commit-tree', '-p', 'main', '-m', 'Mine', 'main^{tree}');
    await clone.git('branch', branch, mine);
    expect(await cli('pull', id)).toMatchObject({ code: 1, stderr: expect.stringContaining('rename it') });
    expect(await clone.git('rev-parse', branch)).toBe(mine);
    const outside = await aether(['pull', id], { as: admin, cwd: scratchDir() });
    expect(outside).toMatchObject({ code: 1, stderr: expect.stringContaining('not a git repository') });
  });

  test('waiting exits 1 for a run that fails or is killed, and a name does for an id', async () => {
    await launch('--headless', 'fail');
    expect(await cli('wait', 'fail')).toMatchObject({ code: 1, stderr: expect.stringContaining('status 1') });
    await launch('Doomed');
    expect(await cli('pull', 'Doomed')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('aether close'),
    });
    expect(await cli('kill', 'Doomed')).toMatchObject({ code: 0, stdout: 'interrupted\n' });
    expect(await cli('wait', 'Doomed')).toMatchObject({ code: 1 });
  });

  test('waiting exits 3 for a run that needs a person', async () => {
    const { id } = await launch('Asking');
    await until(async () => (await admin.api.runs.get({ id })).state === 'running');
    // No agent can signal this state yet, so it is set in the store.
    const store = new Database(join(server.dataDir, 'aether.db'));
    store.prepare("update runs set state = 'needs-attention' where id = ?").run(id);
    store.close();
    expect(await cli('wait', id)).toMatchObject({ code: 3, stdout: 'needs-attention\n' });
    await cli('close', id);
  });

  test('bad usage exits 2, and launches nothing', async () => {
    const before = await admin.api.runs.list({});
    const run = ['run', '--workspace', 'Shop', '--agent', 'Scribe'];
    for (const args of [
      run,
      [...run, '--hedless'],
      [...run, '--hedless', 'task'],
      ['runs', 'lsit'],
      ['runs', '--nonsense'],
      ['agent', 'add', 'Bare'],
      ['agent', 'add', 'Unquoted', '--headless', 'program {task}'],
    ]) {
      expect((await cli(...args)).code, args.join(' ')).toBe(2);
    }
    expect((await cli(...run, '--hedless', 'task')).stderr).toContain("unknown option '--hedless'");
    expect((await cli(...run, 'fix', 'the', 'bug')).stderr).toContain('in quotes');
    expect(await admin.api.runs.list({})).toEqual(before);
  });

  test('attaching types, resizes, survives a killed server and detaches, while a viewer only watches', async () => {
    const { id, branch } = await launch('By hand');
    const owner = attach(admin, id);
    await owner.view.shows('You have control');
    owner.pty.resize(70, 20);
    await until(() => {
      owner.pty.write('stty size\r');
      return owner.view.text().includes('20 70');
    });

    const member = await addMember(admin);
    await share(admin, workspaceId, member, ['view']);
    const viewer = attach(member, id);
    await viewer.view.shows('First Admin has control');
    viewer.pty.write('touch intruded\r');

    await server.kill();
    await owner.view.shows('Reconnecting');
    await server.start();
    await until(() => /Reconnecting.*You have control/s.test(owner.view.text()));
    owner.pty.write('echo é$((6 * 7)) | tee answer.txt\r');
    await viewer.view.shows('é42');
    owner.pty.write('\x1d');
    expect(await owner.exited()).toBe(0);
    await owner.view.shows('Detached');

    expect(await cli('close', id)).toMatchObject({ code: 0, stdout: 'completed\n' });
    expect(await viewer.exited()).toBe(0);
    await cli('pull', id);
    expect(await clone.git('diff', '--name-only', 'main', branch)).toBe('answer.txt');
  });

  test('a shell is opened, left, joined again and ended', async () => {
    const { id } = await launch('With a shell');
    const first = attach(admin, id, '--shell');
    // The shell redraws its prompt on being resized, over the note of who has control.
    await first.view.shows('$');
    first.pty.write('kept=$((6 * 7)); echo "size $(stty size)"\r');
    await first.view.shows('size 24 80');
    first.pty.write('\x1d');
    await first.view.shows('--shell 1');

    const again = await aether(['attach', id, '--shell', '1'], {
      as: admin,
      stdin: 'echo "is $kept"; exit\n',
    });
    expect(again).toMatchObject({ code: 0, stdout: expect.stringContaining('is 42') });
    const gone = await cli('attach', id, '--shell', '1');
    expect(gone).toMatchObject({ code: 1, stderr: expect.stringContaining('no such shell') });
  });

  test('piped input is not carried on past a cut', async () => {
    const { id } = await launch('Cut');
    const env = { AETHER_URL: admin.url, AETHER_TOKEN: admin.token };
    const piping = promisify(execFile)(process.execPath, [join(DIST_DIR, 'aether.js'), 'attach', id], {
      env,
    });
    const failure = piping.catch((error) => error);
    piping.child.stdin?.write('echo $((6 * 7))\n');
    await until(async () => (await admin.api.runs.logs({ id }).then((logs) => logs.text())).includes('42'));
    await server.kill();
    expect(await failure).toMatchObject({ code: 1, stderr: expect.stringContaining('was not sent') });
    await server.start();
  });

  test('piped input reaches the agent, and attaching ends with the run', async () => {
    const { id } = await launch('Piped');
    const attached = await aether(['attach', id], {
      as: admin,
      stdin: 'echo $((6 * 7)) | tee a.txt; exit\n',
    });
    expect(attached).toMatchObject({ code: 0, stdout: expect.stringContaining('42') });
    expect(attached.stderr).toContain('1 file changed');
  });
});
