// Two servers, as if on two machines, whose runs are pods. They have only the rights that the manifests give.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { thisMachine } from '../../src/server/platform/replicas/conflicts.ts';
import { createWorkspace, ended, launchScript, logsOf, openTerminal, printed } from '../runs/launching.ts';
import { describeOnCluster } from '../sandboxes/kinds.ts';
import { aether } from '../support/cli.ts';
import { firstAdmin, type Person, via } from '../support/people.ts';
import { type InProcessServer, startPair, startTestServer } from '../support/servers.ts';

describeOnCluster(
  'runs',
  (cluster) => {
    let pair: Awaited<ReturnType<typeof startPair<InProcessServer>>>;
    let here: Person;
    let there: Person;
    const settings = () => ({ AETHER_RUNTIME: 'kubernetes', AETHER_KUBECONFIG: cluster().kubeconfig });
    const podsOf = async ({ id }) =>
      JSON.parse(await cluster().kubectl('get', 'pods', '--output=json', `--selector=aether/sandbox=${id}`))
        .items;
    beforeAll(async () => {
      let machines = 0;
      pair = await startPair(({ env }) =>
        startTestServer({
          env: { ...env, ...settings() },
          machine: { ...thisMachine(), kernel: `machine ${machines++}` },
        }),
      );
      here = via(pair.first, await firstAdmin(pair.first).catch(() => firstAdmin(pair.second)));
      there = via(pair.second, here);
    });
    afterAll(() => pair?.stop());

    test('the API server takes every manifest without a warning', () => {
      expect(cluster().applied).toContain('deployment.apps/aether created');
      expect(cluster().applied).not.toMatch(/warning/i);
    });

    test('a run is a closed-off pod that either server steers, and that outlives both', async () => {
      const workspace = await createWorkspace(here);
      await here.api.sandboxes.update({ id: workspace.id, memoryMb: 512 });
      const script = `test -e /var/run/secrets || echo no token; read word; echo "$word" > word.txt; echo written; sleep 600`;
      const run = await launchScript(here, workspace.id, script, { mode: 'interactive' });
      await printed(there, run, 'no token');

      const [{ metadata, spec }] = await podsOf(run);
      expect(metadata.labels['aether/network']).toBe('public');
      expect(spec.containers[0].resources.limits).toEqual({ cpu: '4', memory: '512Mi' });
      const ofVolume = spec.containers[0].volumeMounts.filter(({ name }) => name === 'data');
      const own = new RegExp(
        `/(sandboxes/${run.id}/|homes/|caches/|kubernetes/lib-|repositories/.*/objects$)`,
      );
      expect(ofVolume.filter(({ subPath }) => !own.test(subPath))).toEqual([]);

      await Promise.all([pair.first.restart(), pair.second.restart()]);
      const terminal = await openTerminal(there, run);
      await terminal.shows('no token');
      terminal.type('hello\r');
      await terminal.shows('written');
      expect(await there.api.runs.close({ id: run.id })).toMatchObject({
        state: 'completed',
        stats: { files: 1 },
      });
      await expect.poll(() => podsOf(run)).toEqual([]);
    });

    test('the work of a run whose pod is deleted is on its branch', async () => {
      const workspace = await createWorkspace(here);
      await here.api.sandboxes.update({ id: workspace.id, network: 'off' });
      const run = await launchScript(here, workspace.id, 'echo a > a.txt; echo ready; sleep 600');
      await printed(here, run, 'ready');
      const [{ metadata }] = await podsOf(run);
      expect(metadata.labels['aether/network']).toBe('off');
      await cluster().kubectl('delete', 'pod', metadata.name, '--wait=false');
      expect(await ended(there, run)).toMatchObject({ state: 'interrupted', stats: { files: 1 } });
      expect(await logsOf(there, run)).toContain('ready');
    });

    test("a member's environment takes a large file through one server and gives it through the other", async () => {
      const bytes = Buffer.from(Array.from({ length: 2 ** 20 }, (_, at) => `${at}\n`).join(''));
      const file = { path: 'large.txt' };
      await here.api.files.upload(file, { body: bytes });
      const answer = await there.api.files.download(file);
      expect(Buffer.from(await answer.arrayBuffer()).equals(bytes)).toBe(true);
      await expect(there.api.env.save({})).rejects.toThrow('read-only');
      await there.api.env.stop({});
    });

    test('a run waits while the quota is full, and says so', async () => {
      const quota = { hard: { pods: '0' } };
      await cluster().kubectl('apply', {
        apiVersion: 'v1',
        kind: 'ResourceQuota',
        metadata: { name: 'full' },
        spec: quota,
      });
      const status = JSON.stringify({ status: { ...quota, used: quota.hard } });
      await cluster().kubectl('patch', 'quota', 'full', '--subresource=status', '--type=merge', '-p', status);
      const run = await launchScript(here, (await createWorkspace(here)).id, 'true');
      await expect
        .poll(async () => (await there.api.runs.get({ id: run.id })).step?.detail)
        .toContain('exceeded quota');
      await cluster().kubectl('delete', 'quota', 'full');
      expect((await ended(there, run)).state).toBe('completed');
    });

    test('what the cluster cannot do is refused with the cause', async () => {
      const workspace = await createWorkspace(here);
      await expect(here.api.sandboxes.update({ id: workspace.id, network: 'allowlist' })).rejects.toThrow(
        'host names',
      );

      const never = [{ op: 'replace', path: '/template/spec/containers/0/imagePullPolicy', value: 'Never' }];
      await cluster().kubectl(
        'patch',
        'podtemplate',
        'aether-sandbox',
        '--type=json',
        '-p',
        JSON.stringify(never),
      );
      await here.api.sandboxes.update({ id: workspace.id, image: 'absent:1' });
      const run = await ended(here, await launchScript(here, workspace.id, 'true'));
      expect(run.problem.message).toMatch(/did not start.*absent:1/);
      expect(await podsOf(run)).toEqual([]);

      await cluster().kubectl('delete', 'networkpolicy', 'aether-sandbox');
      await expect(launchScript(here, workspace.id, 'true')).rejects.toThrow('has no network policy');
      const { stdout } = await aether(['doctor'], { env: { ...pair.env, ...settings() } });
      expect(stdout).toMatch(/ok +PostgreSQL.*\nok +Redis/);
      expect(stdout).toMatch(/failed +runtime +The namespace aether has no network policy/);
    });
  },
  ['postgres', 'redis', 'git'],
);
