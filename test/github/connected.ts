// Members with GitHub accounts, and workspaces imported with them.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { pollUntil } from '../../src/cli/polling.ts';
import { newId } from '../../src/common/ids.ts';
import { saveAccount } from '../../src/server/github/accounts.ts';
import { fingerprintOf } from '../../src/server/github/signing-key.ts';
import { Site } from '../../src/server/github/site.ts';
import { removeScratchDirs, scratchDir } from '../repositories/clones.ts';
import { type GitHubStandIn, startGitHub } from '../support/github/stand-in.ts';
import type { Account, Repository } from '../support/github/state.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, type ServerOptions, startTestServer } from '../support/servers.ts';

export interface World {
  server: InProcessServer;
  github: GitHubStandIn;
  admin: Person;
}

export function withGitHub(options: ServerOptions = {}) {
  const world = {} as World;
  beforeAll(async () => {
    world.github = await startGitHub();
    world.server = await startTestServer({ ...options, env: { ...options.env, ...world.github.env } });
    world.admin = await firstAdmin(world.server);
  });
  afterAll(async () => {
    await world.server.stop();
    await world.github.stop();
    removeScratchDirs();
  });
  return world;
}

export function loginEnded({ api }: Person) {
  return pollUntil(
    () => api.github.status({}),
    ({ device }) => !device,
  );
}

/** The whole device login, with the real gh. */
export async function logIn({ github, server }: World, person: Person, account: Account) {
  github.equip(server, person);
  github.approve((await person.api.github.connect({})).device.code, account);
  return loginEnded(person);
}

/** What a login leaves on the server, without the seconds that it takes. The member's home is not set up. */
export async function giveAccount({ github, server: { platform } }: World, person: Person) {
  const account = github.addAccount(`login-${newId().slice(-8).toLowerCase()}`, [person.email]);
  const file = join(scratchDir(), 'key');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-C', 'Tests', '-f', file]);
  const key = readFileSync(`${file}.pub`, 'utf8').split(' ', 2).join(' ');
  account.keys.push({ id: 1, key, title: 'Tests' });
  const saved = {
    login: account.login,
    token: github.state.issueToken(account, ['repo']),
    privateKey: readFileSync(file, 'utf8'),
    fingerprint: fingerprintOf(key),
    emails: [person.email],
  };
  await platform.store.transact((tx) =>
    saveAccount(
      { platform, site: new Site(platform.config) },
      tx,
      { userId: person.id, orgId: person.org.id },
      saved,
    ),
  );
  return account;
}

export function fetched({ api }: Person, id: string) {
  return pollUntil(
    () => api.mirrors.get({ id }),
    ({ revision, failure }) => Boolean(revision ?? failure),
  );
}

/** A new private repository of the account's, and its workspace. */
export async function imported({ github }: World, person: Person, account: Account) {
  const made = await github.addRepository(`${account.login}/shop-${newId().slice(-8)}`);
  const { id } = await person.api.github.import({ repository: made.repository.fullName });
  await person.api.mirrors.accept({ id, commit: (await fetched(person, id)).revision.commit });
  return { id, ...made };
}

/** What real git makes of each commit, trusting only the keys that the account has registered: `G` is a good signature. */
export function signaturesOf(repository: Repository, range: string, account: Account, format = '%G? %ce') {
  const signers = join(scratchDir(), 'signers');
  writeFileSync(signers, account.keys.map(({ key }) => `${account.login} ${key}\n`).join(''));
  return repository
    .git('-c', `gpg.ssh.allowedSignersFile=${signers}`, 'log', `--format=${format}`, range)
    .split('\n');
}
