import { expect, onTestFinished, test } from 'vitest';
import { SCHEMA_VERSION } from '../../src/common/documents/format.ts';
import { ended, HOLD, letGo } from '../runs/launching.ts';
import { aether } from '../support/cli.ts';
import { share } from '../support/people.ts';
import { joinRoom } from '../support/rooms.ts';
import { describeWith } from '../support/suites.ts';
import { draft, scriptedAgent, task, withMissions } from './missions.ts';

describeWith(['bubblewrap'], "a mission's tasks", () => {
  const world = withMissions();

  test('work waits for review if nothing changed, and a failed task is reassigned or taken over', async () => {
    const { admin, member } = world;
    const tasks = [task('idle', 'true'), task('fails', 'exit 2'), task('hard', 'touch half; exit 1')];
    const mission = await draft(world, { tasks });
    const { id, workspace } = mission;
    expect((await mission.run()).needs.map(({ kind }) => kind).sort()).toEqual([
      'failure',
      'failure',
      'review',
    ]);
    await admin.api.tasks.accept({ id, taskId: 'idle' });

    await share(admin, workspace.id, member, ['view', 'launch', 'push']);
    await expect(member.api.tasks.retry({ id, taskId: 'fails' })).rejects.toMatchObject({
      code: 'not_found',
    });
    await member.api.tasks.retry({
      id,
      taskId: 'fails',
      agentId: (await scriptedAgent(member)).id,
      note: '$ touch retried',
    });
    const { branch } = (await member.api.tasks.takeOver({ id, taskId: 'hard' })).tasks[2];
    const agent = await admin.api.agents.create({ name: 'By hand', headless: ['touch', 'whole'] });
    const byHand = await ended(
      admin,
      await admin.api.runs.create({
        workspaceId: workspace.id,
        agentId: agent.id,
        base: branch,
        task: 'Finish',
      }),
    );
    await member.api.tasks.submit({ id, taskId: 'hard', branch: byHand.branch });

    const { candidate, tasks: done } = await mission.settled();
    expect((await admin.api.runs.get({ id: done[1].run.id })).owner.id).toBe(member.id);
    await admin.api.resources.trash({ id: done[1].run.id });
    await admin.api.resources.purge({ id: done[1].run.id });
    expect(mission.git('ls-tree', '--name-only', candidate.commit).split('\n')).toEqual([
      'half',
      'readme.txt',
      'retried',
      'whole',
    ]);
    expect((await admin.api.missions.diff({ id, submissionId: done[1].submissions[0].id })).stats.files).toBe(
      1,
    );
  });

  test('it launches the agent that was approved, only while the approver may, and stops when cancelled', async () => {
    const { admin, member } = world;
    const mission = await draft(world, {
      tasks: [task('a', `${HOLD}; touch a`), task('b', 'touch b; sleep 60', { dependsOn: ['a'] })],
    });
    const { id, workspace, agent } = mission;
    await share(admin, workspace.id, member, ['view', 'launch']);
    await share(admin, agent.id, member, ['view', 'use']);
    await member.api.missions.approve({ id });
    await admin.api.agents.update({ id: agent.id, headless: ['touch', 'swapped'] });
    await mission.when(({ tasks }) => tasks[0].run?.state === 'running');
    await share(admin, workspace.id, member, ['view']);
    letGo(world.server, (await mission.runs())[0]);
    expect((await mission.settled()).needs).toMatchObject([
      { kind: 'held', message: expect.stringContaining('may no longer launch') },
    ]);

    await share(admin, workspace.id, member, ['view', 'launch']);
    await world.server.advance(20_000);
    const { run } = (await mission.when(({ tasks }) => tasks[1].run)).tasks[1];
    await expect
      .poll(async () => (await admin.api.runs.diff({ id: run.id })).files.map(({ path }) => path))
      .toEqual(['b']);
    expect((await admin.api.missions.cancel({ id })).state).toBe('cancelled');
    expect(await ended(admin, run)).toMatchObject({ state: 'interrupted', stats: { files: 1 } });
  });

  test('an objective is broken down by an integrator, into a draft', async () => {
    const graph = JSON.stringify({ tasks: [task('a', 'touch a')] });
    const mission = await draft(world, { objective: 'Add a file' }, `echo '${graph}' > aether-graph.json`);
    expect(await mission.settled()).toMatchObject({
      state: 'draft',
      name: 'Add a file',
      tasks: [{ id: 'a', state: null }],
    });
    expect((await mission.run()).candidate.stats.files).toBe(1);
  });

  test("a task's passages are for the document's readers, and broken links are mended one by one", async () => {
    const { admin, member } = world;
    const { api } = admin;
    const { id: documentId } = await api.documents.create({ name: 'Plan', markdown: 'One.\n\nTwo.\n' });
    const [{ id: blockId, digest }] = (await api.blocks.list({ id: documentId })).items;
    const [a, b] = ['a', 'b'].map((name) => task(name, 'true', { blocks: [blockId] }));
    const { id } = await api.missions.create({ documentId, tasks: [a, b] });
    expect((await api.missions.sources({ id })).items[0].passages[0].markdown).toContain('One.');
    await share(admin, id, member, ['view']);
    expect((await member.api.missions.sources({ id })).items).toEqual([]);

    await api.blocks.edit({ id: documentId, operations: [{ op: 'delete', id: blockId, digest }] });
    const { tasks } = await api.missions.update({ id, tasks: [task('a', 'true'), b] });
    expect(tasks.map(({ missingLinks }) => missingLinks)).toEqual([[], [blockId]]);
    await expect(api.missions.update({ id, tasks: [a, b] })).rejects.toThrow('The task a links to');
  });

  test('approval binds the plan and locks it, and a revision carries over only what it did not affect', async () => {
    const { api } = world.admin;
    const { id: documentId } = await api.documents.create({
      name: 'Plan',
      markdown: 'Use Redis.\n\nAdd metrics.\n',
    });
    const [cache, metrics] = (await api.blocks.list({ id: documentId })).items;
    const notebook = await api.notebooks.create({
      name: 'Load',
      cells: [{ name: 'load', source: 'select 41 + 1 as reads' }],
    });
    await api.notebooks.run({ id: notebook.id });
    await api.evidence.pin({ id: documentId, notebookId: notebook.id, cellId: 'load' });
    const question = await api.questions.ask({ id: documentId, prompt: 'Which cache?' });
    const tasks = [
      task('cache', 'touch cache', { blocks: [cache.id] }),
      task('metrics', 'touch metrics', { blocks: [metrics.id] }),
      task('charts', 'touch charts', { dependsOn: ['metrics'] }),
    ];
    await expect(
      api.missions.create({ documentId, tasks: [task('a', '', { blocks: ['gone'] })] }),
    ).rejects.toThrow('links to gone');
    const mission = await draft(world, { documentId, tasks });
    const { id } = mission;
    await expect(mission.approve()).rejects.toThrow('an open question');
    expect((await aether(['missions', 'get', id], { as: world.admin })).stdout).toMatch(
      /questions .*“Which cache\?”/,
    );
    const seen = await api.missions.get({ id });
    const { decision } = await api.questions.answer({
      id: documentId,
      questionId: question.id,
      text: 'Redis 7',
    });
    const blockIds = [cache.id, (await api.blocks.list({ id: documentId, types: ['evidence'] })).items[0].id];
    await api.decisions.link({ id: documentId, decisionId: decision.id, blockIds });
    await expect(api.missions.approve({ id, planRevision: seen.planRevision })).rejects.toThrow(
      'The document has changed',
    );
    await api.missions.update({ id, verify: 'test -e charts' });
    await expect(api.missions.approve({ id, graphRevision: seen.graphRevision })).rejects.toThrow(
      'have changed',
    );

    const room = await joinRoom(world.admin, documentId, SCHEMA_VERSION);
    onTestFinished(() => room.client.close());
    const first = await mission.run();
    expect((await api.runs.get({ id: first.tasks[0].run.id })).task).toMatch(
      /Use Redis\..*Which cache\? → Redis 7.*41 \+ 1.*\[42\]/s,
    );
    await room.client.until(({ canEdit }) => !canEdit);
    const edit = () =>
      api.blocks.edit({
        id: documentId,
        operations: [{ op: 'replace', id: metrics.id, digest: metrics.digest, markdown: 'Add traces.' }],
      });
    await expect(edit()).rejects.toThrow('This plan is locked');
    await expect(api.questions.reopen({ id: documentId, questionId: question.id })).rejects.toThrow(
      'This plan is locked',
    );

    await api.missions.revise({ id });
    await room.client.until(({ canEdit }) => canEdit);
    await edit();
    await api.missions.update({ id, tasks: [...tasks, task('docs', 'touch docs')] });
    expect((await api.missions.get({ id })).tasks.map(({ effect }) => effect)).toEqual([
      'kept',
      'affected',
      'affected',
      'new',
    ]);
    const second = await mission.run();
    expect([second.approval.version, second.candidate.stats.files]).toEqual([2, 4]);
    expect(second.tasks.map(({ run }, index) => run.id === first.tasks[index]?.run.id)).toEqual([
      true,
      false,
      false,
      false,
    ]);
    await api.missions.deliver({ id });
    await room.client.until(({ canEdit }) => canEdit);
  });
});
