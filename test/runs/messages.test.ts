import { expect, test } from 'vitest';
import { steerersOf } from '../../src/server/runs/steerers.ts';
import { addMember, share } from '../support/people.ts';
import { describeWith } from '../support/suites.ts';
import { ended, HOLD, letGo, logsOf, printed } from './launching.ts';
import { openShop } from './steering.ts';

describeWith(['bubblewrap'], 'a message', () => {
  test('reaches a terminal once and in order, and its sender is remembered', async () => {
    const { server, owner, launch, git } = await openShop();
    const member = await addMember(owner);
    const script = 'printf "\\e[?2004h"; head -n 3 | tr -cd "a-z\\n" > heard.txt';
    const { id, branch } = await launch(script, { mode: 'interactive' });
    await share(owner, id, member, ['view', 'steer']);
    const first = { id, text: 'one', idempotencyKey: 'first' };
    const sent = await Promise.all([owner.api.runs.message(first), owner.api.runs.message(first)]);
    expect(sent[0].id).toBe(sent[1].id);
    await expect(owner.api.runs.message({ ...first, text: 'other' })).rejects.toMatchObject({
      code: 'conflict',
    });
    await member.api.runs.message({ id, text: 'two' });
    await owner.api.runs.message({ id, text: 'three' });

    expect(await ended(owner, { id })).toMatchObject({ state: 'completed', attempt: 1 });
    expect(git('show', `${branch}:heard.txt`)).toBe('one\ntwo\nthree');
    const steerers = await steerersOf(server.platform.store.db, { id, owner_id: owner.id });
    expect(steerers).toMatchObject([{ email: member.email }]);
  });

  test('waits for a headless agent to finish, and resumes a finished run from its branch', async () => {
    const { server, owner, launch, git } = await openShop();
    const run = await launch(
      `echo ready; ${HOLD}; grep -o 'Also [a-z]*' <<<"$1" >> heard.txt; echo x >> turns.txt`,
    );
    const { id, branch } = run;
    await printed(owner, run, 'ready');
    for (const text of ['Also tests', 'Also docs']) await owner.api.runs.message({ id, text });
    expect((await owner.api.runs.messages({ id })).items).toMatchObject([
      { deliveredAt: null },
      { deliveredAt: null },
    ]);
    letGo(server, run);
    const second = await ended(owner, run);
    expect(second).toMatchObject({ state: 'completed', attempt: 2 });

    await owner.api.runs.message({ id, text: 'Also lint' });
    expect(await ended(owner, run)).toMatchObject({
      attempt: 3,
      baseCommit: run.baseCommit,
      stats: { files: 2 },
    });
    expect(git('show', `${branch}:heard.txt`)).toBe('Also tests\nAlso docs\nAlso lint');
    expect(git('show', `${branch}:turns.txt`)).toBe('x\nx\nx');
    expect(git('rev-parse', `${branch}^`)).toBe(second.commit);
    expect(await logsOf(owner, run)).toBe('ready\n\n[Attempt 2]\nready\n\n[Attempt 3]\nready\n');
  });
});
