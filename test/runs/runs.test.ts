import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Clone, gitUrl, removeScratchDirs } from '../repositories/clones.ts';
import { until } from '../sandboxes/view.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeOnEachStore } from '../support/suites.ts';
import {
  createWorkspace,
  ended,
  hasSandbox,
  launchScript,
  logsOf,
  printed,
  repositoryOf,
} from './launching.ts';

describeOnEachStore(
  'runs',
  (store) => {
    let server: InProcessServer;
    let owner: Person;
    let workspaceId: string;
    let git: ReturnType<typeof repositoryOf>;
    const launch = (script: string, options = {}) => launchScript(owner, workspaceId, script, options);
    const noticeOf = async ({ id }: { id: string }) =>
      (await owner.api.inbox.list({})).items.find((item) => item.resource.id === id);
    const WORKING = 'echo work > work.txt; echo ready; sleep 600';

    beforeAll(async () => {
      server = await startTestServer({ store });
      owner = await firstAdmin(server);
      workspaceId = (await createWorkspace(owner)).id;
      git = repositoryOf(server, workspaceId);
    });
    afterAll(() => server.stop());
    afterAll(removeScratchDirs);

    test('a headless run publishes its branch, keeps its diff and logs, and leaves nothing else', async () => {
      const launched = await launch('echo two >> readme.txt; printf "\\e[1mdone\\e[m\\n"', {
        task: 'Add a line\n\nPlease.',
      });
      expect(launched).toMatchObject({
        name: 'Add a line',
        mode: 'headless',
        commit: null,
        baseBranch: 'main',
      });
      const run = await ended(owner, launched);
      expect(run).toMatchObject({
        state: 'completed',
        exitCode: 0,
        problem: null,
        notices: [],
        commit: git('rev-parse', run.branch),
        stats: { files: 1, additions: 1, deletions: 0 },
      });
      expect(git('log', '-1', '--format=%an <%ae> %s', run.branch)).toBe(
        'First Admin <admin@example.com> Add a line',
      );
      await server.advance(25 * 3_600_000);
      await until(() => !hasSandbox(server, run));
      expect(git('for-each-ref', 'refs/aether')).not.toContain(run.id);
      expect((await owner.api.runs.diff({ id: run.id })).files[0]?.hunks[0]?.lines).toEqual([' one', '+two']);
      expect(await logsOf(owner, run)).toBe('done\n');
      expect(await (await owner.api.runs.logs({ id: run.id, format: 'raw' })).text()).toBe(
        '\x1b[1mdone\x1b[m\r\n',
      );
      expect(await noticeOf(run)).toMatchObject({ kind: 'run_finished' });
    });

    test('a failing agent keeps its work, and the next run can start from it', async () => {
      const run = await ended(owner, await launch('echo half > half.txt; exit 3'));
      expect(run).toMatchObject({ state: 'failed', exitCode: 3, unpublished: false });
      expect(git('log', '-1', '--format=%s', run.branch)).toBe('wip: Do the work');
      expect(await noticeOf(run)).toMatchObject({
        kind: 'run_failed',
        note: 'The agent exited with status 3.',
      });

      const agent = await owner.api.agents.create({ name: 'Cat', headless: ['cat', 'half.txt'] });
      const next = await owner.api.runs.create({
        workspaceId,
        agentId: agent.id,
        task: 'Go on',
        base: run.branch,
      });
      expect(await logsOf(owner, await ended(owner, next))).toBe('half\n');
    });

    test('a program that is not installed is named', async () => {
      const agent = await owner.api.agents.create({ name: 'Missing', headless: ['no-such-agent', '{task}'] });
      const run = await ended(
        owner,
        await owner.api.runs.create({ workspaceId, agentId: agent.id, task: 'Try' }),
      );
      expect(run.problem?.remedy).toContain('was not found');
      expect(await logsOf(owner, run)).toContain('no-such-agent: not found');
    });

    test('closing lets the agent finish writing, and closing again changes nothing', async () => {
      const launched = await launch(`trap 'echo saved > saved.txt; exit 1' HUP; ${WORKING} & wait`, {
        mode: 'interactive',
      });
      await printed(owner, launched, 'ready');
      expect((await owner.api.runs.diff({ id: launched.id })).files.map((file) => file.path)).toEqual([
        'work.txt',
      ]);
      const [run, again] = await Promise.all([
        owner.api.runs.close({ id: launched.id }),
        owner.api.runs.close({ id: launched.id }),
      ]);
      expect(run).toMatchObject({ state: 'completed', ending: false, exitCode: null, stats: { files: 2 } });
      expect([again, await owner.api.runs.kill({ id: launched.id })]).toEqual([run, run]);
      expect(await noticeOf(run)).toBeUndefined();
    });

    test('a run closes though its agent has frozen the supervisor', async () => {
      const launched = await launch(
        'echo work > work.txt; echo ready; sleep 1; kill -STOP $PPID; touch ~/frozen; sleep 600',
      );
      await printed(owner, launched, 'ready');
      await until(() => readdirSync(join(server.dataDir, 'homes', owner.id)).includes('frozen'));
      expect(await owner.api.runs.close({ id: launched.id })).toMatchObject({
        state: 'completed',
        stats: { files: 1 },
      });
    });

    test('killing publishes the work as unfinished', async () => {
      const launched = await launch(`trap '' HUP TERM; ${WORKING}`);
      await printed(owner, launched, 'ready');
      const run = await owner.api.runs.kill({ id: launched.id });
      expect(run).toMatchObject({ state: 'interrupted', problem: { message: 'The run was killed.' } });
      expect(git('log', '-1', '--format=%s', '--name-only', run.branch)).toBe('wip: Do the work\n\nwork.txt');
      expect(await logsOf(owner, run)).toBe('ready\n');
    });

    test('a run closed at once still gets its branch', async () => {
      const run = await owner.api.runs.close({ id: (await launch('sleep 600')).id });
      expect([run.state, git('rev-parse', run.branch)]).toEqual(['completed', run.baseCommit]);
    });

    test('a spoiled recording does not cost the work', async () => {
      const script = 'echo work > work.txt; rm /aether/state/recording; mkdir /aether/state/recording';
      const run = await ended(owner, await launch(script));
      expect(run).toMatchObject({
        state: 'completed',
        stats: { files: 1 },
        notices: [expect.stringContaining('recording')],
      });
    });

    test('one task launched twice at once makes two branches, or one run under one key', async () => {
      const agent = await owner.api.agents.create({ name: 'Quick', headless: ['true'] });
      const input = { workspaceId, agentId: agent.id, task: '修复登录问题' };
      const twice = (extra = {}) =>
        Promise.all([1, 2].map(() => owner.api.runs.create({ ...input, ...extra })));
      expect(new Set((await twice()).map((run) => run.branch)).size).toBe(2);
      expect(new Set((await twice({ idempotencyKey: 'key' })).map((run) => run.id)).size).toBe(1);
      await expect(
        owner.api.runs.create({ ...input, task: 'Other', idempotencyKey: 'key' }),
      ).rejects.toMatchObject({
        code: 'conflict',
      });
      const { items } = await owner.api.runs.list({ workspaceId });
      expect(items.filter((run) => run.name === input.task)).toHaveLength(3);
    });

    test('the whole task reaches the agent, whatever it looks like', async () => {
      const long = `${'é'.repeat(73_000)}\nend`;
      const cases = [
        ['- [ ] fix login\n"$(id)"', ['bash', '-c', 'printf %s "$1" > got', 'bash', '{task}']],
        ['--help', ['sh', '-c', 'printf %s {task} > got']],
        [long, ['cp', '{taskFile}', 'got']],
        [long, ['sh', '-c', 'cat > got']],
        [long, ['sh', '-c', 'cp $(echo "$0" | grep -o "/aether[^,]*") got', '{task}']],
      ] as const;
      for (const [task, headless] of cases) {
        const agent = await owner.api.agents.create({ name: headless.join(' '), headless: [...headless] });
        const run = await ended(owner, await owner.api.runs.create({ workspaceId, agentId: agent.id, task }));
        expect([run.task === task, git('show', `${run.branch}:got`) === task], headless.join(' ')).toEqual([
          true,
          true,
        ]);
      }
    });

    test('what cannot be launched is refused, and leaves no run', async () => {
      const agent = await owner.api.agents.create({ name: 'Idle', headless: ['true'] });
      const empty = await owner.api.workspaces.create({ name: 'Empty' });
      const before = await owner.api.runs.list({});
      for (const [change, code] of [
        [{ mode: 'interactive' }, 'invalid_input'],
        [{ task: ' \n' }, 'invalid_input'],
        [{ task: 'a\0b' }, 'invalid_input'],
        [{ base: 'a..b' }, 'invalid_input'],
        [{ base: 'missing' }, 'conflict'],
        [{ workspaceId: empty.id }, 'conflict'],
        [{ agentId: workspaceId }, 'not_found'],
      ] as const) {
        const launching = owner.api.runs.create({ workspaceId, agentId: agent.id, task: 'Try', ...change });
        await expect(launching, JSON.stringify(change)).rejects.toMatchObject({ code });
      }
      expect((await owner.api.runs.list({})).items).toHaveLength(before.items.length);
    });

    test('an agent has a name of its own, and always keeps one mode', async () => {
      const refusal = { code: 'invalid_input' };
      await expect(owner.api.agents.create({ name: 'None' })).rejects.toMatchObject(refusal);
      const { id } = await owner.api.agents.create({ name: 'One', description: 'Kept', headless: ['true'] });
      await expect(owner.api.agents.create({ name: 'one', headless: ['true'] })).rejects.toMatchObject({
        code: 'conflict',
      });
      await expect(owner.api.agents.update({ id, headless: null })).rejects.toMatchObject(refusal);
      const changes = { headless: null, interactive: ['bash'] };
      expect(await owner.api.agents.update({ id, ...changes })).toMatchObject({
        ...changes,
        description: 'Kept',
      });
    });

    test('runs are listed to those who may view their workspace, newest first and by state', async () => {
      const [member, workspace] = [await addMember(owner), await createWorkspace(owner)];
      const first = await ended(owner, await launchScript(owner, workspace.id, 'exit 1'));
      const second = await ended(owner, await launchScript(owner, workspace.id, 'true'));
      const listed = async (filter = {}) => (await member.api.runs.list(filter)).items.map((run) => run.id);
      expect(await listed()).toEqual([]);
      await share(owner, workspace.id, member, ['view']);
      expect(await listed()).toEqual([second.id, first.id]);
      expect(await listed({ states: ['failed'] })).toEqual([first.id]);
    });

    test('the branch of a run is hidden from someone who may not view the run', async () => {
      const [member, workspace] = [await addMember(owner), await createWorkspace(owner)];
      const { id } = workspace;
      const open = await ended(owner, await launchScript(owner, id, 'echo a > a'));
      const closed = await ended(owner, await launchScript(owner, id, 'echo b > b'));
      await share(owner, id, member, ['view', 'push', 'launch']);
      await share(owner, closed.id, member, []);

      const url = gitUrl(member, workspace);
      const clone = await Clone.from(url, '--mirror');
      expect(await clone.git('branch', '--format=%(refname:short)')).toBe(`${open.branch}\nmain`);
      await expect(clone.git('cat-file', '-e', closed.commit as string)).rejects.toThrow();
      await expect(clone.git('fetch', url, closed.branch)).rejects.toThrow("couldn't find remote ref");
      expect(await clone.git('ls-remote', gitUrl(owner, workspace))).toContain(closed.branch);

      const { items } = await member.api.workspaces.branches({ id });
      expect(items.map((branch) => branch.name)).toEqual(['main', open.branch]);
      const commits = member.api.workspaces.commits({ id, branch: closed.branch });
      await expect(commits).rejects.toMatchObject({ code: 'not_found' });
      const agent = await member.api.agents.create({ name: 'Idle', headless: ['true'] });
      const onTop = { workspaceId: id, agentId: agent.id, task: 'Go on', base: closed.branch };
      await expect(member.api.runs.create(onTop)).rejects.toMatchObject({ code: 'conflict' });
    });

    test('trashing a workspace closes its runs, and purging it removes their recordings', async () => {
      const workspace = await createWorkspace(owner);
      const run = await launchScript(owner, workspace.id, `trap '' HUP; ${WORKING}`);
      await printed(owner, run, 'ready');
      await owner.api.resources.trash({ id: workspace.id });
      await until(() => !hasSandbox(server, run));
      await owner.api.resources.restore({ id: workspace.id });
      expect(await owner.api.runs.get({ id: run.id })).toMatchObject({
        state: 'completed',
        stats: { files: 1 },
      });

      await owner.api.resources.trash({ id: workspace.id });
      await owner.api.resources.purge({ id: workspace.id });
      await server.advance(0);
      expect(readdirSync(join(server.dataDir, 'blobs/runs')).join()).not.toContain(run.id);
    });
  },
  ['bubblewrap'],
);
