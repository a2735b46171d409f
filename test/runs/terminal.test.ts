import { afterAll, beforeAll, expect, test } from 'vitest';
import { until } from '../sandboxes/view.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { createWorkspace, ended, launchScript, openTerminal } from './launching.ts';

describeWith(['bubblewrap'], "a run's terminal", () => {
  let server: InProcessServer;
  let owner: Person;
  let member: Person;
  let workspaceId: string;
  const launch = (script: string) => launchScript(owner, workspaceId, script, { mode: 'interactive' });
  const ECHO = 'stty -echo; echo ready; while read -r line; do echo "got $line"; done';

  beforeAll(async () => {
    server = await startTestServer();
    owner = await firstAdmin(server);
    member = await addMember(owner);
    workspaceId = (await createWorkspace(owner)).id;
    await share(owner, workspaceId, member, ['view', 'launch', 'push', 'manage', 'share', 'delete']);
  });
  afterAll(() => server.stop());

  test('takes input from the moment of launch, and shows the last screen after the end', async () => {
    const run = await launch('read -r name; echo "hello $name $(stty size)"; exit 4');
    const live = await openTerminal(owner, run);
    live.send({ type: 'resize', cols: 90, rows: 20 });
    live.type('wörld\r');
    expect(await live.closed).toBe(1000);
    expect(live.text()).toContain('hello wörld 20 90');
    expect(live.last('exit')).toEqual({ type: 'exit', exitCode: 4 });

    await ended(owner, run);
    const later = await openTerminal(member, run);
    await later.closed;
    expect([later.text(), later.last('exit')]).toEqual([live.text(), live.last('exit')]);
  });

  test("a workspace's admin watches, and types only while the owner lets them steer", async () => {
    const run = await launch(ECHO);
    const [own, other] = [await openTerminal(owner, run), await openTerminal(member, run)];
    await other.shows('ready');
    other.send({ type: 'take-control' });
    other.type('unwanted\r');
    await until(() => other.last('control')?.viewers.length === 2);
    expect(other.last('control')).toMatchObject({ canSteer: false, controllerId: null });

    await share(owner, run.id, member, ['view', 'steer']);
    await until(() => other.last('control')?.canSteer);
    other.type('allowed\r');
    await own.shows('got allowed');
    expect(own.last('control')?.controllerId).toBe(other.last('control')?.you);

    await share(owner, run.id, member, ['view']);
    await until(() => own.last('control')?.controllerId === null);
    other.type('too late\r');
    own.type('mine\r');
    await other.shows('got mine');
    expect(other.text()).toBe('ready\ngot allowed\ngot mine');

    await share(owner, run.id, member, []);
    expect(await other.closed).toBe(4404);
  });

  test.each(['close', 'kill'] as const)('ends for its viewers on %s', async (verb) => {
    const run = await launch(ECHO);
    const terminal = await openTerminal(owner, run);
    await terminal.shows('ready');
    await owner.api.runs[verb]({ id: run.id });
    expect(await terminal.closed).toBe(1000);
    expect([terminal.text(), terminal.last('exit')?.exitCode]).toEqual(['ready', null]);
  });

  test('a bad frame closes its own socket, and the run goes on', async () => {
    const run = await launch(ECHO);
    for (const frame of ['{', '{"type":"resize","cols":1e9,"rows":1}']) {
      const terminal = await openTerminal(owner, run);
      terminal.socket.send(frame);
      expect(await terminal.closed).toBe(4400);
    }
    await (await openTerminal(owner, run)).shows('ready');
  });

  test('a viewer whose connection stalls holds up neither the agent nor its publishing', async () => {
    const run = await launch(`read -r; yes ${'x'.repeat(100)} | head -c 40000000; echo; echo the end`);
    const stalled = await openTerminal(owner, run);
    await until(() => stalled.last('snapshot'));
    stalled.socket.pause();
    stalled.type('\r');
    expect((await ended(owner, run)).state).toBe('completed');
    stalled.socket.resume();
    await stalled.closed;
    expect([stalled.text().slice(-7), stalled.last('exit')?.exitCode]).toEqual(['the end', 0]);
  });
});
