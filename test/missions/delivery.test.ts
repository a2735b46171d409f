import { expect, test } from 'vitest';
import { ended, HOLD, launchScript, letGo } from '../runs/launching.ts';
import { share } from '../support/people.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { draft, RESOLVE, scriptedAgent, task, withMissions } from './missions.ts';

const line = (text) => `echo ${text} >> readme.txt`;

describeOnEachStore(
  'a mission',
  (store) => {
    const world = withMissions({ store });

    test('runs tasks in parallel on their dependencies, resolves a conflict once, verifies, and delivers that commit', async () => {
      const { api } = world.admin;
      const tasks = [
        task('c', 'cp readme.txt both.md; touch stray', {
          dependsOn: ['a', 'b'],
          paths: ['*.md'],
          acceptance: ['Has both'],
        }),
        task('a', `${HOLD}; ${line('a')}`),
        task('b', `${HOLD}; ${line('b')}`),
      ];
      const mission = await draft(world, {
        tasks,
        verify: 'test -z "$(ls -A ~)"\ngrep -c . both.md; touch untracked',
      });
      const { id, git } = mission;
      await mission.approve();
      await mission.when((now) => now.tasks.filter(({ run }) => run?.state === 'running').length === 2);
      for (const run of await mission.runs()) letGo(world.server, run);

      const { state, candidate, tasks: done } = await mission.settled();
      expect([state, candidate.verification]).toMatchObject([
        'verified',
        { exitCode: 0, output: expect.stringContaining('3') },
      ]);
      expect(done[0].submissions).toMatchObject([{ state: 'accepted', outsidePaths: ['stray'] }]);
      const names = (await mission.runs()).map(({ name }) => name);
      expect(names.toSorted()).toEqual([
        'Resolve conflicts: Task b',
        'Task a',
        'Task b',
        'Task c',
        'Verify: Task c',
      ]);
      expect((await api.runs.get({ id: done[0].run.id })).task).toContain('- Has both');
      expect((await api.missions.diff({ id })).files.map(({ path }) => path)).toEqual([
        'both.md',
        'readme.txt',
        'stray',
      ]);
      expect((await api.inbox.list({})).items.map(({ kind }) => kind)).toEqual(['mission_needs_you']);

      const outcomes = await Promise.allSettled(
        [1, 2].map(() => api.missions.deliver({ id, commit: candidate.commit })),
      );
      expect(outcomes.map(({ value }) => value?.state).sort()).toEqual(['delivered', undefined]);
      expect([git('rev-parse', 'main'), git('show', 'main:both.md')]).toEqual([
        candidate.commit,
        'one\na\nb',
      ]);
      expect(git('log', '-3', '--format=%(trailers:key=Aether-Task,valueonly,separator=)', 'main')).toBe(
        'c\nb\na',
      );
      expect((await api.runs.get({ id: done[1].run.id })).state).toBe('merged');
      expect((await api.inbox.list({})).items).toEqual([]);
    });
  },
  ['bubblewrap'],
);

