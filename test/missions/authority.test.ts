import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { operations } from '../../src/common/operations/index.ts';
import { callerFor } from '../../src/server/access/index.ts';
import { Clone, removeScratchDirs } from '../repositories/clones.ts';
import { HOST_ADDRESS, startRemoteHost } from '../repositories/remote-host.ts';
import { repositoryOf } from '../runs/launching.ts';
import { addMember, share } from '../support/people.ts';
import { describeWith } from '../support/suites.ts';
import { draft, task, withMissions } from './missions.ts';

afterAll(removeScratchDirs);

describeWith(['bubblewrap'], 'who and what has the last word on a mission', () => {
  const env = { AETHER_ALLOWED_HOSTS: 'code.localhost' };
  const world = withMissions({ env, resolve: async () => [HOST_ADDRESS] });

  test("an agent with all of a member's rights can neither approve, accept nor deliver", async () => {
    const { server, admin } = world;
    const mission = await draft(world, { tasks: [task('a', 'touch a')], review: true });
    const { id } = mission;
    const member = await callerFor(server.platform.store.db, { userId: admin.id, orgId: admin.org.id });
    const refuses = (operation, input) =>
      expect(
        server.registry.invoke(operation, input, { ...member, via: { name: 'Analyst' } }, {}),
      ).rejects.toThrow('Only a person');

    await refuses(operations.missions.approve, { id });
    await mission.run();
    await refuses(operations.tasks.accept, { id, taskId: 'a' });
    await admin.api.tasks.accept({ id, taskId: 'a' });
    await mission.settled();
    await refuses(operations.missions.deliver, { id });
    expect((await mission.settled()).state).toBe('verified');
  });

  test('what its runs print and change is not for a reader who may not view the workspace', async () => {
    const { admin, member } = world;
    const { id: documentId } = await admin.api.documents.create({ name: 'Plan', markdown: 'Add it.\n' });
    const script = 'touch "sec"ret; aether-mission report "sec"ret';
    const tasks = [task('a', script, { paths: ['docs'] })];
    const mission = await draft(world, { documentId, tasks, verify: 'ls; false' });
    const { id } = mission;
    const seen = async () => JSON.stringify(await member.api.missions.get({ id }));
    await share(admin, documentId, member, ['view']);
    expect((await mission.run()).state).toBe('unverified');
    expect(await seen()).not.toContain('secret');
    await admin.api.tasks.retry({ id, taskId: 'a' });
    expect(await seen()).not.toContain('secret');
    await share(admin, mission.workspace.id, member, ['view']);
    expect(await seen()).toContain('secret');
  });

  test('only someone who may share the plan can have it quoted to people who may not read it', async () => {
    const { admin, member } = world;
    const { id: documentId } = await admin.api.documents.create({ name: 'Plan', markdown: 'Add it.\n' });
    const { id, workspace, agent } = await draft(world, { documentId, tasks: [task('a', 'true')] });
    const viewer = await addMember(admin, 'Third Member');
    await share(admin, documentId, member, ['view', 'edit']);
    await share(admin, workspace.id, member, ['view', 'launch']);
    await share(admin, agent.id, member, ['view', 'use']);
    await share(admin, workspace.id, viewer, ['view']);
    await expect(member.api.missions.approve({ id })).rejects.toThrow('you may not share it');
    await share(admin, documentId, viewer, ['view']);
    expect((await member.api.missions.approve({ id })).state).toBe('running');
    await admin.api.missions.cancel({ id });
  });

  test('it names the target that was approved, though the base branch has changed', async () => {
    const { api } = world.admin;
    const mission = await draft(world, { tasks: [task('a', 'true')] });
    await mission.run();
    mission.git('branch', 'release', 'main');
    await api.workspaces.update({ id: mission.workspace.id, baseBranch: 'release' });
    expect((await mission.settled()).target).toBe('main');
    expect((await api.missions.revise({ id: mission.id })).target).toBeNull();
  });

  test('a delivery that git cannot make says why, and goes on once it can', async () => {
    const mission = await draft(world, { tasks: [task('a', 'touch a')] });
    const { id, git } = mission;
    const { candidate } = await mission.run();
    const lock = join(git('rev-parse', '--absolute-git-dir'), 'refs/heads/main.lock');
    writeFileSync(lock, '');
    expect(await world.admin.api.missions.deliver({ id })).toMatchObject({
      working: false,
      needs: [{ kind: 'held' }],
    });
    rmSync(lock);
    await world.server.advance(20_000);
    await mission.when(({ state }) => state === 'delivered');
    expect(git('rev-parse', 'main')).toBe(candidate.commit);
  });

  test('a mirrored target stays as its remote has it, and gets a proposal on top of that', async () => {
    const { api } = world.admin;
    const source = await Clone.withFiles({ 'a.txt': 'one\n' });
    const host = await startRemoteHost(source.dir);
    onTestFinished(host.stop);
    const url = `http://code.localhost:${host.port}/shop.git`;
    const { id: workspaceId } = await api.workspaces.create({ name: 'Mirror', url, mirror: true });
    await expect.poll(async () => (await api.workspaces.get({ id: workspaceId })).state).toBe('ready');
    const git = repositoryOf(world.server, workspaceId);
    const mission = await draft(world, { workspaceId, tasks: [task('a', 'touch a')] });
    const { id } = mission;
    await mission.run();

    const moved = await source.commit({ 'b.txt': 'two\n' });
    await expect(api.missions.deliver({ id })).rejects.toThrow('The target has moved');
    await api.missions.rebuild({ id });
    const { candidate } = await mission.settled();
    const { delivery, tasks } = await api.missions.deliver({ id });
    expect([delivery.proposed, tasks[0].run.state]).toEqual([true, 'completed']);
    expect(['main', `${delivery.branch}~`, delivery.branch].map((name) => git('rev-parse', name))).toEqual([
      moved,
      moved,
      candidate.commit,
    ]);
  });
});
