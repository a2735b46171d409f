import { describe, expect, test } from 'vitest';
import { aether } from '../support/cli.ts';
import { addMember, addOutsider, share } from '../support/people.ts';
import { describeOnEachStore } from '../support/suites.ts';
import { startChat, withAssistant } from './chats.ts';

const refusal = (code, text = '') => ({ code, message: expect.stringContaining(text) });

describeOnEachStore('assistants', (store) => {
  const world = withAssistant({ store });

  test('one has the prompt, model and tools that it was given, and no others', async () => {
    const { admin, member, model } = world;
    await model.addTo(admin, 'openai');
    const settings = {
      prompt: 'Speak as a pirate.',
      modelId: 'openai',
      tools: ['list_connectors'],
      mayDelegate: false,
    };
    const { id } = await member.api.assistants.create({ name: 'Pirate', ...settings });
    model.script({ calls: [['execute_sql', { sql: 'select 1' }]] }, { text: 'Arr' });
    const chat = await startChat(member, { assistantId: id });
    await chat.say('Hello');
    expect(model.requests[0]).toMatchObject({
      provider: 'openai',
      system: expect.stringContaining('Speak as a pirate.'),
      tools: ['list_connectors', 'ask_question'],
    });
    expect((await chat.last('result')).text).toContain('There is no tool execute_sql');
    await expect(member.api.assistants.update({ id, tools: ['rm'] })).rejects.toMatchObject(
      refusal('invalid_input', 'rm'),
    );
    await expect(member.api.assistants.create({ name: 'pirate' })).rejects.toMatchObject(refusal('conflict'));
  });

  test('an admin overrides a built-in one for their own org, and resets it', async () => {
    const { admin, member, model } = world;
    const outsider = await addOutsider(admin);
    const original = await member.api.assistants.get({ id: 'analyst' });
    const change = { id: 'analyst', prompt: 'Our year starts in April.' };
    await expect(member.api.assistants.update(change)).rejects.toMatchObject(refusal('forbidden'));
    expect(await admin.api.assistants.update(change)).toMatchObject({
      changed: true,
      description: original.description,
    });
    model.script({ text: 'Yes' });
    await (await startChat(member)).say('Hello');
    expect(model.requests[0].system).toContain(change.prompt);
    expect((await outsider.api.assistants.list({})).items).toMatchObject([
      { id: 'analyst', changed: false },
      { id: 'planner', changed: false },
    ]);
    const { tools } = await admin.api.assistants.get({ id: 'planner' });
    expect(await admin.api.assistants.update({ id: 'planner', tools })).toMatchObject({ changed: false });
    await admin.api.assistants.reset({ id: 'analyst' });
    expect(await member.api.assistants.get({ id: 'analyst' })).toEqual(original);
  });

  test('a skill is a line of the prompt until it is loaded, and goes with its assistant', async () => {
    const { member, model, server } = world;
    const { id } = await member.api.assistants.create({ name: 'Skilled' });
    const skill = {
      id,
      name: 'churn',
      description: 'Counting lost customers',
      instructions: 'Lost means 90 days.',
    };
    await member.api.addons.saveSkill(skill);
    await expect(member.api.addons.saveSkill(skill)).rejects.toMatchObject(refusal('conflict', 'churn'));
    model.script({ calls: [['load_skill', { name: 'churn' }]] }, { text: 'Read' });
    await (await startChat(member, { assistantId: id })).say('Churn?');
    expect(model.requests[0].system).toContain('- churn: Counting lost customers');
    expect(JSON.stringify(model.requests[0].body)).not.toContain('90 days');
    expect(model.requests[1].results).toEqual([skill.instructions]);
    await member.api.resources.trash({ id });
    await member.api.resources.purge({ id });
    expect(await server.platform.store.db.selectFrom('assistant_addons').selectAll().execute()).toEqual([]);
  });
});

