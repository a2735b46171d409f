import { expect, test } from 'vitest';
import { HOLD, letGo, openTerminal, printed } from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { describeWith } from '../support/suites.ts';
import { draft, task, withMissions } from './missions.ts';

describeWith(['bubblewrap'], "a mission's runs", () => {
  const world = withMissions();

  test('name their mission, and leave merging and verifying to it', async () => {
    const { admin, member } = world;
    const { runs, terminals } = admin.api;
    const mission = await draft(world, { tasks: [task('a', 'touch a')], verify: 'echo ready; sleep 600' });
    await mission.approve();
    const check = await until(async () => (await mission.runs()).find(({ role }) => role === 'check'));
    const [{ id }] = await mission.runs();
    expect(await runs.get({ id })).toMatchObject({ role: 'part', mission: { id: mission.id } });
    await expect(runs.merge({ id })).rejects.toThrow("mission's run cannot be merged");
    await expect(runs.updateFromBase({ id })).rejects.toThrow("mission's run cannot be updated");
    await expect(runs.handOver({ id, memberId: member.id })).rejects.toThrow(
      "mission's run cannot be handed",
    );

    await printed(admin, check, 'ready');
    const terminal = await openTerminal(admin, check);
    expect((await until(() => terminal.last('control'))).canSteer).toBe(false);
    await expect(terminals.openShell({ id: check.id })).rejects.toThrow('A verification');
    await expect(runs.message({ id: check.id, text: 'Pass' })).rejects.toThrow('A verification');
    await runs.kill({ id: check.id });
    await expect(runs.reopen({ id: check.id })).rejects.toThrow('A verification');
  });

  test('do not start with a variable that was set after the approval', async () => {
    const tasks = [task('a', `echo ready; ${HOLD}; touch a`), task('b', 'touch b', { dependsOn: ['a'] })];
    const mission = await draft(world, { tasks });
    await mission.approve();
    const first = await until(async () => (await mission.runs())[0]);
    await printed(world.admin, first, 'ready');
    await world.admin.api.variables.set({ id: mission.workspace.id, name: 'BASH_ENV', value: 'other.sh' });
    letGo(world.server, first);
    const { needs } = await mission.when(({ needs }) => needs.length > 0);
    expect(needs).toMatchObject([{ kind: 'held', message: expect.stringContaining('variables') }]);
  });
});
