// What lies in a home is made by programs that nobody vouches for.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createWorkspace, ended, launchScript, logsOf, printed } from '../runs/launching.ts';
import { describeWith } from '../support/suites.ts';
import { filesOf, outcomeOf, startWorld, type World } from './places.ts';

/** Trades a folder and a file for links to others, and back, until it is told to stop. */
const SWAPPER = `
  const fs = require('node:fs');
  const attempt = (act) => { try { act(); } catch {} };
  const linger = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.random());
  console.log('swapping');
  while (!fs.existsSync('stop')) {
    for (const [name, target] of [['race/folder', '../vault'], ['race/file', '../vault/key']]) {
      attempt(() => fs.renameSync(name, name + '.aside'));
      attempt(() => fs.symlinkSync(target, name));
    }
    linger();
    for (const name of ['race/folder', 'race/file']) {
      attempt(() => fs.unlinkSync(name));
      attempt(() => fs.renameSync(name + '.aside', name));
    }
    linger();
  }`;

describeWith(['git', 'bubblewrap'], 'in a home', () => {
  let world: World;
  let workspaceId: string;
  let files: ReturnType<typeof filesOf>;
  const launch = (script: string, task?: string) =>
    launchScript(world.owner, workspaceId, `cd; ${script}`, { task });

  async function shell(script: string) {
    const run = await ended(world.owner, await launch(script));
    return logsOf(world.owner, run);
  }

  beforeAll(async () => {
    world = await startWorld();
    workspaceId = (await createWorkspace(world.owner)).id;
    files = filesOf(world.owner);
  });
  afterAll(() => world.server.stop());

  test('links are listed and not followed, and hard links and pipes do no harm', async () => {
    await shell(`mkdir odd real; echo kept > real/key; chmod 640 real/key; cd odd
      ln -s ../real folder; ln -s ../real/key file; ln ../real/key hard; mkfifo pipe; touch $'\\xff'`);
    expect((await files.list('odd')).items.map(({ path, kind, locked }) => [path, kind, locked])).toEqual([
      ['odd/file', 'link', false],
      ['odd/folder', 'link', false],
      ['odd/hard', 'file', true],
      ['odd/pipe', 'special', false],
      ['odd/\ufffd', 'file', false],
    ]);
    expect(await files.get('odd/file')).toMatchObject({ target: '../real/key', revision: null });
    for (const call of [
      () => files.list('odd/folder'),
      () => files.text('odd/file'),
      () => files.text('odd/folder/key'),
      () => files.put('odd/file', 'x', { overwrite: true }),
      () => files.put('odd/folder/new', 'x'),
      () => files.move('odd/folder/key', 'taken'),
      () => files.move('odd/hard', 'odd/folder/moved'),
      () => files.delete('odd/folder/key'),
    ])
      expect(await outcomeOf(call())).toMatch(/^conflict: odd\/\w+ is a link/);
    expect(await outcomeOf(files.text('odd/pipe'))).toMatch(/is a socket, pipe or device/);
    expect(await outcomeOf(files.put('odd/pipe', 'x', { overwrite: true }))).toMatch(
      /is a socket, pipe or device/,
    );
    expect(await outcomeOf(files.text('odd/hard'))).toMatch(/^forbidden: .* hard link/);

    await files.put('odd/hard', 'replaced', { overwrite: true });
    expect(await shell('stat -c %a odd/hard')).toBe('640\n');
    await files.delete('odd', { recursive: true });
    expect([await files.names('real'), await files.text('real/key')]).toEqual([['real/key'], 'kept\n']);
  });

  test('a link that is swapped in during a request is not followed', async () => {
    await files.put('vault/key', 'outside');
    await files.put('vault/only-outside', '');
    await files.put('race/folder/key', 'inside');
    await files.put('race/file', 'inside');
    const run = await launch(`${process.execPath} -e "$1"`, SWAPPER);
    await printed(world.owner, run, 'swapping');

    const seen = { inside: 0, refused: 0 };
    const note = (answer: unknown) => {
      expect(JSON.stringify(answer)).not.toContain('outside');
      seen.inside++;
    };
    const refused = () => void seen.refused++;
    while (seen.inside < 60 || seen.refused < 60) {
      await Promise.all([
        files.text('race/folder/key').then(note, refused),
        files.text('race/file').then(note, refused),
        files.list('race/folder').then(note, refused),
        files.move('race/folder/only-outside', 'stolen').catch(refused),
        files.delete('race/folder/only-outside').catch(refused),
        files
          .put('race/folder/key', 'inside', { revision: (await files.get('vault/key')).revision })
          .catch(refused),
      ]);
    }
    for (let round = 0; round < 20; round++) {
      await files.put('race/folder/planted', 'x', { overwrite: true }).catch(refused);
      await files.delete('race/folder', { recursive: true }).catch(refused);
    }
    await files.put('stop', '');
    await ended(world.owner, run);
    expect([await files.names('vault'), await files.text('vault/key')]).toEqual([
      ['vault/key', 'vault/only-outside'],
      'outside',
    ]);
  });

  test('a credential file can be replaced and deleted, and nothing else', async () => {
    const credentials = [
      '.ssh/config',
      '.codex/auth.json',
      '.config/gh/hosts.yml',
      '.fixer/auth.json',
      '.fixer/oauth_creds.json',
      '.npmrc',
      'app/.env.local',
      'app/A.PEM',
    ];
    for (const path of credentials) {
      const { revision } = await files.put(path, 'secret');
      expect(await files.get(path)).toMatchObject({ locked: true, revision: null });
      for (const call of [
        () => files.text(path),
        () => files.move(path, 'plain'),
        () => files.put(path, 'x', { revision }),
      ])
        expect(await outcomeOf(call())).toMatch(/^forbidden: .* credential file/);
      expect(await outcomeOf(files.put(path, 'secret'))).toMatch(/already exists/);
      await files.put(path, 'new secret', { overwrite: true });
    }
    for (const folder of ['.ssh', '.codex', '.config', '.config/gh'])
      expect(await outcomeOf(files.move(folder, 'plain'))).toMatch(
        /^forbidden: Credential files are kept in/,
      );
    await files.move('app', 'moved');
    expect((await files.list('moved')).items.map(({ locked }) => locked)).toEqual([true, true]);
    expect(await shell('stat -c %a .ssh/config; cat .codex/auth.json')).toMatch(/^600\nnew secret/);

    await files.put('.ssh/key.pub', 'public');
    for (const path of ['moved/.env.example', '.fixer/authors.json', '.fixer/design-tokens.json']) {
      await files.put(path, 'plain');
      expect(await files.text(path)).toBe('plain');
    }
    await files.put('venv/.env/bin/tool', 'not a credential');
    await files.move('venv/.env', 'venv/env');
    expect([await files.text('.ssh/key.pub'), await files.text('venv/env/bin/tool')]).toEqual([
      'public',
      'not a credential',
    ]);
    await files.delete('.ssh/config');
    expect(await files.names('.ssh')).toEqual(['.ssh/key.pub']);
  });
});