describe('a shared assistant', () => {
  const world = withAssistant();

  async function resultOf(person, assistantId, call) {
    world.model.script({ calls: [call] }, { text: 'Done' });
    const chat = await startChat(person, { assistantId });
    await chat.say('Go');
    return chat.last('result');
  }

  test('needs `use` at each message, and lends none of its author’s rights', async () => {
    const { admin } = world;
    const member = await addMember(admin);
    const { id } = await admin.api.assistants.create({ name: 'Lender' });
    const notebook = await admin.api.notebooks.create({ name: 'Salaries' });
    const connector = await admin.api.connectors.create({
      name: 'Payroll',
      url: 'postgres://a@127.0.0.1:1/b',
    });
    const saved = { id, name: 'pay', description: 'Pay', sql: 'select 1', connectorId: connector.id };
    await admin.api.addons.saveSql(saved);
    await expect(startChat(member, { assistantId: id })).rejects.toMatchObject(refusal('not_found'));
    await share(admin, id, member, ['view']);
    await expect(startChat(member, { assistantId: id })).rejects.toMatchObject(refusal('forbidden'));

    await share(admin, id, member, ['view', 'use', 'edit']);
    expect((await resultOf(member, id, ['read_notebook', { notebook_id: notebook.id }])).status).toBe(
      'failed',
    );
    await share(admin, connector.id, member, ['view']);
    expect(await resultOf(member, id, ['sql_pay', {}])).toMatchObject({ status: 'refused' });
    await expect(member.api.addons.saveSql({ ...saved, name: 'mine' })).rejects.toMatchObject(
      refusal('forbidden'),
    );

    const chat = await startChat(member, { assistantId: id });
    await share(admin, id, member, ['view']);
    await expect(chat.say('Hello')).rejects.toMatchObject(refusal('forbidden'));
  });

  test('binds typed values into saved SQL', async () => {
    const { api } = world.member;
    const { id } = await api.assistants.create({ name: 'Saved' });
    const parameters = [
      { name: 'who' },
      { name: 'n', type: 'number' },
      { name: 'day', type: 'date', required: false },
    ];
    const saved = {
      id,
      name: 'echo',
      description: 'Echoes',
      sql: 'select {{who}}, {{n}} + 1, {{day}}',
      parameters,
    };
    await api.addons.saveSql(saved);
    const echo = (input) => resultOf(world.member, id, ['sql_echo', input]);
    expect((await echo({ who: "O'Neil'; --", n: '9007199254740993' })).text).toContain(
      `["O'Neil'; --","9007199254740994",null]`,
    );
    expect(await echo({ who: 'a', n: '1 or 1' })).toMatchObject({
      status: 'failed',
      text: expect.stringContaining('must be a number'),
    });
    expect((await echo('{"who": "a", "n": 9007199254740993}')).status).toBe('failed');

    const replace = (more) => api.addons.saveSql({ ...saved, replaces: 'echo', ...more });
    await expect(replace({ sql: 'select {{other}}' })).rejects.toMatchObject(
      refusal('invalid_input', '{{other}}'),
    );
    await expect(replace({ sql: "select '{{who}}'" })).rejects.toMatchObject(refusal('invalid_input', 'who'));
  });

  test('is defined from the command line, by name', async () => {
    const run = async (...args) => {
      const { stdout, stderr } = await aether([...args, '--json'], {
        env: { AETHER_URL: world.server.url, AETHER_TOKEN: world.member.token },
      });
      expect(stderr).toBe('');
      return JSON.parse(stdout);
    };
    const { id, tools } = await run(
      'assistants',
      'create',
      'Finance',
      '--tools',
      'explore_schema,execute_sql',
    );
    expect(tools).toEqual(['execute_sql', 'explore_schema']);
    const query = ['--sql', 'select {{since}}', '--parameters', '[{"name":"since","type":"date"}]'];
    const answers = await Promise.all([
      run('addons', 'save-sql', 'Finance', 'revenue', '--description', 'Revenue', ...query),
      run('chats', 'create', '--assistant', 'Finance'),
      run('assistants', 'get', 'Planner'),
    ]);
    expect(answers).toMatchObject([
      { parameters: [{ type: 'date' }] },
      { assistant: { id } },
      { id: 'planner' },
    ]);
  });

  test('gives a tool the time that it sets', async () => {
    const { id } = await world.member.api.assistants.create({ name: 'Hasty', timeouts: { execute_sql: 50 } });
    const result = await resultOf(world.member, id, [
      'execute_sql',
      { sql: 'select sum(hash(range)) from range(1000000000000)' },
    ]);
    expect(result).toMatchObject({ status: 'timed_out', text: expect.stringContaining('0.05 s') });
  });
});
