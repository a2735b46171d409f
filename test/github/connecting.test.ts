import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ended, HOLD, launchScript, letGo, logsOf, printed } from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { aether } from '../support/cli.ts';
import { addMember, share } from '../support/people.ts';
import { describeWith } from '../support/suites.ts';
import { imported, logIn, loginEnded, signaturesOf, withGitHub } from './connected.ts';

describeWith(['git', 'gh', 'openssl', 'ssh', 'bubblewrap'], 'connecting GitHub, with the real gh', () => {
  const world = withGitHub();

  async function newcomer(login: string) {
    const member = await addMember(world.admin);
    const home = world.github.equip(world.server, member);
    const configured = (key: string) =>
      execFileSync('git', ['config', '--file', join(home, '.gitconfig'), '--get-all', key], {
        encoding: 'utf8',
      });
    return { member, home, configured, account: world.github.addAccount(login) };
  }

  test('the command logs in, through a restart of the server, and repeating it changes nothing', async () => {
    const { github, server } = world;
    const { member, home, configured, account } = await newcomer('first');
    // The key is found on the second page of the account's.
    for (let id = 1; id <= 100; id++)
      account.keys.push({ id, key: `ssh-ed25519 ${btoa(`key ${id}`)}`, title: '' });
    const { device } = await member.api.github.connect({});
    await server.restart();
    const connecting = aether(['github', 'connect'], { as: member });
    expect((await member.api.github.connect({})).device).toEqual(device);
    github.approve(device.code, account);

    const fingerprint = await connecting.then(
      () =>
        execFileSync('ssh-keygen', ['-lf', join(home, '.ssh/aether_signing.pub')], {
          encoding: 'utf8',
        }).split(' ')[1],
    );
    const stdout = `Logged in to github.test as first.\nSigning key ${fingerprint} is registered there.\n`;
    expect(await connecting).toMatchObject({ code: 0, stdout });
    expect(configured('user.email')).toBe(`${account.id}+first@users.noreply.github.test\n`);

    const before = readFileSync(join(home, '.gitconfig'), 'utf8');
    writeFileSync(join(home, '.ssh/aether_signing.pub'), 'spoiled');
    expect(await aether(['github', 'connect'], { as: member })).toMatchObject({ code: 0, stdout });
    expect(readFileSync(join(home, '.gitconfig'), 'utf8')).toBe(before);
    expect(readFileSync(join(home, '.ssh/aether_signing.pub'), 'utf8')).toContain(account.keys[100].key);
    expect([account.keys.length, github.state.devices.size]).toEqual([101, 1]);

    const changed = await aether(['member', 'git', '--name', '-A "Name"', '--email', 'work@example.com'], {
      as: member,
    });
    expect(changed.stdout).toBe('-A "Name" <work@example.com>\n');
    expect(changed.stderr).toContain('work@example.com is not a verified address of first');
    expect(configured('user.name')).toBe('-A "Name"\n');

    const [token] = github.state.tokens.keys();
    const secrets = [token, readFileSync(join(home, '.ssh/aether_signing'), 'utf8').split('\n')[3]];
    const { db } = server.platform.store;
    const tables = ['github_accounts', 'github_logins', 'audit_entries', 'jobs'] as const;
    const stored = await Promise.all(tables.map((table) => db.selectFrom(table).selectAll().execute()));
    for (const secret of secrets)
      expect(JSON.stringify([stored, await member.api.github.status({})])).not.toContain(secret);

    expect(await member.api.github.disconnect({})).toMatchObject({ account: null });
    expect(readFileSync(join(home, '.config/gh/hosts.yml'), 'utf8')).not.toContain(token);
  });

  test('a login that is declined, revoked or short of a scope leads to a new one', async () => {
    const { github } = world;
    const { member, home, account } = await newcomer('second');
    github.decline((await member.api.github.connect({})).device.code);
    expect((await loginEnded(member)).failure).toEqual({
      message: 'The login was declined on GitHub.',
      remedy: 'Connect again, for a new code.',
    });

    const { code } = (await member.api.github.connect({})).device;
    github.state.devices.get(code).scopes = ['repo', 'read:org'];
    github.approve(code, account);
    expect((await loginEnded(member)).failure.remedy).toContain('grant all');
    expect(existsSync(join(home, '.ssh/aether_signing'))).toBe(false);

    github.state.tokens.delete(github.state.devices.get(code).token);
    expect(await member.api.github.connect({})).toMatchObject({
      failure: null,
      device: { url: 'https://github.test/login/device' },
    });
    expect(await member.api.github.disconnect({})).toMatchObject({ failure: null, device: null });
  });

  test('each fault of the home or the key names its remedy', async () => {
    const { member, home, account } = await newcomer('third');
    await logIn(world, member, account);
    const refusal = () =>
      member.api.github.connect({}).catch(({ message, remedy }) => `${message} ${remedy}`);

    world.github.addAccount('former').keys.push(...account.keys.splice(0));
    expect(await refusal()).toMatch(
      /does not list your signing key, SHA256:.*already in use.*delete ~\/.ssh\/aether_signing/,
    );
    writeFileSync(join(home, '.ssh/aether_signing'), 'not a key');
    expect(await refusal()).toMatch(/not an ed25519 key.*Move or delete it/);
    writeFileSync(join(home, '.local/bin/gh'), '#!/bin/sh\nexit 127\n');
    expect(await refusal()).toMatch(/has no gh.*aether env reset/);
  });

  test('commits that the agent merged from GitHub are published as they are', async () => {
    const { member, account } = await newcomer('sixth');
    await logIn(world, member, account);
    const { id, repository, clone } = await imported(world, member, account);
    const script = `echo work > work.txt && git add . && git commit -qm Work && echo Waiting && ${HOLD} && via-github git pull --no-rebase --no-edit origin main`;
    const run = await launchScript(member, id, script);
    await printed(member, run, 'Waiting');
    const newer = await clone.commit({ 'newer.txt': 'newer\n' });
    await clone.git('push', 'origin', 'main');
    letGo(world.server, run);
    const { commit } = await ended(member, run);
    const { pullRequest } = await member.api.github.publish({ id: run.id });
    expect(repository.git('rev-parse', `${run.branch}^2`)).toBe(newer);
    expect(pullRequest.commit, 'what git has signed already').toBe(commit);
  });

  test("in a run, git and gh act as the launcher, and the agent's pull request is followed", async () => {
    const { member, account } = await newcomer('fourth');
    await logIn(world, member, account);
    const { id, repository } = await imported(world, member, account);
    const script = `echo $RANDOM > work.txt && git add . && git commit -qm Work && git commit -q --allow-empty -m More && via-github git push origin && gh pr create --title Work --body Done`;
    const run = await ended(member, await launchScript(member, id, script));
    expect(await logsOf(member, run)).toContain(`https://github.test/${repository.fullName}/pull/1`);
    expect(repository.pulls).toMatchObject([{ author: 'fourth', head: run.branch, base: 'main' }]);
    expect(signaturesOf(repository, `main..${run.branch}`, account)).toEqual(
      Array(2).fill(`G ${account.id}+fourth@users.noreply.github.test`),
    );

    await until(async () => (await member.api.github.pullRequest({ id: run.id })).pullRequest);
    repository.merge(1, 'merge');
    await member.api.github.refresh({ id: run.id });
    expect((await member.api.runs.get({ id: run.id })).state).toBe('merged');
    expect((await member.api.missions.why({ id, at: 'work.txt:1' })).run.id).toBe(run.id);

    const { member: other } = await newcomer('fifth');
    await share(member, id, other, ['view', 'launch']);
    const theirs = await ended(other, await launchScript(other, id, script));
    expect(theirs.state).toBe('failed');
    expect(await logsOf(other, theirs)).toContain('could not read Username');
  });
});
