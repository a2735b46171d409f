import { describe, expect, test } from 'vitest';
import { Site } from '../../src/server/github/site.ts';
import { launchScript } from '../runs/launching.ts';
import { aether } from '../support/cli.ts';
import { addMember, share } from '../support/people.ts';
import { describeWith } from '../support/suites.ts';
import { fetched, giveAccount, imported, withGitHub } from './connected.ts';

describe('the site', () => {
  const site = new Site({ githubUrl: 'https://github.com' });

  test.each([
    ['https://github.com', 'https://api.github.com'],
    ['https://team.ghe.com', 'https://api.team.ghe.com'],
    ['https://git.example.com', 'https://git.example.com/api/v3'],
  ])('%s has its API at %s', (githubUrl, apiUrl) => expect(new Site({ githubUrl }).apiUrl).toBe(apiUrl));

  test.each([
    'team/shop.js',
    'https://github.com/team/shop.js.git',
    'https://github.com/team/shop.js/tree/main?tab=readme',
    'github.com/team/shop.js/',
    'git@github.com:team/shop.js.git',
  ])('%s names a repository', (text) => expect(site.repositoryNamed(text)).toBe('team/shop.js'));

  test('no other host, scheme or path is taken for one of its repositories', () => {
    const others = [
      'http://github.com/a/b',
      'https://github.com.example.com/a/b',
      'https://github.com/a/b/c',
      '/a/b',
    ];
    expect(others.map((address) => site.repositoryAt(address))).toEqual(others.map(() => undefined));
    expect(['team/..', 'team', 'a/b?c'].filter((text) => site.repositoryNamed(text))).toEqual([]);
  });
});

describeWith(['git', 'openssl', 'ssh', 'bubblewrap'], 'picking and importing a repository', () => {
  const world = withGitHub();

  async function connected() {
    const member = await addMember(world.admin);
    return { member, account: await giveAccount(world, member) };
  }

  test("the list is the member's own, searched and paged across GitHub's pages", async () => {
    const { github } = world;
    const { member, account } = await connected();
    for (let number = 0; number < 250; number++)
      github.listRepository(`team/app-${number}`, {
        readers: [account.login],
        description: number % 100 ? null : 'Billing',
      });
    github.listRepository('others/secret');
    github.listRepository('others/open', { private: false });
    const names = async (search: string) =>
      (await member.api.github.repositories({ search })).items.map(({ fullName }) => fullName);

    const all = [];
    for (let cursor: string | undefined = '0'; cursor; ) {
      const page = await member.api.github.repositories({ limit: 70, cursor });
      all.push(...page.items);
      cursor = page.nextCursor;
    }
    expect(all.map(({ fullName }) => fullName)).toEqual(
      Array.from({ length: 250 }, (_, number) => `team/app-${number}`),
    );
    expect(all[0]).toMatchObject({ private: true, canPush: false });
    expect(await names('BILLING app')).toEqual(['team/app-0', 'team/app-100', 'team/app-200']);
    expect(5000 - account.rate.remaining, 'requests').toBe(3);
    expect(await names('https://github.test/others/open')).toEqual(['others/open']);
    github.listRepository('eam/app-249', { private: false });
    expect(await names('eam/app-249')).toEqual(['eam/app-249', 'team/app-249']);
    expect(await names('others/secret')).toEqual([]);
    await expect(world.admin.api.github.repositories({})).rejects.toMatchObject({
      remedy: expect.stringContaining('aether github connect'),
    });
  });

  test('once the rate limit is used up, GitHub is left alone until it is renewed', async () => {
    const { member, account } = await connected();
    account.rate = { remaining: 0, reset: Math.floor(world.server.platform.now() / 1000) + 600 };
    const limited = { code: 'rate_limited', remedy: expect.stringMatching(/^Try again after \d\d:\d\d UTC/) };
    for (const _ of [1, 2]) await expect(member.api.github.repositories({})).rejects.toMatchObject(limited);
    expect(world.github.state.requests.filter(({ login }) => login === account.login)).toHaveLength(1);
    account.rate.remaining = 10;
    await world.server.advance(601_000);
    expect((await member.api.github.repositories({})).items).toEqual([]);
  });

  test('nothing of an import can be used before the revision that was reviewed is accepted', async () => {
    const { member, account } = await connected();
    const { repository, clone } = await world.github.addRepository(`${account.login}/shop`, {
      'src/a.txt': 'a',
      'b.txt': 'b',
    });
    await clone.git('push', 'origin', 'main:side');
    const { stdout, stderr } = await aether(['github', 'import', repository.fullName], { as: member });
    const id = stdout.trim();
    const first = repository.tip('main');
    expect(stderr).toContain(`At its top: src/  b.txt\nTo use it: aether mirrors accept ${id} ${first}`);
    expect((await member.api.workspaces.branches({ id })).items).toEqual([]);
    await expect(launchScript(member, id, 'true')).rejects.toMatchObject({ code: 'conflict' });

    const second = await clone.commit({ 'b.txt': 'later' });
    await clone.git('push', 'origin', 'main');
    expect(await member.api.mirrors.fetch({ id })).toMatchObject({
      state: 'unreviewed',
      revision: { commit: second, commitCount: 2 },
    });
    await expect(member.api.mirrors.accept({ id, commit: first })).rejects.toMatchObject({
      code: 'conflict',
    });
    expect(await member.api.mirrors.accept({ id, commit: second })).toMatchObject({
      state: 'current',
      revision: null,
    });
    const { items } = await member.api.workspaces.branches({ id });
    expect(items.map(({ name, commit }) => [name, commit.id])).toEqual([
      ['main', second],
      ['side', first],
    ]);
    expect((await member.api.inbox.list({})).items).toEqual([]);
  });

  test('a repository that is unknown or empty says so', async () => {
    const { member, account } = await connected();
    await expect(member.api.github.import({ repository: 'others/secret' })).rejects.toMatchObject({
      code: 'not_found',
    });
    const { repository } = await world.github.addRepository(`${account.login}/empty`);
    repository.git('update-ref', '-d', 'refs/heads/main');
    const { id } = await member.api.github.import({ repository: repository.fullName });
    expect((await fetched(member, id)).failure.message).toBe('The remote has no commits on "main".');
  });

  test("a mirror borrows its importer's account for that one address, while they are a member", async () => {
    const { admin, github } = world;
    const { member, account } = await connected();
    const { id, repository } = await imported(world, member, account);
    const { repository: secret } = await github.addRepository(`${account.login}/secret`);
    const { member: manager, account: managers } = await connected();
    await share(member, id, manager, ['view', 'manage']);
    const follow = (who, { fullName }) => who.api.mirrors.set({ id, url: `${github.url}/${fullName}.git` });

    expect((await manager.api.mirrors.fetch({ id })).state).toBe('current');
    expect((await follow(manager, secret)).failure.remedy).toContain(
      'GitHub account of whoever gave its address',
    );
    repository.readers.push(managers.login);
    expect((await follow(manager, repository)).state).toBe('current');
    await admin.api.members.remove({ id: manager.id });
    await expect(member.api.mirrors.fetch({ id })).rejects.toMatchObject({
      message: expect.stringContaining('needs credentials'),
    });
  });
});
