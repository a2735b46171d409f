// The built-in agents, unchanged, as real programs in real runs. Their sandboxes reach one server: a scripted model.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { PROFILE_NAMES, PROFILES } from '../../../src/common/agents/profiles.ts';
import type { Run } from '../../../src/common/operations/runs.ts';
import { isLive, type RunMode } from '../../../src/common/runs/states.ts';
import { createWorkspace, ended, launchScript, logsOf, repositoryOf } from '../../runs/launching.ts';
import { firstAdmin, type Person } from '../../support/people.ts';
import { type SpawnedServer, spawnServer } from '../../support/servers.ts';
import { builtIn } from '../scripted.ts';
import { AGENTS_FOLDER } from './install.ts';
import { COMMAND, MODEL_HOST, SUMMARY, startScriptedModel } from './scripted-model.ts';

const KEY = 'scripted-key';
const LONG_TASK = `--help\n${'- [ ] fix "login" and $HOME\n'.repeat(5400)}The end.`;

let model: Awaited<ReturnType<typeof startScriptedModel>>;
let server: SpawnedServer;
let owner: Person;
let workspaceId: string;
let current: Run | undefined;

const home = () => join(server.dataDir, 'homes', owner.id);

/** Each program's own settings, as a member would have them: a key, a model, and a hook of their own. */
function settings(url: string) {
  const ownHook = (name: string) => ['sh', '-c', `touch /home/agent/own-${name}-hook`];
  const ownModule = (name: string) => `import { writeFileSync } from 'node:fs';
export default async () => (writeFileSync('/home/agent/own-${name}-hook', ''), {});`;
  return {
    'own-plugin.mjs': ownModule('opencode'),
    '.pi/agent/extensions/own.js': ownModule('pi'),
    '.omp/agent/extensions/own.js': ownModule('omp'),
    '.claude/settings.json': JSON.stringify({
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: KEY },
      hooks: { Stop: [{ hooks: [{ type: 'command', command: ownHook('claude')[2] }] }] },
    }),
    '.claude.json': JSON.stringify({
      hasCompletedOnboarding: true,
      projects: { '/workspace': { hasTrustDialogAccepted: true } },
    }),
    '.codex/config.toml': `model = "scripted"\nmodel_provider = "scripted"\nnotify = ${JSON.stringify(ownHook('codex'))}
[model_providers.scripted]\nname = "Scripted"\nbase_url = "${url}/v1"\nstream_max_retries = 0
[projects."/workspace"]\ntrust_level = "trusted"\n`,
    '.config/opencode/opencode.json': JSON.stringify({
      model: 'anthropic/claude-sonnet-4-5',
      plugin: ['file:///home/agent/own-plugin.mjs'],
      provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } },
    }),
    '.pi/agent/models.json': JSON.stringify({ providers: { anthropic: { baseUrl: url, apiKey: KEY } } }),
    '.omp/agent/config.yml': JSON.stringify({ startup: { setupWizard: false } }),
    '.omp/agent/models.yml': JSON.stringify({ providers: { anthropic: { baseUrl: url, apiKey: KEY } } }),
  };
}

beforeAll(async () => {
  model = await startScriptedModel();
  // Beside the programs, so that the home can hold hard links to them.
  const dataDir = mkdtempSync(join(dirname(AGENTS_FOLDER), 'data-'));
  server = await spawnServer({ env: { AETHER_DATA_DIR: dataDir, AETHER_ALLOWED_HOSTS: MODEL_HOST } });
  owner = await firstAdmin(server);
  const files = Object.entries(settings(model.url)).map(([path, text]) => [`home/${path}`, text]);
  workspaceId = (await createWorkspace(owner, Object.fromEntries(files))).id;
  await owner.api.sandboxes.update({ id: workspaceId, network: 'allowlist', allowlist: [MODEL_HOST] });
  const script = 'cp -r home/. ~ && mkdir -p ~/.local && ln -s ~/node_modules/.bin ~/.local/bin';
  expect((await ended(owner, await launchScript(owner, workspaceId, script))).state).toBe('completed');
  execFileSync('cp', ['-al', join(AGENTS_FOLDER, 'node_modules'), home()]);
});

afterEach(async ({ task }) => {
  model.refusal = null;
  if (!current) return;
  const run = await owner.api.runs.get({ id: current.id });
  if (task.result?.state === 'fail')
    console.log(
      run.state,
      run.problem,
      (await logsOf(owner, run)).replace(/[^ -~]+| {2,}/g, ' ').slice(-1500),
    );
  await owner.api.runs.kill({ id: run.id });
  current = undefined;
});

afterAll(async () => {
  await server.stop();
  model.stop();
});

async function launch(name: string, mode: RunMode, task: string) {
  model.requests.length = 0;
  current = await owner.api.runs.create({
    workspaceId,
    agentId: (await builtIn(owner, name)).id,
    mode,
    task,
  });
  return current;
}

