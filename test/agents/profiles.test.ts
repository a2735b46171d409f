// The built-in agents, with a script standing in for each program.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { PROFILE_NAMES, PROFILES } from '../../src/common/agents/profiles.ts';
import type { RunMode } from '../../src/common/runs/states.ts';
import { createWorkspace, ended, logsOf, openTerminal } from '../runs/launching.ts';
import { until } from '../sandboxes/view.ts';
import { firstAdmin, type Person } from '../support/people.ts';
import { type InProcessServer, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { LAST_WORD, OUTPUTS } from './outputs.ts';
import { builtIn, needing } from './scripted.ts';

const LONG_TASK = `--help\n${'- [ ] fix "login"\n'.repeat(8400)}`;
const RECORD = `printf '%s\\0' "$@" > ~/arguments`;

describeWith(['bubblewrap'], 'a built-in agent', () => {
  let server: InProcessServer;
  let owner: Person;
  let workspaceId: string;
  const inHome = (path: string) => join(server.dataDir, 'homes', owner.id, path);
  const read = (path: string) => readFileSync(inHome(path), 'utf8');
  const lastArguments = () => read('arguments').split('\0').slice(0, -1);

  function write(path: string, text: string) {
    mkdirSync(dirname(inHome(path)), { recursive: true });
    writeFileSync(inHome(path), text, { mode: 0o755 });
  }

  function installPrinting(name: string, lines: object[], after = '') {
    write('output', lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    write(`.local/bin/${name}`, `#!/bin/sh\n${RECORD}; cat > ~/input; cat ~/output; ${after}`);
  }

  async function launch(name: string, mode: RunMode, task = 'Run the tests') {
    return owner.api.runs.create({ workspaceId, agentId: (await builtIn(owner, name)).id, mode, task });
  }

  beforeAll(async () => {
    server = await startTestServer();
    owner = await firstAdmin(server);
    workspaceId = (await createWorkspace(owner)).id;
    await ended(owner, await launch('claude', 'headless'));
  });
  afterAll(() => server.stop());

  test.each(PROFILE_NAMES)('%s gets all of a task, is read, waits for a login and resumes', async (name) => {
    installPrinting(name, OUTPUTS[name].turn);
    const run = await ended(owner, await launch(name, 'headless', LONG_TASK));
    expect(run).toMatchObject({
      state: 'completed',
      summary: LAST_WORD,
      cost: name === 'codex' ? null : 0.05,
    });
    expect(read('input')).toBe(LONG_TASK);
    expect(await logsOf(owner, run)).toContain(
      '\nTests first.\n\n● npm test\n  3 passed\n\nAll tests pass.\n',
    );

    installPrinting(name, OUTPUTS[name].expired);
    await owner.api.runs.message({ id: run.id, text: 'Now lint' });
    const { problem } = await needing(owner, run, 'login');
    expect(problem?.message).toContain('401 The key is too old.');
    expect(problem?.remedy).toContain(PROFILES[name].login);

    installPrinting(name, OUTPUTS[name].turn);
    await owner.api.runs.message({ id: run.id, text: 'Signed in' });
    expect(await ended(owner, run)).toMatchObject({
      state: 'completed',
      cost: name === 'codex' ? null : 0.1,
    });
    expect(lastArguments().join(' ')).toContain(`${PROFILES[name].resume} conversation-7`);
    expect(read('input')).toBe('Now lint\n\nSigned in');
  });

  test('whose conversation is gone is given the task and the message', async () => {
    installPrinting('claude', OUTPUTS.claude.turn);
    const run = await ended(owner, await launch('claude', 'headless'));
    write(
      '.local/bin/claude',
      '#!/bin/sh\ncase "$*" in *--resume*) echo Not found >&2; exit 1; esac; cat > ~/input',
    );
    await owner.api.runs.message({ id: run.id, text: 'Now lint' });
    expect((await ended(owner, run)).state).toBe('completed');
    expect(read('input')).toBe('Run the tests\n\nNow lint');
  });

  test('that fails says why, even if it exits with 0, and what is not JSON stays readable', async () => {
    const message = { role: 'assistant', content: [], errorMessage: 'The model is \x1b[2Joverloaded' };
    installPrinting('pi', [{ type: 'message_end', message }], 'echo plain words; echo null');
    const run = await ended(owner, await launch('pi', 'headless'));
    expect(run).toMatchObject({
      state: 'failed',
      problem: { message: 'pi stopped on an error: The model is overloaded' },
    });
    expect(await logsOf(owner, run)).toContain('plain words');
  });

  test.each([
    ['opencode', 'interactive', 'aether agent add opencode'],
    ['opencode', 'headless', 'aether agent add opencode'],
    ['codex', 'enhanced', 'aether agent add codex --enhanced'],
  ] as const)('%s, missing in %s mode, names the command that installs it', async (name, mode, install) => {
    rmSync(inHome(`.local/bin/${name}`), { force: true });
    const { state, problem } = await ended(owner, await launch(name, mode));
    expect([state, problem?.message]).toEqual(['failed', expect.stringContaining('is not installed')]);
    expect(problem?.remedy).toContain(install);
  });

  test.each([
    ['claude', '--help', ['--', '--help']],
    ['codex', '- [ ] fix login', ['--', '- [ ] fix login']],
    ['opencode', '--help', ['--prompt=--help']],
    ['pi', '- [ ] fix login', [' - [ ] fix login']],
    ['omp', '@types is outdated', [' @types is outdated']],
  ])('%s, interactive, takes %j for its prompt', async (name, task, last) => {
    write(`.local/bin/${name}`, `#!/bin/sh\n${RECORD}`);
    await ended(owner, await launch(name, 'interactive', task));
    expect(lastArguments().slice(-last.length)).toEqual(last);
  });

  test("says through its hook that it waits, works again once answered, and the member's own hook runs", async () => {
    const notice = {
      type: 'agent-turn-complete',
      'thread-id': 'thread-1',
      'last-assistant-message': 'Which test?',
    };
    write('.codex/config.toml', `notify = ["sh", '-c', "echo $0 > ~/notified"] # mine\n`);
    write('notice', JSON.stringify(notice));
    write('.local/bin/codex', '#!/bin/sh\nnode /aether/state/hooks.mjs "$(cat ~/notice)"; echo ready; cat');
    const run = await launch('codex', 'interactive');
    expect((await needing(owner, run, 'input')).summary).toBe('Which test?');

    const terminal = await openTerminal(owner, run);
    await terminal.shows('ready');
    expect(read('notified')).toContain('thread-1');
    terminal.type('The first\r');
    await until(async () => (await owner.api.runs.get({ id: run.id })).state === 'running');
  });
});
