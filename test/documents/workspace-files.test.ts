import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { mergeTexts } from '../../src/server/documents/workspace/merge.ts';
import { Clone, gitUrl, pushedWorkspace, removeScratchDirs } from '../repositories/clones.ts';
import { HOST_ADDRESS, startRemoteHost } from '../repositories/remote-host.ts';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';

const PATH = 'docs/plan.md';
const PLAN = 'Plan\r\n====\r\n\r\nThe _aim_.\r\n\r\n*   one\r\n*   two\r\n\r\nThe end.\r\n';

test.each([
  ['edits apart', 'a\nb\nc\n', 'A\nb\nc\n', 'a\r\nb\r\nC', 'both', 'A\nb\nC\n', 0],
  ['the same edit twice', 'a\nb\n', 'a\nB\n', 'a\nB\n', 'both', 'a\nB\n', 0],
  ['an edit against a deletion', 'a\nb\n', 'a\n', 'a\nB\n', 'file', 'a\nB\n', 1],
  ['two paragraphs', 'a\n', 'x\n', 'y\n', 'both', 'x\n\ny\n', 1],
  ['two items', '- a\n', '- a\n- x\n', '- a\n- y\n', 'both', '- a\n- x\n- y\n', 1],
] as const)('merging %s', (_, base, document, file, keep, text, count) => {
  const { merged, conflicts } = mergeTexts({ base, document, file }, keep);
  expect([merged, conflicts.length]).toEqual([text, count]);
});

