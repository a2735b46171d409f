// Real agent programs as MCP clients. Their environment is cleared, and their proxy leads only to a scripted model.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { dirname, join } from 'node:path';
import { spawn } from '@lydell/node-pty';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { SCOPES } from '../../../src/common/mcp/scopes.ts';
import { recipesFor } from '../../../src/web/mcp/recipes.ts';
import { OAUTH_ON } from '../../mcp/clients.ts';
import { listen } from '../../support/listening.ts';
import { type ScriptedModel, startModel } from '../../support/model.ts';
import { firstAdmin, type Person } from '../../support/people.ts';
import { DIST_DIR, type InProcessServer, startTestServer } from '../../support/servers.ts';
import { AGENTS_FOLDER } from './install.ts';

const PROGRAMS = join(AGENTS_FOLDER, 'node_modules/.bin');
const MODEL_URL = 'http://model.invalid';

let server: InProcessServer;
let owner: Person;
let model: ScriptedModel;
let proxy: Awaited<ReturnType<typeof listen>>;

beforeAll(async () => {
  [server, model] = await Promise.all([startTestServer({ env: OAUTH_ON }), startModel()]);
  owner = await firstAdmin(server);
  proxy = await listen(
    createServer((asked, response) => {
      if (asked.url?.split('?')[0] !== `${MODEL_URL}/v1/messages`) return void response.writeHead(403).end();
      const onward = request(`${model.baseUrl}/messages`, { method: 'POST' }, (answer) =>
        answer.pipe(response.writeHead(Number(answer.statusCode), answer.headers)),
      );
      asked.pipe(onward);
    }),
  );
});
afterAll(() => Promise.all([server.stop(), model.stop(), proxy.stop()]));

/** A way to start a program again and again in one new home, each time in a terminal. */
function inNewHome(program: string, files: Record<string, string> = {}) {
  const HOME = mkdtempSync(join(dirname(AGENTS_FOLDER), 'home-'));
  onTestFinished(() => rmSync(HOME, { recursive: true, force: true, maxRetries: 5 }));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(HOME, path)), { recursive: true });
    writeFileSync(join(HOME, path), text);
  }
  const proxyUrl = `http://127.0.0.1:${proxy.port}`;
  const env = {
    HOME,
    PATH: `${PROGRAMS}:${process.env.PATH}`,
    HTTP_PROXY: proxyUrl,
    HTTPS_PROXY: proxyUrl,
    NO_PROXY: '127.0.0.1',
    ANTHROPIC_BASE_URL: MODEL_URL,
    ANTHROPIC_AUTH_TOKEN: 'scripted-key',
    ENABLE_TOOL_SEARCH: 'false',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
  return (...args: string[]) => {
    const terminal = spawn(join(PROGRAMS, program), args, { cwd: HOME, env, cols: 2000 });
    let output = '';
    let exitCode: number | undefined;
    terminal.onData((chunk) => (output += chunk));
    terminal.onExit((exit) => (exitCode = exit.exitCode));
    onTestFinished(() => void (exitCode ?? terminal.kill()));
    return {
      type: (line: string) => terminal.write(`${line}\r`),
      output: () => output,
      async succeeds() {
        await vi.waitUntil(() => exitCode !== undefined, 60_000).catch(String);
        expect(exitCode, output).toBe(0);
      },
    };
  };
}

type Start = ReturnType<typeof inNewHome>;

/** Allows the request that the program prints, and pastes the answer's address back. */
async function signIn(start: Start) {
  const login = start('mcp', 'login', 'aether', '--no-browser');
  const query = await vi.waitFor(() => {
    const printed = /\/oauth\/authorize\?([!-~]+)/.exec(login.output());
    expect(printed, login.output()).not.toBeNull();
    return printed[1];
  }, 60_000);
  const { redirectTo } = await owner.api.apps.answer({ request: query, scopes: [...SCOPES] });
  login.type(redirectTo);
  await login.succeeds();
}

async function expectClaudeEdits(claude: Start) {
  const { id } = await owner.api.notebooks.create({ name: 'Sales' });
  const call = ['mcp__aether__create_cell', { notebook_id: id, source: 'select 6 * 7' }];
  model.always(({ tools, results }) =>
    tools.includes(call[0]) && results.length === 0 ? { calls: [call] } : { text: 'Done.' },
  );
  model.script();
  await claude('-p', 'Add a cell', '--allowedTools', 'mcp__aether').succeeds();
  expect(model.requests.flatMap(({ results }) => results).join()).toContain('[42]');
  const [entry] = (await owner.api.audit.list({ operation: 'cells.add', targetId: id })).items;
  expect(entry.via?.name).toMatch(/^Claude Code.*\(MCP\)$/);
}

test('Claude Code edits a notebook with a personal token', async () => {
  const claude = inNewHome('claude');
  const header = ['--header', `Authorization: Bearer ${owner.token}`];
  await claude('mcp', 'add', '--transport', 'http', 'aether', `${server.url}/mcp`, ...header).succeeds();
  await expectClaudeEdits(claude);
});

test('Claude Code edits a notebook through `aether mcp`', async () => {
  const claude = inNewHome('claude');
  const login = ['-e', `AETHER_URL=${server.url}`, '-e', `AETHER_TOKEN=${owner.token}`];
  const command = [process.execPath, join(DIST_DIR, 'aether.js'), 'mcp'];
  await claude('mcp', 'add', 'aether', ...login, '--', ...command).succeeds();
  await expectClaudeEdits(claude);
});

test('Claude Code signs in by OAuth, and edits a notebook once its first token has expired', async () => {
  const claude = inNewHome('claude');
  await claude('mcp', 'add', '--transport', 'http', 'aether', `${server.url}/mcp`).succeeds();
  await signIn(claude);
  await server.advance(2 * 60 * 60 * 1000);
  await expectClaudeEdits(claude);
});

test('Codex signs in by OAuth, set up as Settings says', async () => {
  const { text } = recipesFor(`${server.url}/mcp`, true).find(({ label }) => label === 'Codex');
  await signIn(inNewHome('codex', { '.codex/config.toml': `mcp_oauth_credentials_store = "file"\n${text}` }));
  expect((await owner.api.apps.list({})).items[0]).toMatchObject({ name: 'Codex', scopes: SCOPES });
});

test('Codex takes the token of that set-up without OAuth', async () => {
  const { text } = recipesFor(`${server.url}/mcp`, false).find(({ label }) => label === 'Codex');
  const listing = inNewHome('codex', { '.codex/config.toml': text })('mcp', 'list');
  await listing.succeeds();
  expect(listing.output()).toMatch(/aether .*Bearer token/);
});
