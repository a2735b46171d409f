import { afterAll, beforeAll, expect, test } from 'vitest';
import { createWorkspace, launchScript, printed } from '../runs/launching.ts';
import { via } from '../support/people.ts';
import { type Replicas, startReplicas } from '../support/replicas.ts';
import { describeWith } from '../support/suites.ts';

describeWith(['postgres', 'redis', 'git', 'bubblewrap'], 'two servers behind a balancer', () => {
  let replicas: Replicas;
  beforeAll(async () => {
    replicas = await startReplicas();
  }, 120_000);
  afterAll(() => replicas?.stop());

  test('a run outlives the server that launched it', async () => {
    const { first, second, admin } = replicas;
    const workspace = await createWorkspace(admin);
    const run = await launchScript(via(first, admin), workspace.id, 'echo a > a.txt; echo ready; sleep 600');
    await printed(via(second, admin), run, 'ready');
    await first.terminate();
    expect(await via(second, admin).api.runs.close({ id: run.id })).toMatchObject({
      state: 'completed',
      stats: { files: 1 },
    });
    await first.start();
  }, 120_000);
});