describeOnEachStore('a document and its file', (store) => {
  let server: InProcessServer;
  let admin: Person;
  beforeAll(async () => {
    server = await startTestServer({
      store,
      resolve: async () => [HOST_ADDRESS],
      env: { AETHER_ALLOWED_HOSTS: 'code.localhost' },
    });
    admin = await firstAdmin(server);
  });
  afterAll(async () => {
    await server.stop();
    removeScratchDirs();
  });

  async function open() {
    const { id: workspaceId, clone, url } = await pushedWorkspace(admin, `Shop ${newId()}`, { [PATH]: PLAN });
    const { id, name } = await admin.api.documents.open({ workspaceId, path: PATH });
    const fetch = () => clone.git('pull', '--quiet', url, 'main');
    return {
      id,
      name,
      workspaceId,
      clone,
      file: async () => (await admin.api.documents.status({ id, diff: true })).file,
      async edit(text, by) {
        const [block] = (await admin.api.blocks.list({ id, containing: text })).items;
        const markdown = block.markdown.replace(text, by);
        await admin.api.blocks.edit({
          id,
          operations: [{ op: 'replace', id: block.id, digest: block.digest, markdown }],
        });
      },
      async push(files) {
        await fetch();
        await clone.commit(files);
        await clone.git('push', url, 'main');
      },
      async committed(path = PATH) {
        await fetch();
        return (await clone.bytes(['show', `HEAD:${path}`])).toString();
      },
    };
  }

  test('a commit changes only the edited line, beside commits to other files', async () => {
    const { id, name, clone, file, edit, push, committed } = await open();
    expect([name, await file()]).toMatchObject(['plan', { edited: false, upstream: 'same', branch: 'main' }]);
    await edit('two', 'three');
    await push({ 'other.txt': 'x' });
    expect(await file()).toMatchObject({
      edited: true,
      upstream: 'same',
      diff: expect.stringContaining('+*   three'),
    });
    await admin.api.documents.commit({ id, message: 'Count to three' });
    expect(await committed()).toBe(PLAN.replace('two', 'three'));
    expect(await clone.git('log', '-1', '--format=%an: %s')).toBe(`${admin.name}: Count to three`);
    expect(await file()).toMatchObject({ edited: false, upstream: 'same' });
  });

  test('a commit is refused once the file has changed, and goes through after a pull', async () => {
    const { id, file, edit, push, committed } = await open();
    const theirs = PLAN.replace('The end.', 'The __real__ end.\r\n\r\n1)  more\r\n2)  last');
    await edit('one', 'first');
    await push({ [PATH]: theirs });
    await expect(admin.api.documents.commit({ id })).rejects.toMatchObject({
      code: 'conflict',
      remedy: expect.stringContaining('Pull'),
    });
    expect([await committed(), (await file()).upstream]).toEqual([theirs, 'changed']);

    const { items } = await admin.api.documents.pull({ id });
    expect(items.map(({ change }) => change)).toEqual(['changed', 'added']);
    await edit('more', 'most');
    await admin.api.documents.commit({ id });
    expect(await committed()).toBe(theirs.replace('one', 'first').replace('more', 'most'));
  });

  test('lines that both changed are shown, and merged only once someone chooses', async () => {
    const { id, edit, push, committed } = await open();
    await edit('end', 'finish');
    await push({ [PATH]: PLAN.replace('end', 'close').replace('aim', 'goal') });
    const run = (...args) => aether(['documents', ...args, id], { as: admin });
    expect(await run('pull')).toMatchObject({
      code: 1,
      stdout: '<<<<<<< document\nThe finish.\n=======\nThe close.\n>>>>>>> file\n',
    });
    expect((await run('status')).stdout).toContain('have both changed');
    await run('pull', '--keep', 'document');
    await run('commit');
    expect(await committed()).toBe(PLAN.replace('end', 'finish').replace('aim', 'goal'));
  });

  test('a commit to a mirrored base is proposed, and counts as made once the remote has it', async () => {
    const source = await Clone.withFiles({ [PATH]: 'Aim\n' });
    const host = await startRemoteHost(source.dir);
    onTestFinished(() => host.stop());
    const { documents, workspaces, mirrors, blocks } = admin.api;
    const url = `http://code.localhost:${host.port}/shop.git`;
    const workspace = await workspaces.create({ name: newId(), url, mirror: true });
    await server.advance(0);
    const { id } = await documents.open({ workspaceId: workspace.id, path: PATH });
    await blocks.edit({ id, operations: [{ op: 'insert', markdown: 'More' }] });
    const { branch, proposed } = await documents.commit({ id });
    expect([proposed, (await documents.status({ id })).file]).toMatchObject([
      true,
      { upstream: 'same', proposal: branch },
    ]);
    await source.git('pull', '--quiet', gitUrl(admin, workspace), branch);
    await mirrors.fetch({ id: workspace.id });
    await mirrors.stop({ id: workspace.id });
    expect((await documents.status({ id })).file).toMatchObject({
      upstream: 'same',
      edited: false,
      proposal: null,
    });
  });

  test('a removed file takes no text with it', async () => {
    const { id, file, push, committed } = await open();
    await push({ [PATH]: null });
    expect((await file()).upstream).toBe('removed');
    await admin.api.documents.pull({ id });
    await admin.api.documents.commit({ id });
    expect(await committed()).toBe(PLAN);
  });

  test('a document is tied with no file, to a new one, and never over one that it has not seen', async () => {
    const { workspaceId, committed } = await open();
    const { documents } = admin.api;
    const { id } = await documents.create({ markdown: 'Notes\n' });
    await documents.tie({ id, workspaceId });
    expect(await documents.status({ id })).toMatchObject({ workspace: { id: workspaceId }, file: null });
    await expect(documents.commit({ id })).rejects.toThrow('not tied to a file');
    await expect(documents.tie({ id, workspaceId, path: 'run.sh' })).rejects.toThrow('must end in .md');
    await documents.tie({ id, workspaceId, path: PATH });
    await expect(documents.commit({ id })).rejects.toThrow('already exists');
    await documents.tie({ id, workspaceId, path: 'notes/new.md' });
    await documents.commit({ id });
    expect(await committed('notes/new.md')).toBe('Notes\n');

    const reader = await addMember(admin);
    await share(admin, id, reader, ['view']);
    expect(await reader.api.documents.status({ id })).toEqual({ tied: true, workspace: null, file: null });
    await documents.untie({ id });
    expect((await documents.status({ id })).tied).toBe(false);
  });
});
