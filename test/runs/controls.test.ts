import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { findLabelled, labelOf } from '../../src/server/sandboxes/labels.ts';
import { until } from '../sandboxes/view.ts';
import { addMember, share } from '../support/people.ts';
import { describeOnEachStore, describeWith } from '../support/suites.ts';
import { ended, HOLD, hasSandbox, logsOf, openTerminal, printed } from './launching.ts';
import { openShop } from './steering.ts';

const HOUR = 3_600_000;
const COLLABORATOR = ['view', 'launch', 'push'];

describeWith(['bubblewrap'], 'a run', () => {
  test('stands still while it is paused, through a restart, and so does its time limit', async () => {
    const { server, owner, id: workspaceId, launch, git } = await openShop();
    await owner.api.limits.set({ id: workspaceId, timeLimitSeconds: 3600 });
    const { id, branch } = await launch(
      'echo work > work.txt; while :; do echo -n . >> ~/ticks; echo ready; sleep 0.02; done',
    );
    const ticks = () => readFileSync(join(server.dataDir, 'homes', owner.id, 'ticks')).length;
    await printed(owner, { id }, 'ready');
    expect(await owner.api.runs.pause({ id })).toMatchObject({ paused: true, deadline: null });
    const stopped = await until(async () => {
      const before = ticks();
      await delay(300);
      return ticks() === before && before;
    });
    await server.advance(2 * HOUR);
    await server.restart();
    expect((await owner.api.runs.diff({ id })).stats.files).toBe(1);
    expect(ticks()).toBe(stopped);

    expect(await owner.api.runs.resume({ id })).toMatchObject({ state: 'running', paused: false });
    await until(() => ticks() > stopped + 5);
    await server.advance(HOUR);
    expect(await ended(owner, { id })).toMatchObject({
      state: 'interrupted',
      problem: { message: 'The run reached its time limit.' },
    });
    expect(git('log', '-1', '--format=%s', '--name-only', branch)).toBe('wip: Do the work\n\nwork.txt');
    await expect(owner.api.runs.pause({ id })).rejects.toMatchObject({ code: 'conflict' });
  });

  test('is set up once and keeps its ignored files, until its checkout expires', async () => {
    const { server, owner, id: workspaceId, launch, git } = await openShop();
    await owner.api.setup.set({
      id: workspaceId,
      script: 'echo cache > .gitignore\r\necho set-up >> cache\r\n',
    });
    const { id, branch } = await launch('echo agent >> cache; cp cache seen.txt');
    const seenOnReopening = async () => {
      await owner.api.runs.reopen({ id });
      expect((await ended(owner, { id })).state).toBe('completed');
      return git('show', `${branch}:seen.txt`);
    };
    await ended(owner, { id });
    expect(await seenOnReopening()).toBe('set-up\nagent\nagent');
    await server.advance(25 * HOUR);
    await server.restart();
    await until(() => !hasSandbox(server, { id }));
    expect(await seenOnReopening()).toBe('set-up\nagent');
    expect(git('rev-list', '--count', branch)).toBe('4');
  });

  test('is archived and abandoned only once it has ended, and comes back when it is reopened', async () => {
    const { owner, launch } = await openShop();
    const { id } = await launch(HOLD);
    const listed = async (archived: boolean) => (await owner.api.runs.list({ archived })).items.length;
    await expect(owner.api.runs.archive({ id })).rejects.toMatchObject({ code: 'conflict' });
    await owner.api.runs.kill({ id });
    expect((await owner.api.runs.abandon({ id })).state).toBe('abandoned');
    await owner.api.runs.archive({ id });
    expect([await listed(false), await listed(true)]).toEqual([0, 1]);
    expect(await owner.api.runs.reopen({ id })).toMatchObject({ archived: false, attempt: 2 });
  });

  test("gets the workspace's secrets, which no answer, store or command line shows", async () => {
    const { server, owner, id, launch } = await openShop();
    const value = `s3cret-${Math.random()}`;
    await owner.api.variables.set({ id, name: 'TOKEN', value: 'older', secret: true });
    const answers = [await owner.api.variables.set({ id, name: 'TOKEN', value })];
    await owner.api.variables.set({ id, name: 'REGION', value: 'north $(id)' });
    await owner.api.setup.set({ id, script: 'echo "$REGION $TOKEN"; seq 2 >&2' });
    const run = await launch(`echo -n "$TOKEN" > ~/token; echo ready; ${HOLD}`);
    await printed(owner, run, 'ready');
    expect(readFileSync(join(server.dataDir, 'homes', owner.id, 'token'), 'utf8')).toBe(value);
    expect((await owner.api.runs.get({ id: run.id })).setup.output).toBe('north $(id) •••\n1\n2\n');

    answers.push(await owner.api.variables.list({ id }), await owner.api.audit.list({}));
    const stored = ['aether.db', 'aether.db-wal'].map((name) =>
      readFileSync(join(server.dataDir, name), 'latin1'),
    );
    const commandLines = findLabelled(labelOf(realpathSync(server.dataDir), run.id)).map((pid) =>
      readFileSync(`/proc/${pid}/cmdline`, 'latin1'),
    );
    expect(commandLines).not.toEqual([]);
    expect(
      [JSON.stringify(answers), ...stored, ...commandLines].filter((text) => text.includes(value)),
    ).toEqual([]);
    await expect(owner.api.variables.set({ id, name: 'AETHER_TASK', value })).rejects.toMatchObject({
      code: 'invalid_input',
    });
  });

  test('fails with the output of a set-up that fails, and can be killed during one that hangs', async () => {
    const { owner, id, launch } = await openShop();
    await owner.api.setup.set({ id, script: 'seq 400; false; echo unreached' });
    const failed = await ended(owner, await launch('true'));
    expect(failed).toMatchObject({ state: 'failed', step: { name: 'setup' }, setup: { skippedLines: 100 } });
    expect(failed.problem.message).toContain('The set-up script exited with status 1.');
    expect(failed.setup.output).toMatch(/^101\n.*\n400\n$/s);

    await owner.api.setup.set({ id, script: 'echo waiting; sleep 600' });
    await owner.api.runs.reopen({ id: failed.id });
    await until(async () => (await owner.api.runs.get({ id: failed.id })).setup.output === 'waiting\n');
    expect(await owner.api.runs.kill({ id: failed.id })).toMatchObject({
      state: 'interrupted',
      startedAt: null,
    });

    await owner.api.setup.set({ id, script: 'sleep 600 &' });
    await owner.api.runs.reopen({ id: failed.id });
    expect((await ended(owner, failed)).state).toBe('completed');
  });
});

