import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { readinessOf } from '../agents/homes.ts';
import { builtIn } from '../agents/scripted.ts';
import { giveAccount, withGitHub } from '../github/connected.ts';
import { createWorkspace, ended, logsOf } from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { createClient } from '../ssh/clients.ts';
import { aether } from '../support/cli.ts';
import { addMember, addOutsider, joinBy, type Person } from '../support/people.ts';
import { describeWith } from '../support/suites.ts';
import { inEnvironment, inRun } from './members.ts';

describeWith(['bubblewrap', 'ssh'], 'an account in two orgs', () => {
  const world = withGitHub();
  let otherAdmin: Person;
  beforeAll(async () => {
    otherAdmin = await addOutsider(world.admin);
  });

  async function joinOther({ name, email }: Person) {
    return joinBy((await otherAdmin.api.invites.create({ role: 'member' })).link, { name, email });
  }

  async function inBoth() {
    const here = await addMember(world.admin);
    return { here, there: await joinOther(here) };
  }

  test('shares no file, cache or system between them', async () => {
    const { here, there } = await inBoth();
    const look = 'cat ~/mark /aether-cache/mark /usr/local/mark 2>/dev/null || true';
    await inRun(here, 'echo home > ~/mark; echo run-cache > /aether-cache/mark');
    await inEnvironment(here, 'echo terminal-cache > /aether-cache/mark');
    const canSave = !(await here.api.env.get({})).readOnly;
    if (canSave) {
      await inEnvironment(here, 'echo system > /usr/local/mark');
      await here.api.env.save({});
    }
    expect(await there.api.env.get({})).toMatchObject({ state: 'stopped', savedAt: null });

    const run = await inRun(there, `${look}; echo other | tee ~/mark /aether-cache/mark`);
    expect(run).toMatchObject({ state: 'completed', logs: 'other\n' });
    expect(await inEnvironment(there, `${look}; touch ~/only-there`)).toBe('other\n');
    const listed = async ({ api }: Person) => (await api.files.list({})).items.map(({ path }) => path);
    expect(await listed(there)).toContain('only-there');
    expect(await listed(here)).not.toContain('only-there');

    await there.api.env.reset({});
    expect((await here.api.env.get({})).state).toBe('running');
    expect((await inRun(here, look)).logs).toBe(`home\nrun-cache\n${canSave ? 'system\n' : ''}`);

    const homesSeenBy = async ({ api }: Person) =>
      (await api.disk.get({})).members.filter(({ id }) => id === here.id).map(({ orgId }) => orgId);
    expect(await homesSeenBy(otherAdmin)).toEqual([there.org.id]);
    expect((await homesSeenBy(world.admin)).sort()).toEqual([here.org.id, there.org.id].sort());
    expect(await otherAdmin.api.disk.reclaim({})).toEqual({ pools: 2 });
    expect((await inRun(here, look)).logs).toContain('run-cache');
  });

  test('lends in each only the login that it has there', async () => {
    const { here, there } = await inBoth();
    const signIn = (account: string) => `mkdir -p .codex .local/bin
      echo '{"tokens":{"refresh_token":"a-token","account_id":"${account}"}}' > .codex/auth.json
      printf '#!/bin/sh\\nexec bash "$AETHER_TASK_FILE"\\n' > .local/bin/codex; chmod +x .local/bin/codex`;
    await inEnvironment(here, signIn('here'));
    await inEnvironment(otherAdmin, signIn('own'));
    await there.api.logins.lend({ profile: 'codex', memberId: otherAdmin.id });
    expect(await readinessOf(there, 'codex')).toMatchObject({ loginFound: false });
    expect((await readinessOf(otherAdmin, 'codex')).lenders).toEqual([]);

    await inEnvironment(there, signIn('there'));
    const workspaceId = (await createWorkspace(otherAdmin)).id;
    // So that the launch looks for no update.
    await otherAdmin.api.sandboxes.update({ id: workspaceId, network: 'off' });
    const run = await otherAdmin.api.runs.create({
      workspaceId,
      agentId: (await builtIn(otherAdmin, 'codex')).id,
      task: 'cat $CODEX_HOME/auth.json',
      mode: 'interactive',
      lenderId: there.id,
    });
    expect(await logsOf(otherAdmin, await ended(otherAdmin, run))).toContain('"account_id":"there"');
  });

  test('connects GitHub, and chooses how it commits, in each', async () => {
    const { here, there } = await inBoth();
    await there.api.github.setIdentity({ email: 'there@example.com' });
    expect((await here.api.github.identity({})).email).toBe(here.email);
    expect((await inRun(there, 'git config user.email')).logs).toBe('there@example.com\n');

    const { login } = await giveAccount(world, here);
    expect((await there.api.github.status({})).account).toBeNull();
    await expect(there.api.github.repositories({})).rejects.toThrow('not connected');
    await there.api.github.disconnect({});
    expect((await here.api.github.status({})).account.login).toBe(login);
  });

  test('reaches by SSH the environment of the org that it names, if the key is there', async () => {
    const { here, there } = await inBoth();
    await inEnvironment(here, 'echo here > mark');
    await inEnvironment(there, 'echo there > mark');
    const client = await createClient(here);
    onTestFinished(client.remove);
    await client.register();
    const { environmentUser } = await there.api.ssh.get({});
    const markOf = (user: string) => client.run('ssh', [`${user}@aether`, 'cat mark']);
    expect((await markOf(environmentUser)).stderr).toContain('Permission denied');

    const options = ['--print', '--key', client.key.file];
    const entry = await aether(['ssh-config', ...options], { as: there, env: { HOME: client.dir } });
    expect(entry.stdout).toContain(`User ${environmentUser}\n`);
    expect((await markOf(environmentUser)).stdout).toBe('there\n');
    expect((await markOf('env')).stdout).toBe('here\n');
  });

  test('loses one environment when it is removed from that org, and finds its home on its return', async () => {
    const { here, there } = await inBoth();
    await here.api.env.openShell({});
    await inEnvironment(there, 'echo kept > mark');
    await otherAdmin.api.members.remove({ id: there.id });
    const ofHomes = world.server.platform.store.db
      .selectFrom('environments')
      .innerJoin('homes', 'homes.id', 'home_id')
      .select('state')
      .where((where) => where.and({ user_id: there.id, org_id: there.org.id }));
    await until(async () => (await ofHomes.executeTakeFirst()).state === 'stopped');
    expect(await here.api.env.get({})).toMatchObject({ state: 'running', shells: [1] });
    expect(await inEnvironment(await joinOther(here), 'cat mark')).toBe('kept\n');
  });
});
