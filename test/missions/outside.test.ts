import { expect, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { share } from '../support/people.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { task, withMissions } from './missions.ts';

describeOnEachStore('work by an outside agent', (store) => {
  const world = withMissions({ store });

  async function approved() {
    const { admin, member } = world;
    const { id: documentId } = await admin.api.documents.create({ name: 'Plan', markdown: 'Add a cache.\n' });
    await share(admin, documentId, member, ['view', 'edit']);
    const { id } = await admin.api.missions.create({
      documentId,
      tasks: [task('a', ''), task('b', '', { dependsOn: ['a'] })],
    });
    const send = (action, fields = {}, by = member, idempotencyKey = newId()) =>
      by.api.implementations.report({ id, report: { action, ...fields }, idempotencyKey });
    const approve = async () => {
      const { graphRevision, planRevision } = await admin.api.missions.approve({ id, outside: true });
      return { graphRevision, planRevision };
    };
    const edit = () =>
      admin.api.blocks.edit({ id: documentId, operations: [{ op: 'insert', markdown: 'More.' }] });
    const finish = async (taskId) => {
      await send('start_task', { taskId });
      return send('complete_task', { taskId, text: 'Done' });
    };
    return { id, send, approve, edit, finish, seen: await approve() };
  }

  test('one claim wins, binds the approved plan and locks it, and only its claimant reports', async () => {
    const { admin, member } = world;
    const { send, approve, edit, seen } = await approved();
    await edit();
    await expect(send('start_implementation', seen)).rejects.toThrow('changed since it was approved');
    const again = await approve();
    await expect(send('start_implementation', seen)).rejects.toThrow('not the plan that was approved');
    const outcomes = await Promise.allSettled(
      [admin, member].map((by) => send('start_implementation', again, by, 'claim')),
    );
    const [winner, loser] = outcomes[0].status === 'fulfilled' ? [admin, member] : [member, admin];
    expect(outcomes.map(({ reason }) => reason?.message).sort()).toEqual([
      `${winner.name} has claimed this work.`,
      undefined,
    ]);
    await expect(edit()).rejects.toThrow('locked');
    await expect(send('start_task', { taskId: 'a' }, loser)).rejects.toMatchObject({ code: 'forbidden' });
    expect((await send('start_implementation', again, winner, 'claim')).reports).toHaveLength(1);
    await expect(send('start_task', { taskId: 'a' }, winner, 'claim')).rejects.toThrow(
      'used for a different call',
    );
  });

  test('reports must come in order, and end as reported, never as verified', async () => {
    const { api } = world.admin;
    const { id, send, edit, finish, seen } = await approved();
    const verify = (passed, failedTasks = []) =>
      send('report_verification', { passed, failedTasks, text: 'npm test' });
    await expect(send('start_task', { taskId: 'a' })).rejects.toThrow('has not started');
    await send('start_implementation', seen);
    await expect(send('start_task', { taskId: 'b' })).rejects.toThrow('b depends on a');
    await expect(send('complete_task', { taskId: 'a', text: 'Done' })).rejects.toThrow('a is waiting');
    await send('start_task', { taskId: 'a' });
    await send('block_task', { taskId: 'a', text: 'No key' });
    expect((await api.missions.get({ id })).needs).toMatchObject([
      { taskId: 'a', message: expect.stringContaining('No key') },
    ]);
    await finish('a');
    await expect(send('report_pr', { taskId: 'a', url: 'javascript:alert(1)' })).rejects.toMatchObject({
      code: 'invalid_input',
    });
    await send('report_pr', { taskId: 'a', url: 'https://example.com/pull/1' });
    await expect(verify(true)).rejects.toThrow('comes after b');
    await finish('b');
    expect((await verify(false, ['b'])).tasks.map(({ state }) => state)).toEqual(['reported', 'running']);
    for (const act of [api.missions.rebuild, api.missions.deliver])
      await expect(act({ id })).rejects.toMatchObject({ code: 'conflict' });
    await send('complete_task', { taskId: 'b', text: 'Fixed' });
    await verify(true);
    expect(await api.missions.get({ id })).toMatchObject({
      state: 'reported',
      candidate: null,
      acceptedCount: 0,
    });
    await edit();
  });

  test('asking for a revision ends the claim, tells the approver, and keeps what was finished', async () => {
    const { id, send, approve, finish, seen } = await approved();
    await send('start_implementation', seen);
    await finish('a');
    expect(await send('request_revision', { text: 'b cannot work' })).toMatchObject({
      state: 'draft',
      claimedBy: null,
    });
    expect((await world.admin.api.inbox.list({})).items[0]).toMatchObject({
      resource: { id },
      note: expect.stringContaining('b cannot work'),
    });
    const { tasks, claimedBy } = await send('start_implementation', await approve(), world.admin);
    expect([tasks.map(({ state }) => state), claimedBy.id]).toEqual([
      ['reported', 'waiting'],
      world.admin.id,
    ]);
  });
});
