import { createHash, randomBytes } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MAX_FILE_BYTES } from '../../src/common/files/limits.ts';
import type { FilePlace } from '../../src/common/operations/files.ts';
import { createWorkspace, launchScript, printed, repositoryOf } from '../runs/launching.ts';
import { share } from '../support/people.ts';
import { describeWith } from '../support/suites.ts';
import { filesOf, outcomeOf, startWorld, type World } from './places.ts';

const digestOf = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');

describeWith(['git', 'bubblewrap'], 'files', () => {
  let world: World;
  const places: Record<string, FilePlace> = { home: {} };
  beforeAll(async () => {
    world = await startWorld();
    const { id } = await createWorkspace(world.owner);
    places.run = { runId: (await launchScript(world.owner, id, 'sleep 300')).id };
    places.branch = { workspaceId: id };
  });
  afterAll(() => world.server.stop());

  describe.each(['home', 'branch', 'run'])('of a %s', (name) => {
    const open = () => filesOf(world.owner, places[name]);

    test('are created, listed, moved and deleted', async () => {
      const files = open();
      for (const path of ['a/file10', 'a/file2', 'a/z/-é *?\n.txt']) await files.put(path, path);
      await files.put('a/empty', '');
      await files.folder('a/new');
      expect(await files.names('a/')).toEqual(['a/new', 'a/z', 'a/empty', 'a/file2', 'a/file10']);
      const first = await files.list('a', { limit: 3 });
      expect(await files.list('a', { limit: 3, cursor: first.nextCursor })).toMatchObject({
        items: [{ path: 'a/file2', kind: 'file', size: 7 }, { path: 'a/file10' }],
        nextCursor: null,
      });

      await files.move('a/z', 'er');
      await files.move('er', './a/deep/');
      expect([await files.text('a/deep/er/-é *?\n.txt'), await files.text('a/empty')]).toEqual([
        'a/z/-é *?\n.txt',
        '',
      ]);
      expect(await outcomeOf(files.move('a/file2', 'a/file10'))).toBe('conflict: a/file10 already exists.');
      await files.move('a/file2', 'a/file10', { overwrite: true });
      expect(await files.text('a/file10')).toBe('a/file2');

      for (const [call, outcome] of [
        [() => files.move('a', 'a/new/a'), 'invalid_input: a cannot be moved into itself.'],
        [() => files.move('a/empty', 'a/new', { overwrite: true }), 'conflict: a/new already exists.'],
        [() => files.folder('a/new'), 'conflict: a/new already exists.'],
        [() => files.put('a/empty/x', 'x'), 'conflict: a/empty is a file, not a folder.'],
        [() => files.put('a/new', 'x', { overwrite: true }), 'conflict: a/new is a folder, not a file.'],
        [() => files.list('a/empty'), 'conflict: a/empty is a file, not a folder.'],
        [() => files.download('a/new'), 'conflict: a/new is a folder, not a file.'],
        [() => files.delete('a/file2'), 'not_found: There is nothing at a/file2.'],
        [() => files.delete('a'), 'conflict: The folder a is not empty.'],
        [() => files.delete('a/new'), 'done'],
        [() => files.delete('a', { recursive: true }), 'done'],
        [() => files.list('a'), 'not_found: There is nothing at a.'],
      ] as const)
        expect(await outcomeOf(call())).toBe(outcome);
      for (const path of ['', '/etc/passwd', '../x', 'a/../../x', 'a//b', 'a/', 'x'.repeat(256)])
        expect(await outcomeOf(files.put(path, 'x'))).toMatch(/^invalid_input: path/);
    });

    test('take one of several saves of a revision, and none once the file is gone', async () => {
      const files = open();
      const { revision } = await files.put('b/saved', 'first');
      expect((await files.download('b/saved')).headers.get('etag')).toBe(`"${revision}"`);
      expect(await outcomeOf(files.put('b/saved', 'other'))).toBe('conflict: b/saved already exists.');

      const texts = ['0', '1', '2', '3'];
      const outcomes = await Promise.all(
        texts.map((text) => outcomeOf(files.put('b/saved', text, { revision }))),
      );
      expect(outcomes.filter((outcome) => /^conflict: b.saved has changed/.test(outcome))).toHaveLength(3);
      const winner = String(outcomes.indexOf('done'));
      expect(await files.text('b/saved')).toBe(winner);
      // As when the answer to a save was lost.
      expect((await files.put('b/saved', winner, { revision })).revision).toBe(
        (await files.get('b/saved')).revision,
      );

      await files.delete('b', { recursive: true });
      expect(await outcomeOf(files.put('b/saved', 'late', { revision }))).toMatch(/has been removed/);
      expect(await files.names()).not.toContain('b');
    });

    test('arrive several at once, each with its own outcome', async () => {
      const files = open();
      const batch = (given: Record<string, string>) =>
        Object.entries(given)
          .map(([path, text]) => `${JSON.stringify({ path, size: text.length, mode: 0o755 })}\n${text}`)
          .join('');
      await files.many(batch({ 'c/same': 'one\n', 'c/differs': 'two' }));
      const second = batch({ 'c/same': 'one\n', 'c/differs': 'three', 'c/same/x': 'no', 'c/new': '' });
      const outcomes = async (more = {}) =>
        (await files.many(second, more)).items.map(({ outcome }) => outcome);
      expect(await outcomes()).toEqual(['unchanged', 'kept', 'refused', 'created']);
      expect(await outcomes({ overwrite: true })).toEqual(['unchanged', 'replaced', 'refused', 'unchanged']);

      await files.put('c/differs', 'four', { overwrite: true });
      expect(await files.get('c/differs')).toMatchObject({ executable: true, size: 4 });
      const cut = files.many('{"path":"c/differs","size":9}\nhalf', { overwrite: true });
      expect(await outcomeOf(cut)).toMatch(/ends inside a file/);
      expect([await files.text('c/differs'), await files.names('c')]).toEqual([
        'four',
        ['c/differs', 'c/new', 'c/same'],
      ]);
    });

    test('are never served as a page', async () => {
      await open().put('page.html', '<script>alert(1)</script>');
      expect(Object.fromEntries((await open().download('page.html')).headers)).toMatchObject({
        'content-type': 'application/octet-stream',
        'content-disposition': "attachment; filename*=UTF-8''page.html",
        'x-content-type-options': 'nosniff',
        'content-security-policy': "sandbox; default-src 'none'; frame-ancestors 'none'",
      });
    });
  });

  test('a file of 64 MiB goes in and comes out whole, and a larger one leaves it alone', async () => {
    const files = filesOf(world.owner);
    const bytes = Buffer.alloc(MAX_FILE_BYTES, randomBytes(100_003));
    await files.put('large', bytes);
    const unannounced = new Blob([bytes, 'x']).stream();
    await expect(files.put('large', unannounced as never, { overwrite: true })).rejects.toMatchObject({
      code: 'too_large',
    });
    expect(digestOf(new Uint8Array(await (await files.download('large')).arrayBuffer()))).toBe(
      digestOf(bytes),
    );
  });

  test('each change to a branch is one commit by its member, and names that git reserves are refused', async () => {
    const { owner, server } = world;
    const { id } = await createWorkspace(owner, { 'src/a': 'a', 'src/b': 'b' });
    const files = filesOf(owner, { workspaceId: id });
    const { commit } = await files.put('src/a', 'changed', { overwrite: true, message: 'Say more' });
    expect(commit).toMatchObject({ branch: 'main', proposed: false });
    expect((await files.put('src/a', 'changed', { overwrite: true })).commit).toBeNull();
    await files.move('src', 'lib');
    await Promise.all([files.put('one', '1'), files.put('two', '2')]);
    for (const path of ['.git/config', 'x/.GIT/hooks/a', 'git~1/a', '.git /a'])
      expect(await outcomeOf(files.put(path, 'x'))).toMatch(/^invalid_input/);

    const git = repositoryOf(server, id);
    expect(git('log', '--reverse', '--format=%ae %s', 'main').trim().split('\n').slice(1).sort()).toEqual(
      ['Add one', 'Add two', 'Rename src to lib', 'Say more'].map((subject) => `${owner.email} ${subject}`),
    );
    expect(git('fsck', '--strict', '--no-dangling')).toBe('');
    expect(await files.names('lib')).toEqual(['lib/a', 'lib/b']);
  });

  test("a run's viewer reads nothing secret or ignored, and whoever saves in it is a co-author", async () => {
    const { owner, admin, server } = world;
    const { id: workspaceId } = await createWorkspace(owner, { '.gitignore': '*.tfstate\nout/\nvendor/\n' });
    await owner.api.variables.set({ id: workspaceId, name: 'KEY', value: 'not-for-viewers', secret: true });
    const script = `echo "key=$KEY" > settings; mkdir out vendor; echo state > :é.tfstate
      touch .env .aether-partial-1 out/dump vendor/forced vendor/other; git add -f vendor/forced
      echo ready; sleep 300`;
    const run = await launchScript(owner, workspaceId, script);
    await printed(owner, run, 'ready');
    await share(owner, run.id, admin, ['view']);
    const files = filesOf(admin, { runId: run.id });
    expect(await files.names()).toEqual(['vendor', '.env', '.gitignore', 'settings']);
    expect([await files.names('vendor'), await files.names('out')]).toEqual([['vendor/forced'], []]);
    expect(await files.text('vendor/forced')).toBe('');
    for (const path of [':é.tfstate', 'out/dump', 'vendor/other'])
      for (const read of [files.get, files.text])
        expect(await outcomeOf(read(path))).toBe(`forbidden: Git ignores ${path}.`);
    expect(await outcomeOf(files.text('settings'))).toMatch(/^forbidden: .* secrets/);
    expect(await outcomeOf(files.text('.env'))).toMatch(/^forbidden: .* credential file/);
    expect(await outcomeOf(files.text('.git/config'))).toMatch(/^invalid_input/);

    await share(owner, run.id, admin, ['view', 'steer']);
    expect(await files.text('settings')).toBe('key=not-for-viewers\n');
    expect(await files.text(':é.tfstate')).toBe('state\n');
    await files.delete('settings');
    await files.put('by-hand', 'text');
    const { branch } = await owner.api.runs.close({ id: run.id });
    const published = repositoryOf(server, workspaceId)('show', '--name-only', branch);
    expect(published).toContain(`<${admin.email}>`);
    expect(published).toMatch(/\n\.env\nby-hand\nvendor\/forced\s*$/);
    expect(await outcomeOf(files.list())).toBe('conflict: The run has no sandbox now.');
  });

  test("an admin's home is their own, in admin mode too, and the audit log names nothing in a member's", async () => {
    const { owner, admin } = world;
    await filesOf(owner).put('private-name', 'mine');
    await admin.api.auth.setAdminMode({ on: true });
    expect(await outcomeOf(filesOf(admin).text('private-name'))).toMatch(/^not_found/);
    expect(await outcomeOf(filesOf(admin, { runId: owner.id }).text('private-name'))).toMatch(/^not_found/);
    expect(await outcomeOf(filesOf(admin, places.run).put('x', 'x'))).toMatch(/^forbidden/);
    const { items } = await admin.api.audit.list({ operation: 'files.upload', limit: 500 });
    expect(items.length).toBeGreaterThan(0);
    expect(JSON.stringify(items)).not.toContain('private-name');
  });
});
