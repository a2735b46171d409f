import { expect, test } from 'vitest';
import { ended, printed } from '../runs/launching.ts';
import { describeWith } from '../support/suites.ts';
import { draft, task, withMissions } from './missions.ts';

describeWith(['bubblewrap'], 'work that people step into', () => {
  const world = withMissions();

  test('a run that a person closes half way waits for review', async () => {
    const mission = await draft(world, { tasks: [task('a', 'touch half; echo ready; sleep 600')] });
    await mission.approve();
    const { run } = (await mission.when(({ tasks }) => tasks[0].run)).tasks[0];
    await printed(world.admin, run, 'ready');
    await world.admin.api.runs.close({ id: run.id });
    expect(await mission.settled()).toMatchObject({ state: 'running', needs: [{ kind: 'review' }] });
  });

  test('each task that a failure sends back gets the candidate and the output, and stays done through a revision', async () => {
    const { api } = world.admin;
    const tasks = [task('a', 'touch a'), task('b', 'touch b')];
    const mission = await draft(world, { tasks, verify: 'echo It is "broken"; false' });
    const { id } = mission;
    const { candidate } = await mission.run();
    for (const { id: taskId } of tasks) await api.tasks.retry({ id, taskId, note: '$ exit 1' });
    for (const { run } of (await mission.settled()).tasks)
      expect(await api.runs.get({ id: run.id })).toMatchObject({
        baseCommit: candidate.commit,
        task: expect.stringContaining('It is broken'),
      });

    expect((await api.missions.revise({ id })).tasks.map(({ effect }) => effect)).toEqual(['kept', 'kept']);
    const kept = { state: 'failed', submissions: [{ state: 'accepted' }] };
    expect((await mission.run()).tasks).toMatchObject([kept, kept]);
  });

  test('work that builds on a correction is combined after it', async () => {
    const { api } = world.admin;
    const first = task('a', 'echo wrong > a.txt');
    const mission = await draft(world, { tasks: [first] }, 'exit 1');
    const { id, git } = mission;
    await mission.run();
    await api.tasks.retry({ id, taskId: 'a', note: '$ echo right > a.txt' });
    await mission.settled();
    await api.missions.revise({ id });
    await api.missions.update({ id, tasks: [first, task('b', 'echo more >> a.txt', { dependsOn: ['a'] })] });
    expect((await mission.run()).state).toBe('verified');
    await api.missions.deliver({ id });
    expect(git('show', 'main:a.txt')).toBe('right\nmore');
  });

  test('a run that went on after its work was accepted is not called merged', async () => {
    const { api } = world.admin;
    const mission = await draft(world, { tasks: [task('a', 'touch a')] });
    const { run } = (await mission.run()).tasks[0];
    await api.runs.message({ id: run.id, text: '$ touch later' });
    expect((await ended(world.admin, run)).stats.files).toBe(2);
    await api.missions.deliver({ id: mission.id });
    expect((await api.runs.get({ id: run.id })).state).toBe('completed');
  });
});
