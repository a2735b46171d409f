import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { loginIn, renewed } from '../../src/common/agents/logins.ts';
import { standardImage } from '../../src/server/sandboxes/docker/standard-image.ts';
import { createWorkspace, ended, HOLD, logsOf, printed, repositoryOf } from '../runs/launching.ts';
import { aether } from '../support/cli.ts';
import { startEngine, TEST_IMAGE, type TestEngine } from '../support/engines.ts';
import { addMember, firstAdmin, type Person, share } from '../support/people.ts';
import { type InProcessServer, type ServerOptions, startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { inHome, readinessOf } from './homes.ts';
import { builtIn } from './scripted.ts';

const login = (token: string, more = {}) =>
  JSON.stringify({ tokens: { refresh_token: token, account_id: 'lender', ...more } });
const PACKAGE = '.local/lib/node_modules/@openai/codex';

/** Codex as npm installs it, with a program that runs its task as a script. */
const INSTALL = `mkdir -p ${PACKAGE} .local/bin .codex .ssh
echo '{"version":"1.0.0"}' > ${PACKAGE}/package.json
printf '#!/bin/sh\\nexec bash "$AETHER_TASK_FILE"\\n' > ${PACKAGE}/cli; chmod +x ${PACKAGE}/cli
ln -sf ~/${PACKAGE}/cli .local/bin/codex`;

/** As the agents refresh a token. */
const replacing = (path: string, text: string) => `echo '${text}' > ${path}.new; mv ${path}.new ${path}`;

test('only the login leaves its file, and only refreshed tokens come back', () => {
  expect(loginIn('claude', '{"claudeAiOauth":{"accessToken":"a"},"mcpOAuth":{}}')).toBe(
    '{"claudeAiOauth":{"accessToken":"a"}}',
  );
  for (const text of ['{}', '[1]', '-----BEGIN', null]) expect(loginIn('pi', text)).toBeNull();
  const own = { one: { access: 'a', refresh: 'r', expires: 1 }, two: { key: 'k' }, three: { access: 'a' } };
  const borrowed = {
    one: { access: '!touch x', refresh: 'r2', expires: 2, url: 'x' },
    two: { key: 'other' },
    four: {},
  };
  expect(renewed(own, borrowed)).toEqual({ ...own, one: { access: 'a', refresh: 'r2', expires: 2 } });
});

async function startTeam(options: ServerOptions) {
  const server = await startTestServer(options);
  const lender = await firstAdmin(server);
  const borrower = await addMember(lender);
  const workspaceId = (await createWorkspace(lender)).id;
  // So that no launch looks for an update.
  await lender.api.sandboxes.update({ id: workspaceId, network: 'off' });
  await share(lender, workspaceId, borrower, ['view', 'launch']);
  const agentId = (await builtIn(lender, 'codex')).id;
  await inHome(
    lender,
    workspaceId,
    `${INSTALL}
    echo '${login('first-token')}' > .codex/auth.json; for file in .ssh/key .codex/config.toml .local/bin/other; do echo lender-secret > $file; done
    ln -s ~/.ssh/key ${PACKAGE}/soft; ln .ssh/key ${PACKAGE}/hard; ln -s ~/.codex/config.toml .local/bin/codex-acp; chmod +x .codex/config.toml`,
  );
  await inHome(
    borrower,
    workspaceId,
    `mkdir .codex; echo '${login('own-token')}' > .codex/auth.json; echo own-settings > .codex/config.toml`,
  );
  return {
    server,
    lender,
    borrower,
    workspaceId,
    lend: () => lender.api.logins.lend({ profile: 'codex', memberId: borrower.id }),
    launch: (task: string) =>
      borrower.api.runs.create({ workspaceId, agentId, task, mode: 'interactive', lenderId: lender.id }),
    loginOf: ({ id }: Person) =>
      JSON.parse(readFileSync(join(server.dataDir, 'homes', id, '.codex/auth.json'), 'utf8')),
  };
}

type Team = Awaited<ReturnType<typeof startTeam>>;

async function expectOnlyTheLoanToBeSeen({ lend, launch, lender, borrower, loginOf }: Team) {
  await lend();
  expect(await readinessOf(borrower, 'codex')).toMatchObject({
    installed: false,
    lenders: [{ id: lender.id, modes: ['interactive', 'headless'] }],
  });
  const run = await ended(
    borrower,
    await launch(`cat $CODEX_HOME/auth.json $CODEX_HOME/config.toml
    grep -Rhs lender-secret ~ $CODEX_HOME /aether/lent
    chmod u+w "$(command -v codex)" || echo read-only
    ${replacing('$CODEX_HOME/auth.json', login('second-token', { account_id: 'borrower' }))}`),
  );
  const logs = await logsOf(borrower, run);
  for (const text of ['{"refresh_token":"•••","account_id":"lender"}', 'own-settings', 'read-only\n'])
    expect(logs).toContain(text);
  expect(logs).not.toContain('lender-secret');
  expect(run.notices).toContain("This run uses First Admin's Codex login and installation.");
  expect(loginOf(lender)).toEqual(JSON.parse(login('second-token')));
  expect(loginOf(borrower)).toEqual(JSON.parse(login('own-token')));
}

describeWith(['bubblewrap', 'postgres'], 'a lent login', () => {
  let team: Team;
  let server: InProcessServer;
  let lender: Person;
  let borrower: Person;

  beforeAll(async () => {
    team = await startTeam({ store: 'postgres' });
    ({ server, lender, borrower } = team);
  });
  afterAll(() => server.stop());

  test('is needed for a launch on it, and is for that member and that built-in agent alone', async () => {
    await expect(team.launch('true')).rejects.toMatchObject({ code: 'forbidden' });
    await lender.api.logins.lend({ profile: 'pi', memberId: borrower.id });
    await expect(team.launch('true')).rejects.toMatchObject({ code: 'forbidden' });
    const own = await borrower.api.agents.create({ name: 'mine', profile: 'pi', headless: ['cat'] });
    const launch = { workspaceId: team.workspaceId, agentId: own.id, task: 'Work', lenderId: lender.id };
    await expect(borrower.api.runs.create(launch)).rejects.toMatchObject({ code: 'invalid_input' });
    expect((await (await addMember(lender, 'Third Member')).api.logins.list({})).items).toEqual([]);
  });

  test('brings the installation and nothing else, and its refreshed token goes back', () =>
    expectOnlyTheLoanToBeSeen(team));

  test("follows the lender's own refresh across a restart, and is stopped by revoking", async () => {
    const run = await team.launch(`echo work > notes.txt; echo started
      until grep -q third-token $CODEX_HOME/auth.json; do sleep 0.05; done; echo refreshed; ${HOLD}`);
    await printed(borrower, run, 'started');
    await server.restart();
    await inHome(lender, team.workspaceId, replacing('.codex/auth.json', login('third-token')));
    await printed(borrower, run, 'refreshed');

    const { id } = await team.lend();
    expect(await aether(['logins', 'revoke', id], { as: lender })).toMatchObject({ code: 0 });
    const stopped = await ended(borrower, run);
    expect(stopped.problem?.message).toContain('no longer lent');
    expect(repositoryOf(server, team.workspaceId)('show', `${run.branch}:notes.txt`)).toBe('work');
    await borrower.api.runs.message({ id: run.id, text: 'Go on' });
    expect((await ended(borrower, run)).problem?.message).toContain('is not lent to you');

    const { items } = await lender.api.audit.list({ limit: 500 });
    const entries = items.filter(({ details }) => details.loanId === id).reverse();
    expect(entries.map(({ operation }) => operation)).toEqual([
      'logins.lend',
      'logins.use',
      'logins.use',
      'logins.lend',
      'logins.revoke',
    ]);
    expect(entries.at(-1)?.details).toMatchObject({ stoppedRuns: [run.id] });
  });

  test.each([
    ['a link', 'ln -s ~/other/auth.json .codex/auth.json'],
    ['a hard link', 'ln other/auth.json .codex/auth.json'],
    ['behind a linked folder', 'rmdir .codex; ln -s other .codex'],
  ])('is not lent if it is %s', async (_, plant) => {
    await team.lend();
    await inHome(
      lender,
      team.workspaceId,
      `rm -rf .codex; mkdir -p .codex other; echo '${login('other')}' > other/auth.json; ${plant}`,
    );
    const run = await ended(borrower, await team.launch('true'));
    expect(run.problem?.message).toContain("First Admin's Codex login was not found");
  });

  test('brings no installation to one who has their own, and ends when the borrower leaves', async () => {
    await inHome(
      lender,
      team.workspaceId,
      `rm .codex; mkdir .codex; echo '${login('last')}' > .codex/auth.json`,
    );
    await inHome(borrower, team.workspaceId, INSTALL);
    const run = await team.launch(`test -e /aether/lent || echo no-copy; ${HOLD}`);
    await printed(borrower, run, 'no-copy');
    await lender.api.members.remove({ id: borrower.id });
    expect((await ended(lender, run)).problem?.message).toContain('its owner has left');
    await server.advance(25 * 3_600_000);
    expect(readdirSync(join(server.dataDir, 'lent'))).toEqual([]);
  });
});

describeWith(['docker'], 'on Docker', () => {
  let engine: TestEngine;
  let team: Team;

  beforeAll(async () => {
    engine = await startEngine('docker');
    await engine.derive(standardImage(TEST_IMAGE).name, {});
    team = await startTeam({
      env: { AETHER_RUNTIME: 'docker', AETHER_DOCKER_SOCKET: engine.socket, AETHER_BASE_IMAGE: TEST_IMAGE },
    });
  }, 180_000);
  afterAll(async () => {
    await team.server.stop();
    await engine.stop();
  });

  test("a loan brings the same, and a program in a workspace's image counts there", async () => {
    await expectOnlyTheLoanToBeSeen(team);
    const { lender, workspaceId } = team;
    await lender.api.sandboxes.update({
      id: workspaceId,
      image: await engine.derive('with-pi:1', { pi: 'true' }),
    });
    expect(await readinessOf(lender, 'pi', workspaceId)).toMatchObject({ installed: true });
    expect(await readinessOf(lender, 'pi')).toMatchObject({ installed: false });
  }, 120_000);
});
