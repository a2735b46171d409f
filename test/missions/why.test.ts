import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Clone, gitUrl, removeScratchDirs, scratchDir } from '../repositories/clones.ts';
import { createWorkspace, ended, launchScript } from '../runs/launching.ts';
import { aether } from '../support/cli.ts';
import { share } from '../support/people.ts';
import { describeWith } from '../support/suites.ts';
import { scriptedAgent, task, withMissions } from './missions.ts';

afterAll(removeScratchDirs);

describeWith(['bubblewrap'], 'a mission delivered from the command line', () => {
  const world = withMissions();
  const cli = (...args: string[]) => aether(args, { as: world.admin });
  const why = (at: string, { api } = world.admin) => api.missions.why({ id: workspace.id, at });
  let workspace: Awaited<ReturnType<typeof createWorkspace>>;
  let documentId: string;
  let notebookId: string;
  let missionId: string;
  let delivered: string;

  async function created(graph: string, ...more: string[]) {
    const file = join(scratchDir(), 'graph.json');
    writeFileSync(file, graph);
    const { name } = await scriptedAgent(world.admin);
    return cli(
      'missions',
      'create',
      '--workspace',
      workspace.name,
      '--agent',
      name,
      '--graph',
      file,
      ...more,
    );
  }

  beforeAll(async () => {
    const { api } = world.admin;
    workspace = await createWorkspace(world.admin);
    documentId = (await api.documents.create({ name: 'Plan', markdown: 'Use a cache.\n' })).id;
    const cells = [{ name: 'load', source: 'select 41 + 1 as reads' }];
    notebookId = (await api.notebooks.create({ name: 'Load', cells })).id;
    await api.notebooks.run({ id: notebookId });
    await api.evidence.pin({ id: documentId, notebookId, cellId: 'load' });
    const question = await api.questions.ask({ id: documentId, prompt: 'Which cache?' });
    const { decision } = await api.questions.answer({
      id: documentId,
      questionId: question.id,
      text: 'Redis',
    });
    const [passage, evidence] = (await api.blocks.list({ id: documentId })).items;
    await api.decisions.link({
      id: documentId,
      decisionId: decision.id,
      blockIds: [passage.id, evidence.id],
    });

    const tasks = [
      task('cache', 'echo cached >> readme.txt', { blocks: [passage.id] }),
      task('docs', 'echo told > docs.txt', { dependsOn: ['cache'] }),
    ];
    const graph = `\uFEFF${JSON.stringify({ tasks }, null, 2).replaceAll('\n', '\r\n')}`;
    missionId = (await created(graph, '--document', 'Plan', '--verify', 'test -e docs.txt')).stdout.trim();
    expect(await cli('missions', 'wait', missionId)).toMatchObject({ code: 3, stdout: 'draft\n' });
    await cli('missions', 'approve', missionId);
    expect(await cli('missions', 'wait', missionId)).toMatchObject({ code: 0, stdout: 'verified\n' });
    expect((await cli('missions', 'diff', missionId)).stdout).toContain('+cached');
    expect((await cli('missions', 'deliver', missionId, '--commit', '1'.repeat(40))).code).toBe(1);
    delivered = (await cli('missions', 'deliver', missionId)).stdout.trim();
  }, 120_000);

  test('a line leads to its task, approver, passage, decision and query', async () => {
    const { stdout } = await cli('why', 'readme.txt:2', '--workspace', workspace.name);
    expect(stdout).toMatch(
      /^Line +readme.txt:2 +cached\n.*Task +Task cache.*Approved +First.*Verified +test -e docs.txt.*Use a cache\..*Which cache\?\s+Redis.*41 \+ 1/s,
    );
    const { origins } = await why(delivered.slice(0, 8));
    expect(origins).toMatchObject([{ exact: true, task: { id: 'docs' }, mission: { id: missionId } }]);
    expect(await why('readme.txt:1')).toMatchObject({ origins: [], hidden: 0, run: null });
  });

  test('a reader sees only as far as they may', async () => {
    const { admin, member } = world;
    await share(admin, workspace.id, member, ['view']);
    const unshared = await why('readme.txt:2', member);
    expect([unshared.origins, unshared.hidden]).toEqual([[], 1]);
    expect(JSON.stringify(unshared)).not.toMatch(/Redis|Use a cache/);

    await share(admin, documentId, member, ['view']);
    const notebookFor = async () => (await why('readme.txt:2', member)).origins[0].plan.evidence[0].notebook;
    expect(await notebookFor()).toBeNull();
    await share(admin, notebookId, member, ['view']);
    expect(await notebookFor()).toEqual({ id: notebookId, name: 'Load' });
  });

  test('a commit that only copies the trailers, as a squash does, is not called verified', async () => {
    const clone = await Clone.from(gitUrl(world.admin, workspace));
    const copy = await clone.commit({ 'other.txt': 'x\n' }, `Squash\n\n${await clone.git('log', '-2')}`);
    await clone.git('push', 'origin', 'main');
    expect((await why(copy)).origins).toMatchObject([
      { exact: false, task: { id: 'docs' }, verify: null, deliveredBy: null },
      { exact: false, task: { id: 'cache' } },
    ]);
    expect((await cli('why', copy, '--workspace', workspace.id)).stdout).toContain('Not as this commit');
  });

  test("a run's own commit leads to the run", async () => {
    const run = await ended(world.admin, await launchScript(world.admin, workspace.id, 'touch alone'));
    expect((await why(run.branch)).run).toEqual({ id: run.id, name: run.name });
  });

  test.each([
    ['readme.txt:99', /has no line 99/],
    ['gone.txt:1', /gone\.txt/],
    ['--output=x', /not a valid branch name/],
    ['abcdef12', /no commit or branch/],
  ])('%s is refused with the cause', (at, message) => expect(why(at)).rejects.toThrow(message));

  test('a graph that cannot be used says why, and a failed verification exits with 1', async () => {
    const refusal = async (graph) => (await created(graph)).stderr;
    expect(await refusal('{"tasks": [')).toContain('is not JSON');
    expect(await refusal('{"tasks": [], "target": "release"}')).toMatch(/"target".*--target/s);
    expect(await refusal('[]')).toContain('has no list of tasks');
    expect(await refusal(JSON.stringify({ tasks: [task('a', '', { dependsOn: ['a'] })] }))).toMatch(/a → a/);

    const graph = JSON.stringify({ tasks: [task('a', 'touch a')] });
    const id = (await created(graph, '--verify', 'echo broken; false')).stdout.trim();
    await cli('missions', 'approve', id);
    expect(await cli('missions', 'wait', id)).toMatchObject({
      code: 1,
      stdout: 'unverified\n',
      stderr: expect.stringContaining('broken'),
    });
    expect((await cli('missions', 'deliver', id)).code).toBe(1);
    expect((await cli('tasks', 'take-over', id, 'a')).stdout).toMatch(
      /^a +manual +Task a +branch aether\/task-a-/m,
    );
  });
});
