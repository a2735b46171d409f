import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { spawn } from '@lydell/node-pty';
import { expect, onTestFinished, test } from 'vitest';
import { aether } from '../support/cli.ts';
import { heldReply } from '../support/model.ts';
import { firstAdmin } from '../support/people.ts';
import { DIST_DIR, spawnServer } from '../support/servers.ts';
import { follow, startChat, withAssistant } from './chats.ts';

const world = withAssistant();
const QUESTION = { calls: [['ask_question', { question: 'Which year?', options: ['2025', '2026'] }]] };

const notices = async () =>
  (await world.member.api.inbox.list({})).items.map(({ kind, resource, note }) => [kind, resource.id, note]);

test('a chat that waits or fails unseen reaches the Inbox, and leaves it once it is settled', async () => {
  const { member, admin, model } = world;
  const [watched, waiting, failing] = [
    await startChat(member),
    await startChat(member),
    await startChat(member),
  ];
  await member.api.sharing.update({ id: waiting.id, changes: [{ subjectId: admin.id, actions: ['view'] }] });
  model.script(QUESTION, QUESTION, { status: 400, text: 'No such model' }, { text: 'Thanks.' });
  const look = async (person, { id, head }) => {
    const seen = follow(person, id);
    await expect.poll(() => seen.events.at(-1)?.seq).toBe(head);
    seen.socket.send(String(head));
  };
  await look(member, await watched.say('Compare'));
  await look(admin, await waiting.say('Compare'));
  const failed = await failing.say('Compare');

  await expect
    .poll(async () => (await notices()).sort(), { timeout: 15_000 })
    .toEqual([
      ['chat_failed', failing.id, expect.stringContaining('No such model')],
      ['chat_waiting', waiting.id, 'Which year?'],
    ]);
  await waiting.respond({ text: '2026' });
  await look(member, failed);
  await expect.poll(notices).toEqual([]);
});

test('aether ask streams a reply, goes on in a chat, and exits 3 when it needs a person', async () => {
  const { member: as, model } = world;
  const { id: notebook_id } = await as.api.notebooks.create({ name: 'Sales', cells: [] });
  model.script(
    { text: 'Adding it.', calls: [['create_cell', { notebook_id, source: 'Hello', kind: 'markdown' }]] },
    { text: 'It is \u001b[2Jthere.' },
    QUESTION,
    { text: 'Half a', end: 'length' },
  );
  const first = await aether(['ask', '--notebook', 'Sales', '--assistant', 'Analyst', 'Add', 'a note'], {
    as,
  });
  expect(first).toMatchObject({ code: 0, stdout: 'Adding it.\nIt is \ufffd[2Jthere.\n' });
  expect(first.stderr).toContain('· Added a cell in Sales');
  expect(model.requests[0].said[0]).toContain('notebook "Sales"');

  const second = await aether(['ask', '--chat', 'Add a note', '--json', '-'], { as, stdin: 'Compare years' });
  expect([second.code, JSON.parse(second.stdout)]).toMatchObject([
    3,
    { state: 'waiting', outcome: 'waiting' },
  ]);
  expect(second.stderr).toContain('Which year?\n  1. 2025');

  const third = await aether(['ask', '--chat', 'Add a note', 'Both'], { as });
  expect(third).toMatchObject({
    code: 1,
    stdout: 'Half a\n',
    stderr: expect.stringContaining('limit on tokens'),
  });
});

test('on a terminal, aether ask takes an answer, a refusal with its reason, and an approval', async () => {
  const { member, model } = world;
  const notebook = await member.api.notebooks.create({
    name: 'Old',
    cells: [{ name: 'draft', source: 'select 1' }],
  });
  const deleting = { calls: [['delete_cell', { notebook_id: notebook.id, cell_id: 'draft' }]] };
  model.script(QUESTION, deleting, deleting, { text: 'Gone.' });
  const terminal = spawn(process.execPath, [join(DIST_DIR, 'aether.js'), 'ask', 'Tidy up'], {
    env: { AETHER_URL: member.url, AETHER_TOKEN: member.token, AETHER_CONFIG_DIR: '/nonexistent' },
  });
  const exited = new Promise((resolve) => terminal.onExit(resolve));
  const keys = ['2', 'Are you sure?', 'y'];
  let [screen, typed] = ['', 0];
  terminal.onData((data) => {
    screen += data;
    if (screen.split(/Answer: |Approve\? /).length > typed + 1) terminal.write(`${keys[typed++]}\r`);
  });
  expect(await exited).toMatchObject({ exitCode: 0 });
  expect(screen).toContain('Needs approval: Delete the cell draft from Old\r\nselect 1');
  expect(model.requests.at(-1).results).toEqual([
    '2026',
    expect.stringContaining('Are you sure?'),
    'Deleted.',
  ]);
});

test('aether ask stops its turn on Ctrl-C, and follows one through a restart of the server', async () => {
  const server = await spawnServer();
  onTestFinished(server.stop);
  const admin = await firstAdmin(server);
  await world.model.addTo(admin, 'openai');
  async function askUntilItSpeaks() {
    world.model.script(heldReply('Half a').reply);
    const env = { AETHER_URL: admin.url, AETHER_TOKEN: admin.token, AETHER_CONFIG_DIR: '/nonexistent' };
    const asking = promisify(execFile)(process.execPath, [join(DIST_DIR, 'aether.js'), 'ask', 'Speak'], {
      env,
    });
    await once(asking.child.stdout, 'data');
    return { child: asking.child, ended: asking.catch((failure) => failure) };
  }
  const stopped = await askUntilItSpeaks();
  stopped.child.kill('SIGINT');
  expect(await stopped.ended).toMatchObject({
    code: 1,
    stdout: 'Half a\n',
    stderr: expect.stringMatching(/stopped/i),
  });

  const cut = await askUntilItSpeaks();
  await server.kill();
  await server.start();
  expect(await cut.ended).toMatchObject({
    code: 1,
    stdout: 'Half a\n',
    stderr: expect.stringMatching(/Trying again.*To go on/s),
  });
});