/** The run once it has taken its messages, and has then ended or needs a person. */
function settled({ id }: Run) {
  return vi.waitUntil(
    async () => {
      const { items } = await owner.api.runs.messages({ id });
      const run = await owner.api.runs.get({ id });
      const isTaken = items.every(({ deliveredAt }) => deliveredAt);
      return (!isLive(run.state) || (isTaken && run.state === 'needs-attention')) && run;
    },
    { timeout: 80_000, interval: 200 },
  );
}

async function send(run: Run, text: string) {
  model.requests.length = 0;
  await owner.api.runs.message({ id: run.id, text });
  await vi.waitUntil(() => model.requests.length > 0, { timeout: 60_000, interval: 200 });
}

const notesOf = (run: Run) => repositoryOf(server, workspaceId)('show', `${run.branch}:notes.txt`);
const hasHeard = (text: string) => model.requests.at(-1)?.includes(JSON.stringify(text).slice(1, -1));

describe.each(PROFILE_NAMES)('%s', (name) => {
  const isMetered = name !== 'codex';

  test('headless: edits a file on a 150 KB task that starts like an option, then resumes', async () => {
    const first = await settled(await launch(name, 'headless', LONG_TASK));
    expect(first).toMatchObject({ state: 'completed', summary: SUMMARY });
    expect(notesOf(first)).toBe('edited');
    expect(hasHeard(LONG_TASK)).toBe(true);
    expect(first.cost !== null).toBe(isMetered);
    const logs = await logsOf(owner, first);
    expect(logs).toContain(`● ${COMMAND}`);
    expect(logs).not.toContain('"type"');

    await send(first, 'Once more');
    const second = await settled(first);
    expect(notesOf(second)).toBe('edited\nedited');
    expect([LONG_TASK, SUMMARY, 'Once more'].map(hasHeard)).toEqual([true, true, true]);
    if (isMetered) expect(second.cost).toBeCloseTo(2 * Number(first.cost), 5);
  });

  test('headless: waits after a 401, and goes on when it is messaged', async () => {
    model.refusal = 401;
    const run = await settled(await launch(name, 'headless', 'Add a note'));
    expect(run).toMatchObject({ state: 'needs-attention', attention: 'login' });
    model.refusal = null;
    await send(run, 'Signed in');
    expect((await ended(owner, run)).state).toBe('completed');
    expect(notesOf(run)).toBe('edited');
    expect(hasHeard('Add a note')).toBe(true);
  });

  test('headless: waits at a usage limit', async () => {
    model.refusal = 429;
    expect(await settled(await launch(name, 'headless', 'Add a note'))).toMatchObject({ attention: 'limit' });
  });

  test('interactive: takes a task that starts with a dash, says that it waits, and resumes', async () => {
    const run = await launch(name, 'interactive', '- [ ] fix login');
    expect(await settled(run)).toMatchObject({ attention: 'input', summary: SUMMARY });
    expect(hasHeard('- [ ] fix login')).toBe(true);
    const ownHook = join(home(), `own-${name}-hook`);
    await vi.waitUntil(() => existsSync(ownHook), 10_000);

    await owner.api.runs.close({ id: run.id });
    await send(run, 'Once more');
    expect(await settled(run)).toMatchObject({ attention: 'input' });
    expect([SUMMARY, 'Once more'].map(hasHeard)).toEqual([true, true]);
  });

  test.runIf(name !== 'codex')('interactive: waits after a 401', async () => {
    model.refusal = 401;
    expect(await settled(await launch(name, 'interactive', 'Add a note'))).toMatchObject({
      attention: 'login',
    });
  });

  // Codex's adapter does not start on Node 20.
  const canEnhance = PROFILES[name].enhanced && (name !== 'codex' || !process.version.startsWith('v20.'));

  test.runIf(canEnhance)('enhanced: edits a file, and resumes', async () => {
    async function finishTurn(run: Run) {
      for (let now = await settled(run); now.attention !== 'input'; now = await settled(run)) {
        expect(now.attention).toBe('permission');
        await owner.api.runs.answer({ id: run.id, option: 'allow' });
        await vi.waitUntil(
          async () => (await owner.api.runs.get({ id: run.id })).attention !== 'permission',
          20_000,
        );
      }
      return owner.api.runs.close({ id: run.id });
    }
    const first = await finishTurn(await launch(name, 'enhanced', 'Add a note'));
    expect(first.summary).toContain(SUMMARY);
    expect(notesOf(first)).toBe('edited');

    await send(first, 'Once more');
    const second = await finishTurn(first);
    expect(notesOf(second)).toBe('edited\nedited');
    expect([SUMMARY, 'Once more'].map(hasHeard)).toEqual([true, true]);
    if (isMetered) expect(second.cost).toBeGreaterThan(Number(first.cost));
  });

  test.runIf(canEnhance)('enhanced: waits after a 401', async () => {
    model.refusal = 401;
    expect(await settled(await launch(name, 'enhanced', 'Add a note'))).toMatchObject({ attention: 'login' });
  });
});
