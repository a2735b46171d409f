// Aether installs the real packages, and lends them with a login. An installing sandbox reaches only the registry
// that npm is set to use here, and a run only the scripted model.
import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { HOME_FILES } from '../../../src/common/agents/home-files.ts';
import { isLive } from '../../../src/common/runs/states.ts';
import { DEFAULT_SETTINGS, Runtimes } from '../../../src/server/sandboxes/index.ts';
import { createWorkspace, logsOf } from '../../runs/launching.ts';
import { addMember, firstAdmin, type Person, share } from '../../support/people.ts';
import { type InProcessServer, startTestServer } from '../../support/servers.ts';
import { inHome, readinessOf } from '../homes.ts';
import { builtIn } from '../scripted.ts';
import { MODEL_HOST, SUMMARY, startScriptedModel } from './scripted-model.ts';

const KEY = 'the-lent-key';
const LOGINS = {
  claude: { claudeAiOauth: { accessToken: KEY, expiresAt: 4e12, scopes: ['user:inference'] } },
  codex: { OPENAI_API_KEY: KEY },
  opencode: { anthropic: { type: 'api', key: KEY } },
  pi: { anthropic: { type: 'api_key', key: KEY } },
};

let model: Awaited<ReturnType<typeof startScriptedModel>>;
let server: InProcessServer;
let lender: Person;
let borrower: Person;
let workspaceId: string;

const npmSetting = (name: string) =>
  execFileSync('npm', ['config', 'get', name], { encoding: 'utf8' }).trim();

function write(person: Person, files: Record<string, string>) {
  const lines = Object.entries(files).map(
    ([path, text]) => `mkdir -p $(dirname ${path}); echo '${text}' > ${path}`,
  );
  return inHome(person, workspaceId, lines.join('\n'));
}

beforeAll(async () => {
  const registry = npmSetting('registry');
  const { hostname } = new URL(registry);
  const { start } = Runtimes.prototype;
  vi.spyOn(Runtimes.prototype, 'start').mockImplementation(function (spec) {
    const allowlist = [spec.objectsDir ? MODEL_HOST : hostname];
    return start.call(this, { ...spec, settings: { ...DEFAULT_SETTINGS, network: 'allowlist', allowlist } });
  });
  model = await startScriptedModel();
  server = await startTestServer({ env: { AETHER_ALLOWED_HOSTS: `${MODEL_HOST},${hostname}` } });
  lender = await firstAdmin(server);
  borrower = await addMember(lender);
  workspaceId = (await createWorkspace(lender)).id;
  await share(lender, workspaceId, borrower, ['view', 'launch']);
  const cafile = npmSetting('cafile');
  await write(lender, {
    '.npmrc': `registry=${registry}\naudit=false\n${cafile === 'null' ? '' : `cafile=${cafile}`}`,
  });
  const { url } = model;
  await write(borrower, {
    '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_BASE_URL: url } }),
    '.codex/config.toml': `model = "scripted"\nmodel_provider = "scripted"\n[model_providers.scripted]
name = "Scripted"\nbase_url = "${url}/v1"\nrequires_openai_auth = true`,
    '.config/opencode/opencode.json': JSON.stringify({
      model: 'anthropic/claude-sonnet-4-5',
      provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
    }),
    '.pi/agent/models.json': JSON.stringify({ providers: { anthropic: { baseUrl: url } } }),
  });
});

afterAll(async () => {
  await server.stop();
  model.stop();
});

async function settled({ id }: { id: string }) {
  const run = await vi.waitUntil(
    async () => {
      const now = await borrower.api.runs.get({ id });
      return (!isLive(now.state) || now.state === 'needs-attention') && now;
    },
    { timeout: 150_000, interval: 200 },
  );
  expect(run, await logsOf(borrower, run)).toMatchObject({ state: 'completed', summary: SUMMARY });
  return run;
}

test.each(Object.keys(LOGINS) as (keyof typeof LOGINS)[])(
  '%s is installed, and runs and resumes on a lent login',
  { timeout: 600_000 },
  async (profile) => {
    // Codex's adapter does not start on Node 20.
    const enhanced = profile !== 'codex' || !process.version.startsWith('v20.');
    await lender.api.agents.install({ profile, enhanced });
    const { problem, output } = await vi.waitUntil(
      async () => {
        const installation = await lender.api.agents.installation({ profile });
        return installation.state !== 'running' && installation;
      },
      { timeout: 500_000, interval: 500 },
    );
    expect(problem, output).toBeNull();
    expect(await readinessOf(lender, profile)).toMatchObject({
      installed: true,
      version: expect.stringMatching(/^\d/),
      loginFound: false,
    });

    await write(lender, { [HOME_FILES[profile].login]: JSON.stringify(LOGINS[profile]) });
    await lender.api.logins.lend({ profile, memberId: borrower.id });
    const agentId = (await builtIn(borrower, profile)).id;
    const launch = {
      workspaceId,
      agentId,
      mode: 'headless',
      task: 'Add a note',
      lenderId: lender.id,
    } as const;
    const run = await settled(await borrower.api.runs.create(launch));
    expect(model.lastKey).toContain(KEY);

    await borrower.api.runs.message({ id: run.id, text: 'Once more' });
    await settled(run);
    expect(model.requests.at(-1)).toContain(SUMMARY);
    expect(await readinessOf(borrower, profile)).toMatchObject({ installed: false, loginFound: false });
  },
);
