import { expect, test } from 'vitest';
import { openShop } from '../runs/steering.ts';
import { aether } from '../support/cli.ts';
import { describeWith } from '../support/suites.ts';

describeWith(['bubblewrap'], "a run's life from the command line", () => {
  test('a secret comes on the standard input, set-up is shown, and a message resumes the run', async () => {
    const { owner, id, git } = await openShop();
    const cli = (args: string[], stdin?: string) => aether(args, { as: owner, stdin });
    await owner.api.agents.create({ name: 'scribe', headless: ['sh', '-c', 'echo {task} $TOKEN > out.txt'] });
    expect((await cli(['variables', 'set', id, 'TOKEN', 'hunter22', '--secret'])).code).toBe(2);
    const set = await cli(['variables', 'set', id, 'TOKEN', '--secret'], 'hunter22\n');
    expect([set.code, set.stdout.includes('hunter22')]).toEqual([0, false]);
    await cli(['setup', 'set', id, '-'], 'echo "using $TOKEN"\n');

    const launch = ['run', '--workspace', id, '--agent', 'scribe', '--json', '--wait', '--time-limit'];
    expect((await cli([...launch, '90', 'Write'])).code).toBe(2);
    const { stdout, stderr } = await cli([...launch, '1h 30m', 'Write']);
    const run = JSON.parse(stdout);
    expect(run).toMatchObject({ state: 'completed', timeLimitSeconds: 5400 });
    expect(stderr).toContain('  using •••\n');

    expect((await cli(['runs', 'message', run.id, '-'], 'Again')).code).toBe(0);
    expect(await cli(['wait', run.id])).toMatchObject({
      code: 0,
      stderr: expect.not.stringContaining('using'),
    });
    expect(git('show', `${run.branch}:out.txt`)).toBe('Write\n\nAgain hunter22');
  });
});
