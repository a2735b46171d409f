import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createWorkspace, ended, launchScript, repositoryOf } from '../runs/launching.ts';
import { addMember, addOutsider, firstAdmin, share } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { createClient } from './clients.ts';

async function setUp() {
  const server = await startTestServer();
  onTestFinished(server.stop);
  const owner = await firstAdmin(server);
  const { id } = await createWorkspace(owner);
  return { server, owner, id, url: `git@aether:${id}.git`, stored: repositoryOf(server, id) };
}

async function gitOf(person) {
  const client = await createClient(person);
  onTestFinished(client.remove);
  await client.register();
  return { client, git: (...args: string[]) => client.run('git', args) };
}

describeWith(['ssh', 'bubblewrap'], 'git over SSH', () => {
  test('clones, pushes and fetches in each version, under the rules of HTTP', async () => {
    const { owner, id, url, stored } = await setUp();
    const { client, git } = await gitOf(owner);
    stored('update-ref', 'refs/aether/held', 'main');
    expect(await git('clone', '-q', url, 'a')).toMatchObject({ code: 0, stderr: '' });
    expect(
      (await git('-c', 'protocol.version=0', 'clone', '--depth=1', `ssh://git@aether/${id}`, 'b')).code,
    ).toBe(0);
    writeFileSync(join(client.dir, 'a/large'), randomBytes(6e6));
    await git('-C', 'a', 'add', '.');
    await git('-C', 'a', 'commit', '-m', 'Add');

    const push = await git('-C', 'a', 'push', 'origin', 'main', 'main:other', 'main:aether/mine');
    expect(push).toMatchObject({ code: 1, stderr: expect.stringContaining('belong to runs') });
    expect(stored('log', '-1', '--format=%s%D', 'main')).toBe('AddHEAD -> main, other');
    expect((await git('-C', 'b', '-c', 'protocol.version=0', 'pull')).stdout).toContain('large');
    expect((await git('-C', 'a', 'push', 'origin', ':other')).code).toBe(0);
    expect(await git('-C', 'a', 'push')).toMatchObject({ code: 0, stderr: 'Everything up-to-date\n' });
    for (const version of [0, 2]) {
      const { stdout } = await git('-c', `protocol.version=${version}`, 'ls-remote', url);
      expect(stdout.match(/\S+$/gm)).toEqual(['HEAD', 'refs/heads/main']);
    }
    const { items } = await owner.api.audit.list({ operation: 'git.push' });
    expect(items.map(({ outcome }) => outcome).sort()).toEqual(['done', 'done', 'done', 'refused']);
  });

  test('needs view to fetch and push to push, and serves nothing else', async () => {
    const { owner, id, url } = await setUp();
    const member = await addMember(owner);
    const { client, git } = await gitOf(member);
    await share(owner, id, member, ['view']);
    expect((await git('clone', url, 'a')).code).toBe(0);
    const run = await ended(owner, await launchScript(owner, id, 'echo two >readme.txt'));
    expect((await git('ls-remote', url)).stdout).toContain(run.branch);
    await share(owner, run.id, member, []);
    expect((await git('ls-remote', url)).stdout).not.toContain(run.branch);
    expect((await git('-C', 'a', 'push', 'origin', 'main:new')).stderr).toContain(
      'needs the push permission',
    );
    expect((await (await gitOf(await addOutsider(owner))).git('ls-remote', url)).stderr).toMatch(
      /^aether: .*workspace/,
    );
    expect((await client.run('ssh', ['-T', 'git@aether'])).stderr).toContain('Your key works, Second Member');
    expect((await client.run('ssh', ['git@aether', 'ls'])).stderr).toContain('serves only git');
  });
});