describeOnEachStore(
  "an owner's home",
  (store) => {
    test('opens to a teammate on every run that they may view, until that is revoked', async () => {
      const { owner, id: workspaceId, launch } = await openShop({ store });
      const member = await addMember(owner);
      const { id } = await launch('echo ready; cat', { mode: 'interactive' });
      await owner.api.steering.allow({ memberId: member.id });
      await expect(member.api.runs.message({ id, text: 'Hello' })).rejects.toMatchObject({
        code: 'not_found',
      });
      await share(owner, workspaceId, member, COLLABORATOR);
      const terminal = await openTerminal(member, { id });
      terminal.type('allowed\r');
      await printed(owner, { id }, 'allowed');

      await owner.api.steering.revoke({ memberId: member.id });
      await until(() => terminal.last('control').canSteer === false);
      terminal.type('revoked\r');
      await owner.api.runs.message({ id, text: 'last' });
      await printed(owner, { id }, 'last');
      expect(await logsOf(owner, { id })).not.toContain('revoked');
      await expect(member.api.runs.message({ id, text: 'Hello' })).rejects.toMatchObject({
        code: 'forbidden',
      });
    });

    test("is swapped for the new owner's, with none of the old grants, once they accept the run", async () => {
      const { owner, id: workspaceId, launch, git } = await openShop({ store });
      const [heir, steerer] = [await addMember(owner), await addMember(owner)];
      const script =
        'echo hidden > .gitignore; ls hidden ~/mine >> seen.txt; touch hidden ~/mine; echo x >> turns.txt; echo ready; sleep 600';
      const { id, agent, branch } = await launch(script);
      await printed(owner, { id }, 'ready');
      await share(owner, id, steerer, ['view', 'steer']);
      await expect(owner.api.runs.handOver({ id, memberId: heir.id })).rejects.toMatchObject({
        code: 'invalid_input',
      });
      await share(owner, workspaceId, heir, COLLABORATOR);
      await expect(heir.api.runs.accept({ id })).rejects.toMatchObject({ code: 'forbidden' });

      expect(await owner.api.runs.handOver({ id, memberId: heir.id })).toMatchObject({
        owner: { id: owner.id },
        state: 'running',
      });
      expect((await heir.api.inbox.list({})).items[0].kind).toBe('run_offered');
      await expect(owner.api.runs.accept({ id })).rejects.toMatchObject({ code: 'forbidden' });
      await expect(heir.api.runs.accept({ id })).rejects.toThrow('use permission on the agent');
      await share(owner, agent.id, heir, ['view', 'use']);
      expect((await heir.api.runs.accept({ id })).actions).not.toContain('steer');

      await until(async () => (await heir.api.runs.diff({ id })).stats.additions === 3);
      expect(await heir.api.runs.close({ id })).toMatchObject({
        owner: { id: heir.id },
        attempt: 2,
        offeredTo: null,
      });
      for (const former of [owner, steerer])
        expect((await former.api.runs.get({ id })).actions).not.toContain('steer');
      expect([git('show', `${branch}:seen.txt`), git('show', `${branch}:turns.txt`)]).toEqual(['', 'x\nx']);
      expect(git('log', '-2', '--format=%ae', branch)).toBe(`${heir.email}\n${owner.email}`);
    });
  },
  ['git', 'bubblewrap'],
);
