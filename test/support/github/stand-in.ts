// A GitHub Enterprise host on loopback. The server reaches it over HTTP, and sandboxes as https://github.test.
// To teach it more, add to the routes and to `State`.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import { Hono } from 'hono';
import { findProgram } from '../../../scripts/system-programs.js';
import { HOST_ID } from '../../../src/server/sandboxes/folders.ts';
import { Clone } from '../../repositories/clones.ts';
import { certificateFor, listen } from '../listening.ts';
import { scratchDir } from '../processes.ts';
import { gitRoutes } from './git.ts';
import { graphqlHandler } from './graphql.ts';
import { oauthRoutes } from './oauth.ts';
import { restRoutes } from './rest.ts';
import { type Account, HOST, Repository, State } from './state.ts';

export async function startGitHub() {
  const state = new State();
  const root = scratchDir('github');
  const certificate = certificateFor(HOST);
  const listener = getRequestListener(appOf(state).fetch, { overrideGlobalObjects: false });
  const plain = await listen(createServer(listener));
  const secure = await listen(createSecureServer(certificate, listener));
  const url = `http://127.0.0.1:${plain.port}`;

  function listRepository(fullName: string, fields: Partial<Repository> = {}) {
    const repository = Object.assign(new Repository(fullName, root), fields);
    state.repositories.set(fullName, repository);
    return repository;
  }

  return {
    state,
    url,
    /** A server's settings. */
    env: {
      AETHER_GITHUB_URL: `https://${HOST}`,
      AETHER_GITHUB_API_URL: `${url}/api/v3`,
      AETHER_ALLOWED_HOSTS: '127.0.0.1',
    },
    addAccount(login: string, verifiedEmails: string[] = []): Account {
      const emails = verifiedEmails.map((email, index) => ({ email, verified: true, primary: index === 0 }));
      const rate = { remaining: 5000, reset: Math.floor(Date.now() / 1000) + 3600 };
      const account = { id: 100 + state.accounts.length, login, emails, keys: [], rate };
      state.accounts.push(account);
      return account;
    },
    /** One that the API knows, but that has nothing to clone. */
    listRepository,
    /** Gives it with a clone, whose `origin` it is. */
    async addRepository(fullName: string, files: Record<string, string> = { 'readme.txt': 'one\n' }) {
      const repository = listRepository(fullName);
      const clone = await Clone.withFiles(files);
      await clone.git('clone', '--quiet', '--bare', '.', repository.dir);
      await clone.git('remote', 'add', 'origin', repository.dir);
      return { repository, clone };
    },
    /** What a person does at /login/device. */
    approve(code: string, account: Account) {
      const device = state.devices.get(code);
      device.token = state.issueToken(account, device.scopes);
    },
    decline(code: string, error: 'access_denied' | 'expired_token' = 'access_denied') {
      state.devices.get(code).error = error;
    },
    /** Gives a member the real `gh`, and `via-github COMMAND`, both of which can reach the stand-in and nothing else. */
    equip(server: { dataDir: string }, member: { id: string }) {
      return equipHome(join(server.dataDir, 'homes', member.id), secure.port, certificate.cert);
    },
    async stop() {
      await Promise.all([plain.stop(), secure.stop()]);
      rmSync(root, { recursive: true, force: true });
    },
  };
}

export type GitHubStandIn = Awaited<ReturnType<typeof startGitHub>>;

function appOf(state: State) {
  return new Hono()
    .use(async (c, next) => {
      await next();
      const login = state.grantOf(c.req.header('authorization'))?.account.login;
      state.requests.push({ method: c.req.method, path: c.req.path, login, status: c.res.status });
    })
    .route('/login', oauthRoutes(state))
    .post('/api/graphql', graphqlHandler(state))
    .route('/api/v3', restRoutes(state))
    .route('/', gitRoutes(state));
}

function equipHome(home: string, port: number, certificate: string) {
  const bin = join(home, '.local/bin');
  mkdirSync(bin, { recursive: true });
  const script = (name: string, line: string) =>
    writeFileSync(join(bin, name), `#!/bin/sh\n${line}\n`, { mode: 0o755 });
  copyFileSync(join(import.meta.dirname, 'via-github.cjs'), join(bin, 'via-github.cjs'));
  writeFileSync(join(bin, 'github.crt'), certificate);
  script('via-github', `exec node ~/.local/bin/via-github.cjs ${port} "$@"`);
  const gh = findProgram('gh');
  // A sandbox sees only the system's folders.
  const isVisible = gh.startsWith('/usr/');
  if (!isVisible) copyFileSync(gh, join(bin, 'real-gh'));
  script('gh', `exec via-github ${isVisible ? gh : 'real-gh'} "$@"`);
  if (process.getuid() === 0) execFileSync('chown', ['-R', `${HOST_ID}:${HOST_ID}`, home]);
  return home;
}
