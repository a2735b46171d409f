import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createWorkspace, ended, logsOf, repositoryOf } from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { aether } from '../support/cli.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type SpawnedServer, spawnServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { ACP_COMMAND, acpFiles, eventsOf, needing, wordsOf } from './scripted.ts';

describeWith(['bubblewrap'], 'an enhanced run', () => {
  let server: SpawnedServer;
  let owner: Person;
  let subject: { workspaceId: string; agentId: string };
  const launch = (task: string) => owner.api.runs.create({ ...subject, task });
  const inHome = (name: string) => join(server.dataDir, 'homes', owner.id, name);

  beforeAll(async () => {
    server = await spawnServer();
    owner = await firstAdmin(server);
    const agent = await owner.api.agents.create({ name: 'Scripted', enhanced: ACP_COMMAND });
    subject = { workspaceId: (await createWorkspace(owner, acpFiles())).id, agentId: agent.id };
  });
  afterAll(() => server.stop());

  test('asks for permission, takes the first answer of those who may steer, and keeps its transcript', async () => {
    const run = await launch('Cap discounts');
    const { id } = run;
    expect((await needing(owner, run, 'permission')).problem?.message).toContain('Edit pricing.js');

    const second = await addMember(owner);
    await share(owner, id, second, ['view']);
    await expect(second.api.runs.answer({ id, option: 'yes' })).rejects.toMatchObject({ code: 'forbidden' });
    await expect(owner.api.runs.answer({ id, option: 'maybe' })).rejects.toMatchObject({
      code: 'invalid_input',
    });
    await share(owner, id, second, ['view', 'steer']);
    const answers = await Promise.allSettled([
      owner.api.runs.answer({ id, option: 'allow' }),
      second.api.runs.answer({ id, option: 'always' }),
    ]);
    expect(answers.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);

    await needing(owner, run, 'input');
    const closed = await owner.api.runs.close({ id });
    expect(closed).toMatchObject({
      state: 'completed',
      cost: 0.25,
      summary: expect.stringMatching(/^Discounts.*here/),
    });
    expect(repositoryOf(server, subject.workspaceId)('show', `${closed.commit}:pricing.js`)).toContain('0.3');
    const events = await eventsOf(second, run);
    expect(new Set(events.map(({ type }) => type))).toEqual(
      new Set(['prompt', 'turn', 'thought', 'message', 'tool', 'plan', 'permission', 'answer']),
    );
    expect(await logsOf(owner, run)).toMatch(/● Edit pricing.js\n.*@@.*\n.*\n {2}- {2}return price/);
  });

  test('goes on while the server is dead, and nothing is missing or doubled', async () => {
    const run = await launch('Count');
    await until(async () => (await wordsOf(owner, run)).includes('3 '));
    await server.kill();
    writeFileSync(inHome('enough'), '');
    await until(() => existsSync(inHome('counted')));
    await server.start();

    expect((await needing(owner, run, 'input')).cost).toBe(0.25);
    const length = Number(readFileSync(inHome('counted'), 'utf8'));
    expect(await wordsOf(owner, run)).toBe(
      `${Array.from({ length }, (_, index) => index + 1).join(' ')} end`,
    );
  });

  test('is interrupted, messaged and answered from the command line', async () => {
    const cli = (...args: string[]) => aether(args, { as: owner });
    const launched = await cli(
      'run',
      '--workspace',
      subject.workspaceId,
      '--agent',
      'Scripted',
      '--enhanced',
      'Count',
    );
    const run = { id: launched.stdout.trim() };
    await until(() => wordsOf(owner, run));
    await owner.api.runs.message({ ...run, text: 'Cap discounts' });
    expect(await cli('runs', 'interrupt', run.id)).toMatchObject({ code: 0 });
    expect(await cli('wait', run.id)).toMatchObject({ code: 3 });
    await needing(owner, run, 'permission');
    expect(await cli('runs', 'answer', run.id, 'reject')).toMatchObject({ code: 0 });
    await needing(owner, run, 'input');
    expect(await logsOf(owner, run)).toMatch(/Interrupted\..*First Admin chose: Reject/s);
  });

  test('resumes its conversation when it is messaged after the end, and counts each cost once', async () => {
    const run = await launch('Hello');
    await needing(owner, run, 'input');
    await owner.api.runs.kill({ id: run.id });
    const { cursor } = await owner.api.runs.transcript({ id: run.id });
    const waiting = owner.api.runs.transcript({ id: run.id, after: cursor, wait: true });
    await owner.api.runs.message({ id: run.id, text: 'Again' });
    expect((await waiting).events[0]).toMatchObject({ type: 'prompt', text: 'Again' });
    expect((await needing(owner, run, 'input')).cost).toBe(0.5);
    expect(await wordsOf(owner, run)).toBe('New: HelloResumed: Again');
  });

  test('waits for a login, and then starts afresh with its task', async () => {
    writeFileSync(inHome('expired'), '');
    const run = await launch('Hello');
    await needing(owner, run, 'login');
    rmSync(inHome('expired'));
    await owner.api.runs.message({ id: run.id, text: 'Signed in' });
    expect((await needing(owner, run, 'input')).summary).toBe('New: Hello\n\nSigned in');
  });

  test('fails with what its program said, if that does not speak the protocol', async () => {
    const agent = await owner.api.agents.create({
      name: 'Mute',
      enhanced: ['sh', '-c', 'echo no way >&2; exit 4'],
    });
    const run = await owner.api.runs.create({ ...subject, agentId: agent.id, task: 'Hello' });
    expect(await ended(owner, run)).toMatchObject({ state: 'failed', exitCode: 4 });
    expect(await logsOf(owner, run)).toContain('no way');
  });
});
