import { beforeAll, expect, test } from 'vitest';
import { scriptedAgent, task } from '../missions/missions.ts';
import { ended, launchScript } from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { aether } from '../support/cli.ts';
import type { Account } from '../support/github/state.ts';
import { addMember, share } from '../support/people.ts';
import { describeWith } from '../support/suites.ts';
import { giveAccount, imported, signaturesOf, withGitHub } from './connected.ts';

const MINUTE = 60_000;

describeWith(['git', 'openssl', 'ssh', 'bubblewrap'], 'publishing a pull request', () => {
  const world = withGitHub();
  let account: Account;
  beforeAll(async () => {
    account = await giveAccount(world, world.admin);
    await world.admin.api.github.setIdentity({ name: 'Zoë Admin', email: 'commits@example.com' });
  });

  async function finishedRun(script = 'echo $RANDOM >> work.txt') {
    const { admin } = world;
    const { id: workspaceId, ...remote } = await imported(world, admin, account);
    const { id, branch } = await ended(admin, await launchScript(admin, workspaceId, script));
    const goOn = async () => {
      await admin.api.runs.message({ id, text: 'More' });
      await ended(admin, { id });
    };
    return { id, branch, workspaceId, goOn, ...remote };
  }

  test("a run's commits are signed, its checks followed, and its squash leads back to it", async () => {
    const { api } = world.admin;
    const history = `git switch -qc side && echo s > s.txt && git add . && git commit -qm 'Sïde' && git switch -q - &&
      git commit -q --allow-empty -m Own && git merge -q --no-edit side`;
    const { id, branch, workspaceId, repository, clone, goOn } = await finishedRun(
      `test -e s.txt || { ${history}; }; echo $RANDOM >> work.txt`,
    );
    const { stdout } = await aether(['github', 'publish', id, '--title', 'Add work', '--draft'], {
      as: world.admin,
    });
    expect(stdout).toContain(`https://github.test/${repository.fullName}/pull/1`);
    expect(repository.pulls).toMatchObject([{ title: 'Add work', head: branch, base: 'main', draft: true }]);
    expect(signaturesOf(repository, `main..${branch}`, account, '%G? %an %ce')).toEqual(
      Array(4).fill('G Zoë Admin commits@example.com'),
    );
    repository.git('fsck', '--strict');

    const first = repository.tip(branch);
    await api.github.publish({ id });
    expect([repository.tip(branch), repository.pulls.length]).toEqual([first, 1]);
    await goOn();
    expect((await api.github.pullRequest({ id })).pullRequest.outdated).toBe(true);
    const { ready, pullRequest } = await api.github.publish({ id });
    expect([ready, pullRequest.outdated, repository.git('rev-parse', `${branch}^`)]).toEqual([
      null,
      false,
      first,
    ]);

    const sha = pullRequest.commit;
    for (let number = 0; number < 101; number++)
      repository.checkRuns.push({ sha, name: `unit ${number}`, conclusion: 'success' });
    repository.checkRuns.push({
      sha,
      name: 'lint',
      conclusion: 'timed_out',
      title: 'Too slow',
      url: 'https://ci.example.com/1',
    });
    repository.statuses.push({ sha, context: 'deploy', state: 'pending', url: 'javascript:void 0' });
    await world.server.advance(MINUTE);
    const { checks } = (await api.github.pullRequest({ id })).pullRequest;
    expect(checks).toHaveLength(103);
    expect(checks.slice(0, 2)).toEqual([
      { name: 'lint', state: 'failed', summary: 'Too slow', url: 'https://ci.example.com/1' },
      { name: 'deploy', state: 'pending', summary: null, url: null },
    ]);
    const { remaining } = account.rate;
    await world.server.advance(MINUTE);
    expect(account.rate.remaining, 'after asking about what has not changed').toBe(remaining);

    // The base then changes the same lines, so no trial merge could tell.
    const squash = repository.merge(1, 'squash');
    await clone.git('pull', 'origin', 'main');
    await clone.commit({ 'work.txt': 'rewritten\n' });
    await clone.git('push', 'origin', 'main');
    await world.server.advance(MINUTE);
    expect((await api.runs.get({ id })).state).toBe('merged');
    expect(await api.github.pullRequest({ id })).toMatchObject({
      ready: null,
      pullRequest: { state: 'merged' },
    });
    expect(await api.missions.why({ id: workspaceId, at: 's.txt:1' })).toMatchObject({
      commit: { id: squash },
      run: { id },
    });
  });

  test('each commit of a rebase leads back to the run, and checks that cannot be read hide no merge', async () => {
    const { api } = world.admin;
    const { id, workspaceId, repository, clone } = await finishedRun(
      'for name in a b c; do echo $name > $name.txt; git add .; git commit -qm Work; done',
    );
    repository.hidesChecks = true;
    const { pullRequest } = await api.github.publish({ id });
    expect(pullRequest.problem.message).toContain('The checks cannot be read.');
    await clone.commit({ 'theirs.txt': 'theirs\n' });
    await clone.git('push', 'origin', 'main');
    repository.merge(1, 'rebase');
    await world.server.advance(MINUTE);
    expect((await api.runs.get({ id })).state).toBe('merged');
    const runOf = async (name: string) =>
      (await api.missions.why({ id: workspaceId, at: `${name}.txt:1` })).run?.id;
    expect(await Promise.all(['a', 'b', 'c', 'theirs'].map(runOf))).toEqual([id, id, id, undefined]);
  });

  test('what someone else pushed to its branch is never overwritten, and a closed one can be made anew', async () => {
    const { api } = world.admin;
    const { id, branch, repository, clone } = await finishedRun();
    await api.github.publish({ id });
    await clone.git('pull', 'origin', branch);
    const theirs = await clone.commit({ 'review.txt': 'theirs' });
    await clone.git('push', 'origin', `HEAD:${branch}`);
    await expect(api.github.publish({ id })).rejects.toMatchObject({
      code: 'conflict',
      message: expect.stringContaining('commits that this work lacks'),
    });
    expect(repository.tip(branch)).toBe(theirs);

    repository.close(1);
    repository.git('update-ref', '-d', `refs/heads/${branch}`);
    expect(await api.github.refresh({ id })).toMatchObject({
      ready: { base: 'main' },
      pullRequest: { state: 'closed' },
    });
    expect((await api.github.publish({ id })).pullRequest).toMatchObject({ number: 2, state: 'open' });
  });

  test('a teammate publishes with their own account and key, or not at all', async () => {
    const { id, branch, workspaceId, repository } = await finishedRun();
    const member = await addMember(world.admin);
    await share(world.admin, workspaceId, member, ['view', 'push']);
    await expect(member.api.github.publish({ id })).rejects.toMatchObject({
      message: 'You have not connected GitHub.',
    });
    const own = await giveAccount(world, member);
    repository.readers.push(own.login);
    await expect(member.api.github.publish({ id })).rejects.toMatchObject({
      code: 'forbidden',
      remedy: expect.stringContaining('write access'),
    });
    repository.writers.push(own.login);
    await member.api.github.publish({ id });
    expect(repository.pulls[0].author).toBe(own.login);
    expect(signaturesOf(repository, `main..${branch}`, own, '%G? %ae %ce')).toEqual([
      `G commits@example.com ${member.email}`,
    ]);

    for (const [token, grant] of world.github.state.tokens)
      if (grant.account === own) world.github.state.tokens.delete(token);
    await world.server.advance(MINUTE);
    expect((await world.admin.api.github.pullRequest({ id })).pullRequest.problem.message).toBe(
      'GitHub no longer accepts the login.',
    );
  });

  test.each(['merge', 'squash', 'rebase'] as const)(
    "a mission's proposal is delivered by its %s, and still says why",
    async (method) => {
      const { admin } = world;
      const { api } = admin;
      const { id: workspaceId, repository } = await imported(world, admin, account);
      const tasks = [task('a', 'echo a > a.txt'), task('b', 'echo b > b.txt')];
      const { id } = await api.missions.create({
        workspaceId,
        agentId: (await scriptedAgent(admin)).id,
        verify: 'true',
        tasks,
      });
      await api.missions.approve({ id });
      await until(async () => (await api.missions.get({ id })).state === 'verified');
      await expect(api.github.publish({ id })).rejects.toMatchObject({ code: 'conflict' });
      await api.missions.deliver({ id });
      const { branch } = (await api.github.publish({ id })).pullRequest;
      expect(repository.pulls[0].body).toContain('- Task a\n- Task b');
      expect(signaturesOf(repository, `main..${branch}`, account)).toEqual(
        Array(2).fill('G commits@example.com'),
      );

      repository.merge(1, method);
      await world.server.advance(MINUTE);
      const mission = await api.missions.get({ id });
      expect(mission.delivery).toMatchObject({ branch: 'main', proposed: false });
      for (const { run } of mission.tasks) expect((await api.runs.get({ id: run.id })).state).toBe('merged');
      const { origins } = await api.missions.why({ id: workspaceId, at: 'b.txt:1' });
      expect(origins.map(({ task, exact }) => [task.id, exact])).toEqual(
        method !== 'squash'
          ? [['b', true]]
          : [
              ['a', false],
              ['b', false],
            ],
      );
    },
  );
});
