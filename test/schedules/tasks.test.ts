import { expect, test } from 'vitest';
import { newId } from '../../src/common/ids.ts';
import { connect, use } from '../mcp/clients.ts';
import { createWorkspace, HOLD, letGo, logsOf, printed } from '../runs/launching.ts';
import { share } from '../support/people.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { handleOn, PATIENT, scheduleOf, untilDue, useWorld } from './rig.ts';

const commandOf = (script) => ['bash', '-c', script, 'bash', '{task}'];

describeOnEachStore(
  "a saved task's schedule",
  (store) => {
    const world = useWorld({ store });

    async function savedTask(script) {
      const { admin, member } = world;
      const { id: workspaceId } = await createWorkspace(admin);
      const { id: agentId } = await admin.api.agents.create({ name: newId(), headless: commandOf(script) });
      await share(admin, workspaceId, member, ['view', 'launch', 'manage']);
      await share(admin, agentId, member, ['view', 'use', 'edit']);
      const task = await admin.api['saved-tasks'].create({
        workspaceId,
        agentId,
        name: 'Tidy',
        text: 'first',
      });
      return { workspaceId, agentId, taskId: task.id };
    }

    test('launches the text, agent and set-up that its owner accepted', async () => {
      const { admin, member } = world;
      const script = 'echo "[$1 $(cat made) $MODE $KEY]"';
      const { workspaceId: id, agentId, taskId } = await savedTask(script);
      const schedule = await scheduleOf(admin, { taskId });
      async function output() {
        const { status, runId } = await schedule.fire();
        expect(status).toBe('succeeded');
        return (await logsOf(admin, { id: runId })).match(/\[.*\]/)?.[0];
      }
      async function editAll({ api }, word) {
        await api.setup.set({ id, script: `echo ${word} > made` });
        await api['saved-tasks'].update({ id: taskId, text: word });
        await api.variables.set({ id, name: 'MODE', value: word });
        await api.variables.set({ id, name: 'KEY', value: `secret of ${word}`, secret: true });
        await api.agents.update({ id: agentId, headless: commandOf(script.replace('[', `[${word}: `)) });
      }

      await editAll(admin, 'own');
      expect((await schedule.get()).behind).toBe(false);
      await editAll(member, 'other');
      expect(await output()).toBe('[own: own own own ]');
      const review = await admin.api.schedules.review({ id: schedule.id });
      expect(review.changes.map(({ label }) => label)).toEqual([
        'Task',
        'Agent',
        'Set-up script',
        'Variables',
      ]);
      expect(JSON.stringify(review)).not.toContain('secret of');
      await schedule.accept();
      expect(await output()).toMatch(/^\[other: other other other \S.*\]$/);
    });

    test('lasts as long as its run, through a restart, and fails if that does', async () => {
      const { server, admin } = world;
      const { taskId } = await savedTask(`echo started; ${HOLD}; exit 3`);
      const schedule = await scheduleOf(admin, { taskId, cron: '0 * * * *' });
      await untilDue(server, schedule);
      await expect.poll(async () => (await schedule.get()).last?.runId, PATIENT).toBeTruthy();
      const run = await admin.api.runs.get({ id: (await schedule.get()).last.runId });
      await printed(admin, run, 'started');
      await server.restart();
      await expect(admin.api.schedules.run({ id: schedule.id })).rejects.toMatchObject({ code: 'conflict' });
      letGo(server, run);
      await schedule.reaches(['failed']);
      await admin.api.schedules.delete({ id: schedule.id });
    });

    test('launches nothing that an agent has set up, and pauses without its agent', async () => {
      const { server, admin, member } = world;
      const { taskId, agentId, workspaceId } = await savedTask('true');
      const client = await connect(member);
      const { id } = JSON.parse(await use(client, 'save_schedule', { target_id: taskId, cron: '0 * * * *' }));
      await client.close();
      const schedule = handleOn(member, id);
      await untilDue(server, schedule);
      await expect(schedule.fire()).rejects.toThrow('accepted the schedule yourself');
      expect(await schedule.history()).toEqual([]);

      await schedule.accept();
      await share(admin, agentId, member, ['view']);
      await untilDue(server, schedule);
      expect((await schedule.get()).problem.message).toContain('may not use the agent');
      expect((await admin.api.runs.list({ workspaceId })).items).toEqual([]);
    });

    test('whoever loses the workspace loses the tasks that they saved there', async () => {
      const { admin, member } = world;
      const { workspaceId, agentId } = await savedTask('true');
      const tasks = member.api['saved-tasks'];
      const { id } = await tasks.create({ workspaceId, agentId, name: 'Mine', text: 'Do it' });
      await share(admin, workspaceId, member, null);
      await expect(tasks.update({ id, text: 'Do harm' })).rejects.toMatchObject({ code: 'not_found' });
      expect((await tasks.list({})).items.map((task) => task.id)).not.toContain(id);
    });
  },
  ['git', 'bubblewrap'],
);
