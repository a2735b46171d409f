import { expect, test } from 'vitest';
import { MaskedStream, setSecrets } from '../../src/supervisor/secrets.ts';
import { ACP_COMMAND, acpFiles, needing, wordsOf } from '../agents/scripted.ts';
import { until } from '../sandboxes/view.ts';
import { describeWith } from '../support/suites.ts';
import { createWorkspace, ended, HOLD, letGo, logsOf, openTerminal } from './launching.ts';
import { openShop } from './steering.ts';

const SECRET = 's3cret-s3cond';

test('wherever a text is cut, no more than three letters of a secret show, and nothing else is lost', () => {
  setSecrets([SECRET, 'first line\nsecond line', 'ab']);
  const text = `s3s3cre ${SECRET}${SECRET} ab second line s3cr`;
  for (let first = 0; first <= text.length; first++) {
    for (let second = first; second <= text.length; second++) {
      const stream = new MaskedStream();
      const pieces = [text.slice(0, first), text.slice(first, second), text.slice(second)];
      const shown = pieces.map((piece) => stream.take(piece)).join('') + stream.release();
      expect(shown).toMatch(/^s3s3cre (.{0,3}•••){2} ab .{0,3}••• s3cr$/);
    }
  }
});

describeWith(['bubblewrap'], "a workspace's secret", () => {
  test("is masked in the agent's terminal and logs, which still show what only starts like it", async () => {
    const { server, owner, id, launch } = await openShop();
    await owner.api.variables.set({ id, name: 'TOKEN', value: SECRET, secret: true });
    const run = await launch(`echo "token $TOKEN"; echo -n s3cret; ${HOLD}; echo -n ' s3cr'`);
    const terminal = await openTerminal(owner, run);
    await until(() => terminal.text().includes('token •••\ns3cret'));
    letGo(server, run);
    await ended(owner, run);
    expect(await logsOf(owner, run)).toBe('token •••\ns3cret s3cr');
  });

  test('is masked in the transcript and summary of an agent that spells it out', async () => {
    const { owner } = await openShop();
    const { id } = await createWorkspace(owner, acpFiles());
    await owner.api.variables.set({ id, name: 'TOKEN', value: SECRET, secret: true });
    const agent = await owner.api.agents.create({ name: 'Scripted', enhanced: ACP_COMMAND });
    const run = await owner.api.runs.create({ workspaceId: id, agentId: agent.id, task: 'Spell' });
    expect((await needing(owner, run, 'input')).summary).toBe('It is •••. s3cr');
    expect(await wordsOf(owner, run)).toBe('It is s3c•••. s3cr');
    expect(await logsOf(owner, run)).not.toContain('s3cond');
  });
});
