import { createHash, randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { MAX_IMAGE_BYTES, MAX_SHELLS } from '../../src/common/runs/terminal-socket.ts';
import { until } from '../sandboxes/view.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type SpawnedServer, spawnServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { createWorkspace, launchScript, logsOf, openTerminal, repositoryOf } from './launching.ts';

describeWith(['bubblewrap'], "beside a run's agent", () => {
  let server: SpawnedServer;
  let owner: Person;
  let member: Person;
  let workspaceId: string;
  const launch = (script = 'echo agent; cat') =>
    launchScript(owner, workspaceId, script, { mode: 'interactive' });
  const shellsOf = async ({ id }: { id: string }) => (await owner.api.terminals.listShells({ id })).items;

  beforeAll(async () => {
    server = await spawnServer();
    owner = await firstAdmin(server);
    member = await addMember(owner);
    workspaceId = (await createWorkspace(owner)).id;
    await share(owner, workspaceId, member, ['view']);
  });
  afterAll(() => server.stop());

  test('a shell outlasts the server, stays out of the logs, and its work is published', async () => {
    const run = await launch();
    const { shell } = await owner.api.terminals.openShell({ id: run.id });
    const before = await openTerminal(owner, run, shell);
    before.type('kept=$((6 * 7)); echo "in $PWD"\r');
    await before.shows('in /workspace');

    await server.kill();
    await server.start();
    expect(await shellsOf(run)).toEqual([{ shell }]);
    const after = await openTerminal(owner, run, shell);
    await after.shows('in /workspace');
    after.type('echo "still $kept" | tee by-hand.txt\r');
    await after.shows('still 42');

    expect(await owner.api.runs.close({ id: run.id })).toMatchObject({ stats: { files: 1 } });
    expect([await after.closed, after.last('exit')]).toEqual([1000, { type: 'exit', exitCode: null }]);
    expect(after.text()).toContain('still 42');
    expect([await logsOf(owner, run), await shellsOf(run)]).toEqual(['agent\n', []]);
    await expect(owner.api.terminals.openShell({ id: run.id })).rejects.toMatchObject({ code: 'conflict' });
  });

  test('only those who may steer see a shell, and whoever types in it is a co-author', async () => {
    const run = await launch();
    const { shell } = await owner.api.terminals.openShell({ id: run.id });
    const refused = await openTerminal(member, run, shell);
    expect([await refused.closed, refused.all('snapshot')]).toEqual([4403, []]);

    await share(owner, run.id, member, ['view', 'steer']);
    const [own, other] = [await openTerminal(owner, run, shell), await openTerminal(member, run, shell)];
    other.type('echo $((6 * 7))nd\r');
    await own.shows('42nd');
    await share(owner, run.id, member, ['view']);
    expect(await other.closed).toBe(4403);

    await until(() => own.last('control')?.controllerId === null);
    own.type("touch work.txt; echo do''ne\r");
    await own.shows('done');
    const { branch } = await owner.api.runs.close({ id: run.id });
    expect(repositoryOf(server, workspaceId)('log', '-1', branch)).toContain('Co-authored-by: Second Member');
  });

  test('a shell ends when it exits or is closed, and the agent goes on', async () => {
    const run = await launch();
    const open = () => owner.api.terminals.openShell({ id: run.id });
    for (let count = 0; count < MAX_SHELLS; count++) await open();
    await expect(open()).rejects.toThrow(`${MAX_SHELLS} shells`);

    const [exiting, stubborn] = [await openTerminal(owner, run, 1), await openTerminal(owner, run, 2)];
    exiting.type('exit 3\r');
    stubborn.type("trap '' HUP; echo de''af\r");
    await stubborn.shows('deaf');
    await owner.api.terminals.closeShell({ id: run.id, shell: 2 });
    await Promise.all([exiting.closed, stubborn.closed]);
    expect(exiting.last('exit')?.exitCode).toBe(3);
    expect(await shellsOf(run)).toHaveLength(MAX_SHELLS - 2);
    expect(await (await openTerminal(owner, run, 1)).closed).toBe(4404);
    await expect(owner.api.terminals.closeShell({ id: run.id, shell: 1 })).rejects.toThrow('no such shell');
    expect(await open()).toEqual({ shell: MAX_SHELLS + 1 });
    expect((await owner.api.runs.get({ id: run.id })).endedAt).toBeNull();
  });

  test('an image of the largest size arrives whole, outside the checkout', async () => {
    const run = await launch('read -r path; sha256sum "$path"; cat');
    const upload = (body: Buffer) => owner.api.terminals.uploadImage({ id: run.id }, { body });
    const image = Buffer.concat([Buffer.from('GIF89a'), randomBytes(MAX_IMAGE_BYTES - 6)]);
    const { path } = await upload(image);
    const terminal = await openTerminal(owner, run);
    terminal.type(`${path}\r`);
    await terminal.shows(createHash('sha256').update(image).digest('hex'));
    expect((await owner.api.runs.diff({ id: run.id })).files).toEqual([]);

    await expect(upload(Buffer.concat([image, Buffer.of(0)]))).rejects.toMatchObject({ code: 'too_large' });
    await expect(upload(Buffer.from('<svg/>'))).rejects.toThrow('not a PNG, JPEG, GIF or WebP image');
  });
});