describeWith(['bubblewrap'], 'verification and delivery', () => {
  const world = withMissions();

  test('a failed verification delivers nothing, and sends a task back with what it printed', async () => {
    const { api } = world.admin;
    const goal = 'if grep -q "lacks the [f]ix" "$1"; then touch fixed; else touch first; fi';
    const mission = await draft(world, {
      tasks: [task('a', goal)],
      verify: 'test -e fixed || { echo It lacks the "fix"; exit 3; }',
    });
    const { id } = mission;
    expect(await mission.run()).toMatchObject({
      state: 'unverified',
      candidate: { verification: { exitCode: 3 } },
    });
    const { runId } = (await api.missions.get({ id })).candidate.verification;
    expect((await api.runs.get({ id: runId })).problem.message).toBe(
      'The verification command exited with status 3.',
    );
    await expect(api.missions.deliver({ id })).rejects.toThrow('has failed its verification');
    await api.tasks.retry({ id, taskId: 'a' });
    await mission.settled();
    await api.missions.deliver({ id });
    expect(mission.git('log', '-2', '--format=%s', '--name-only', 'main').split(/\n+/)).toEqual([
      'Correct: Task a',
      'fixed',
      'Task a',
      'first',
    ]);
  });

  test.each([
    ['changes a tracked file', { verify: line('more') }, 'changed tracked files: readme.txt'],
    ['takes too long', { verify: 'sleep 60', verifyTimeoutSeconds: 1 }, 'time'],
    ['kills its supervisor', { verify: 'kill -9 -1' }, ''],
  ])('a verification that %s fails', async (_, settings, problem) => {
    const { state, candidate } = await (
      await draft(world, { tasks: [task('a', 'touch a')], ...settings })
    ).run();
    expect([state, candidate.verification.problem]).toEqual(['unverified', expect.stringContaining(problem)]);
  });

  test('a verification that a person closes does not pass, and takes no message', async () => {
    const mission = await draft(world, { tasks: [task('a', 'touch a')], verify: 'sleep 60' });
    await mission.approve();
    const { runId: id } = (await mission.when(({ candidate }) => candidate)).candidate.verification;
    await expect(world.admin.api.runs.message({ id, text: 'true' })).rejects.toThrow('takes no messages');
    await world.admin.api.runs.close({ id });
    expect((await mission.settled()).state).toBe('unverified');
  });

  test('a target that has moved is refused, and one action builds and verifies again', async () => {
    const { admin, member } = world;
    const mission = await draft(world, { tasks: [task('a', 'touch a')] });
    const { id, git, workspace } = mission;
    const first = (await mission.run()).candidate;
    await admin.api.runs.merge({
      id: (await ended(admin, await launchScript(admin, workspace.id, 'touch other'))).id,
    });
    const moved = git('rev-parse', 'main');
    expect(await admin.api.missions.get({ id })).toMatchObject({
      candidate: { stale: true },
      needs: [{ kind: 'rebuild' }],
    });
    await expect(admin.api.missions.deliver({ id })).rejects.toThrow('The target has moved');
    expect(git('rev-parse', 'main')).toBe(moved);

    await admin.api.missions.rebuild({ id });
    const { candidate } = await mission.settled();
    await expect(admin.api.missions.deliver({ id, commit: first.commit })).rejects.toThrow(
      'another candidate',
    );
    await share(admin, workspace.id, member, ['view', 'launch']);
    await expect(member.api.missions.deliver({ id })).rejects.toMatchObject({ code: 'forbidden' });
    await admin.api.missions.deliver({ id });
    expect([git('rev-parse', 'main'), git('rev-parse', 'main~')]).toEqual([candidate.commit, moved]);
  });

  test('a conflict without markers is not passed on until the integrator has chosen a side', async () => {
    const picture = (letter) => task(letter, `printf '\\0${letter}' > logo.png`);
    const mission = await draft(world, { tasks: [picture('x'), picture('y')] }, 'true');
    expect((await mission.run()).integrator.problem).toBe('It did nothing about the conflict in logo.png.');
    const keeper = await scriptedAgent(world.admin, 'git commit --allow-empty -m "Keep the first"');
    await world.admin.api.missions.replaceIntegrator({ id: mission.id, agentId: keeper.id });
    const { candidate } = await mission.settled();
    expect(mission.git('show', `${candidate.commit}:logo.png`)).toBe('\0x');
  });

  test('an integrator that leaves markers fails, and one that has been replaced counts for nothing', async () => {
    const { api } = world.admin;
    const mission = await draft(world, { tasks: [task('a', line('a')), task('b', line('b'))] }, 'true');
    const { id } = mission;
    expect((await mission.run()).integrator).toMatchObject({
      files: ['readme.txt'],
      problem: 'It left conflict markers in readme.txt.',
    });
    const slow = await scriptedAgent(world.admin, `echo wrong > readme.txt; touch ~/wrote; sleep 60`);
    const { integrator } = await api.missions.replaceIntegrator({ id, agentId: slow.id });
    await expect.poll(async () => (await api.runs.diff({ id: integrator.runId })).stats.files).toBe(1);
    await api.missions.replaceIntegrator({ id, agentId: (await scriptedAgent(world.admin, RESOLVE)).id });
    const { candidate } = await mission.settled();
    expect(mission.git('show', `${candidate.commit}:readme.txt`)).toBe('one\na\nb');
    expect((await ended(world.admin, { id: integrator.runId })).state).toBe('interrupted');
  });
});
