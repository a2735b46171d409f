// The run and library tools, over MCP; and which of them an assistant must ask for.
import { expect, test } from 'vitest';
import { ACP_COMMAND, acpFiles, needing } from '../agents/scripted.ts';
import { startChat, withAssistant } from '../assistant/chats.ts';
import { createWorkspace, ended, launchScript, printed } from '../runs/launching.ts';
import { describeWith } from '../support/suites.ts';
import { connect, use } from './clients.ts';

const world = withAssistant();

/** What an assistant that calls this tool asks its person, who then refuses. */
async function approvalOf(name: string, input: object) {
  const chat = await startChat(world.member);
  world.model.script({ calls: [[name, input]] }, { text: 'Left alone.' });
  await chat.say('Go');
  const asked = JSON.stringify(await chat.events());
  await chat.respond({ approved: false });
  expect(await chat.last('result')).toMatchObject({ status: 'refused' });
  return asked;
}

test('a client lists a folder, shares and trashes; an assistant asks first', async () => {
  const { member, admin } = world;
  const [own, others] = await Promise.all([connect(member), connect(admin)]);
  const { id: resource_id } = await member.api.notebooks.create({ name: 'Sales' });
  const sharing = { resource_id, with: admin.email.toUpperCase(), level: 'Can run' };
  expect(await approvalOf('share_resource', sharing)).toContain(`(${admin.email}): Can run`);
  expect(await approvalOf('move_to_trash', { resource_id })).toContain('the notebook “Sales”');
  expect(await use(own, 'list_folder')).toContain('Sales');
  expect(await use(others, 'list_folder', { shared: true })).not.toContain('Sales');

  expect(await use(own, 'share_resource', sharing)).toContain(`${admin.name}: view, run`);
  expect(await use(others, 'list_folder', { shared: true })).toContain('Sales');
  await expect(use(others, 'move_to_trash', { resource_id })).rejects.toThrow('delete permission');
  await expect(use(own, 'share_resource', { ...sharing, level: 'Can steer' })).rejects.toThrow('Can view');
  await expect(use(own, 'share_resource', { ...sharing, with: 'Nobody' })).rejects.toThrow('Everyone');
  expect(await use(own, 'share_resource', { ...sharing, level: 'Remove' })).not.toContain(`${admin.name}:`);

  await use(own, 'move_to_trash', { resource_id });
  expect((await member.api.resources.list({ view: 'trash' })).items).toMatchObject([{ id: resource_id }]);
});

test('a client builds and publishes a dashboard; an assistant asks first, and its edits can be undone', async () => {
  const { member } = world;
  const client = await connect(member);
  const variable = { name: 'n', type: 'number', value: '2' };
  const { id: dashboard_id } = JSON.parse(await use(client, 'set_dashboard', { name: 'Sales', variable }));
  const widget = { dashboard_id, title: 'Double', sql: 'select {{n}} * 2 as twice' };
  expect(await use(client, 'set_widget', widget)).toContain('[4]');
  const target = { dashboard_id, widget_id: 'Double' };
  const chart = { type: 'number', y: [{ fn: 'sum', column: 'thrice' }] };
  await expect(use(client, 'set_widget', { ...target, chart })).rejects.toThrow('no column thrice');
  await use(client, 'set_widget', { ...target, chart: { ...chart, y: [{ fn: 'sum', column: 'twice' }] } });
  expect(await approvalOf('publish_dashboard', { dashboard_id })).toContain(widget.sql);
  await use(client, 'publish_dashboard', { dashboard_id });
  expect(await use(client, 'read_dashboard', { ...target, values: { n: '5' } })).toContain('[10]');

  const chat = await startChat(member);
  const edits = [
    ['set_widget', { ...target, sql: 'select 0 as twice' }],
    ['set_dashboard', { dashboard_id, delete_variable: 'n' }],
  ];
  world.model.script(...edits.map((call) => ({ calls: [call] })), { text: 'Done.' });
  await chat.say('Go');
  const made = (await chat.events('result')).filter(({ edit }) => edit);
  expect(made).toHaveLength(2);
  for (const { callId } of made) await member.api.chats.undo({ id: chat.id, callId });
  expect((await member.api.dashboards.get({ id: dashboard_id })).draft.changes).toEqual([]);
});

describeWith(['git', 'bubblewrap'], 'run tools', () => {
  test('a client launches a run, and reads the end of its log and its diff; an assistant asks first', async () => {
    const { member } = world;
    const client = await connect(member);
    const { id: workspace_id } = await createWorkspace(member);
    const script = ['bash', '-c', 'seq 5000; echo "$1" > readme.txt; echo Fini ✓', 'bash', '{task}'];
    const { id: agent_id } = await member.api.agents.create({
      name: 'Writer',
      headless: script,
      interactive: ['bash'],
    });
    expect(await use(client, 'list_workspaces')).toContain(workspace_id);
    expect(await use(client, 'list_agents')).toContain(agent_id);
    const launch = { workspace_id, agent_id, task: 'two' };
    expect(await approvalOf('launch_run', launch)).toContain('Launch Writer (headless)');

    const { id: run_id } = JSON.parse(await use(client, 'launch_run', launch));
    await ended(member, { id: run_id });
    expect(JSON.parse(await use(client, 'list_runs', { workspace_id })).runs).toMatchObject([
      { state: 'completed' },
    ]);
    const read = await use(client, 'read_run', { run_id, max_characters: 200 });
    expect(read).toMatch(/Log:\n\[Cut: this is the last 200 of \d+ characters.\][\s\S]*5000\s+Fini ✓$/);
    expect(await use(client, 'read_run_diff', { run_id })).toMatch(/modified readme.txt[\s\S]*-one\n\+two/);
    expect(await approvalOf('message_run', { run_id, text: 'More' })).toContain('Send a message to Writer');
    expect((await member.api.runs.messages({ id: run_id })).items).toEqual([]);
  });

  test('a client messages a run and stops it, and its work is published', async () => {
    const { member } = world;
    const client = await connect(member);
    const { id } = await createWorkspace(member);
    const script = 'echo Ready; read line; echo "$line" > note.txt; echo Noted; sleep 600';
    const run = await launchScript(member, id, script, { mode: 'interactive' });
    await printed(member, run, 'Ready');
    await use(client, 'message_run', { run_id: run.id, text: 'hello' });
    await printed(member, run, 'Noted');
    expect(JSON.parse(await use(client, 'stop_run', { run_id: run.id }))).toMatchObject({
      changed: { files: 1 },
    });
  });

  test('an enhanced run is read as its transcript', async () => {
    const { member } = world;
    const client = await connect(member);
    const { id: workspace_id } = await createWorkspace(member, acpFiles());
    const { id: agent_id } = await member.api.agents.create({ name: 'Talker', enhanced: ACP_COMMAND });
    const run = JSON.parse(await use(client, 'launch_run', { workspace_id, agent_id, task: 'Say hello' }));
    await needing(member, run, 'input');
    const read = await use(client, 'read_run', { run_id: run.id });
    expect(read).toMatch(/Transcript:\nPrompt: Say hello\n[\s\S]*Agent: .+[\s\S]*The turn finished/);
  });
});
