import { beforeAll, describe, expect, test } from 'vitest';
import { heldReply, PROVIDERS } from '../support/model.ts';
import { follow, startChat, withAssistant } from './chats.ts';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const world = withAssistant();

describe.each([...PROVIDERS, 'openai-responses'])('a model that speaks %s', (provider) => {
  let modelId: string;
  beforeAll(async () => {
    const prices = { inputPrice: 3, outputPrice: 15, cachedPrice: 0.3 };
    const settings = { name: `Priced ${provider}`, efforts: ['low', 'high'], ...prices };
    modelId = (await world.model.addTo(world.admin, provider, settings)).id;
  });

  async function inNotebook() {
    const notebook = await world.member.api.notebooks.create({ name: 'Sales' });
    const chat = await startChat(world.member, { modelId, notebookId: notebook.id });
    const cells = async () => (await world.member.api.notebooks.get({ id: notebook.id })).cells;
    return { chat, cells, addCell: ['create_cell', { notebook_id: notebook.id, source: 'select 1' }] };
  }

  test('text reaches a reader while the reply is still being made, and its cost is counted', async () => {
    const held = heldReply('Half ', { usage: { input: 1_000_000, cached: 500_000, output: 100_000 } });
    world.model.script(held.reply);
    const chat = await startChat(world.member, { modelId });
    const reader = follow(world.member, chat.id);
    const ended = chat.say('Hello\nthere');
    await expect.poll(reader.text).toBe('Half ');
    held.finish('and half.');
    const { usage, estimate, name, state } = await ended;
    expect({ name, state }).toEqual({ name: 'Hello there', state: 'idle' });
    expect(usage).toEqual({
      inputTokens: 1_000_000,
      cachedTokens: 500_000,
      outputTokens: 100_000,
      cost: 3.15,
    });
    expect(Object.values(estimate).reduce((sum, part) => sum + part)).toBeCloseTo(1_000_000, -1);
    expect((await chat.events()).map(({ type }) => type)).toEqual([
      'message',
      'turn-started',
      'step',
      'reply',
      'turn-ended',
    ]);
    expect((await chat.last('reply')).parts).toEqual([{ type: 'text', text: 'Half and half.' }]);
    const { items } = await world.admin.api.models.usage({});
    expect(items).toContainEqual(
      expect.objectContaining({ ...usage, model: `Priced ${provider}`, assistant: 'Analyst' }),
    );
  });

  test('the key, effort, images, files, reasoning and cache marks go out as the provider wants them', async () => {
    world.model.script({ reasoning: 'Think.', calls: [['list_connectors', {}]] }, { text: 'None.' });
    const chat = await startChat(world.member, { modelId, effort: 'high' });
    const image = await world.member.api.attachments.upload(
      { id: chat.id },
      { body: Buffer.from(PIXEL, 'base64') },
    );
    await chat.say('Look', { images: [image.name], files: [{ name: 'a.sql', text: 'select 2' }] });
    const { body, headers, said, results } = world.model.requests[1];
    expect([said[0], results]).toEqual([expect.stringContaining('<file name="a.sql">\nselect 2'), ['[]']]);
    const wanted = {
      anthropic: {
        headers: { 'x-api-key': 'test-key' },
        body: {
          output_config: { effort: 'high' },
          system: [{ cache_control: { type: 'ephemeral' } }],
          messages: [
            {
              content: [
                { type: 'image', source: { data: PIXEL, media_type: 'image/png' } },
                { type: 'text' },
              ],
            },
            {
              content: [{ type: 'thinking', thinking: 'Think.', signature: 'signed' }, { type: 'tool_use' }],
            },
            { content: [{ type: 'tool_result', cache_control: { type: 'ephemeral' } }] },
          ],
        },
      },
      'openai-responses': {
        headers: { authorization: 'Bearer test-key' },
        body: {
          store: false,
          include: ['reasoning.encrypted_content'],
          reasoning: { effort: 'high' },
          tools: body.tools.map(() => ({ strict: false })),
          input: [
            { role: 'developer' },
            { content: [{ image_url: `data:image/png;base64,${PIXEL}` }, {}] },
            { type: 'reasoning', encrypted_content: 'sealed' },
            { type: 'function_call' },
            { type: 'function_call_output' },
          ],
        },
      },
      openai: {
        headers: { authorization: 'Bearer test-key' },
        body: {
          reasoning_effort: 'high',
          stream_options: { include_usage: true },
          messages: [
            {},
            { content: [{ image_url: { url: `data:image/png;base64,${PIXEL}` } }, {}] },
            { tool_calls: [{ extra_content: { google: { thought_signature: 'signed' } } }] },
            { role: 'tool' },
          ],
        },
      },
    };
    expect({ body, headers }).toMatchObject(wanted[provider]);
  });

  test('429 and 5xx are tried again, and a refused key is not', async () => {
    const chat = await startChat(world.member, { modelId });
    world.model.script(
      { status: 429 },
      { status: 503 },
      { text: 'At last.' },
      { status: 401, text: 'Bad key test-key' },
    );
    await chat.say('One');
    expect([(await chat.events('retry')).length, (await chat.last('turn-ended')).outcome]).toEqual([
      2,
      'done',
    ]);
    await chat.say('Two');
    expect(await chat.last('turn-ended')).toMatchObject({
      outcome: 'failed',
      error: {
        message: `Priced ${provider} answered 401: Bad key (the key)`,
        remedy: expect.stringContaining('key'),
      },
    });
  });

  test.each([
    ['reset', 'failed'],
    ['silence', 'failed'],
    ['length', 'cut'],
  ])('a reply that ends by %s keeps its words, makes no edit, and the chat goes on', async (end, outcome) => {
    const { chat, cells, addCell } = await inNotebook();
    world.model.script({ text: 'Adding it.', calls: [addCell], end }, { text: 'Fine.' });
    const { state, usage } = await chat.say('Add a cell');
    expect([state, usage.inputTokens > 0, usage.outputTokens > 0]).toEqual(['idle', true, true]);
    expect(await chat.last('turn-ended')).toMatchObject({ outcome });
    expect([(await chat.last('reply')).parts, await cells()]).toEqual([
      [{ type: 'text', text: 'Adding it.' }],
      [],
    ]);
    await chat.say('Go on');
    expect((await chat.last('turn-ended')).outcome).toBe('done');
  });

  test('a chat goes on after a stop, which is counted, and after a message in place of an answer', async () => {
    const chat = await startChat(world.member, { modelId });
    const reader = follow(world.member, chat.id);
    world.model.script(
      heldReply('Well').reply,
      { calls: [['ask_question', { question: 'Which?' }]] },
      { text: 'Fine.' },
    );
    await chat.say('One', { wait: false });
    await expect.poll(reader.text).toBe('Well');
    expect((await world.member.api.chats.stop({ id: chat.id })).usage.cost).toBeGreaterThan(0.01);
    await chat.say('Two');
    await chat.say('Neither');
    expect((await chat.events('turn-ended')).map(({ outcome }) => outcome)).toEqual(['stopped', 'done']);
  });

  test('malformed arguments and unknown tools are results that the model can correct', async () => {
    const { chat, cells, addCell } = await inNotebook();
    const calls = [
      ['create_cell', '{"notebook_id": "x", "sou'],
      ['create_cell', { source: 7, name: null }],
      ['drop.all', {}],
    ];
    world.model.script({ calls }, { calls: [addCell] }, { text: 'Done.' });
    await chat.say('Add a cell');
    expect(world.model.requests[1].results).toEqual([
      expect.stringContaining('not a JSON object'),
      expect.stringContaining('notebook_id: is required'),
      expect.stringContaining('There is no tool drop.all'),
    ]);
    expect(await cells()).toMatchObject([{ source: 'select 1' }]);
  });

  test('the test button says whether it calls tools, or why it failed', async () => {
    world.model.script({ calls: [['ready', {}]] }, { text: 'Hello' }, { status: 404 });
    const tried = () => world.admin.api.models.test({ id: modelId });
    expect([(await tried()).callsTools, (await tried()).callsTools]).toEqual([true, false]);
    await expect(tried()).rejects.toMatchObject({ remedy: expect.stringContaining('/v1') });
    await expect(
      world.admin.api.models.test({ id: modelId, baseUrl: 'http://localhost:1/v1' }),
    ).rejects.toThrow('give the key again');
  });
});

test('a model that answers a message with nothing has failed', async () => {
  const chat = await startChat(world.member);
  world.model.script({ reasoning: 'Hmm.' });
  await chat.say('Hello');
  expect((await chat.last('turn-ended')).error.message).toBe('anthropic answered with nothing.');
});

test("OpenAI's own address is asked through the Responses API", async () => {
  const added = await world.admin.api.models.create({ name: 'Own', provider: 'openai', model: 'any' });
  expect(added.provider).toBe('openai-responses');
});

describe('what a provider would refuse in a chat does not end it', () => {
  const sent = () => world.model.requests.map(({ body }) => JSON.stringify(body.messages));

  test('reasoning that was signed under other instructions, or is refused, is left out', async () => {
    const { id } = await world.member.api.assistants.create({ name: 'Changing', prompt: 'Be brief.' });
    const chat = await startChat(world.member, { assistantId: id });
    const thinking = (reasoning: string) => ({ reasoning, text: 'Yes.' });
    const refusal = { status: 400, text: 'Invalid `signature` in `thinking` block' };
    world.model.script(thinking('Idea1'), thinking('Idea2'), refusal, { text: 'Yes.' });
    await chat.say('One');
    await world.member.api.assistants.update({ id, prompt: 'Be thorough.' });
    await chat.say('Two');
    await chat.say('Three');
    expect(sent().map((text) => text.match(/Idea\d/g))).toEqual([null, null, ['Idea2'], null]);
    expect((await chat.last('turn-ended')).outcome).toBe('done');
  });

  test('refused images are left out, the older ones first, and the person is told', async () => {
    const chat = await startChat(world.member);
    const { name } = await world.member.api.attachments.upload(
      { id: chat.id },
      { body: Buffer.from(PIXEL, 'base64') },
    );
    const refusal = { status: 400, text: 'image exceeds 5 MB maximum' };
    world.model.script(refusal, { text: 'I see none.' }, refusal, { text: 'I see it.' });
    await chat.say('Look', { images: [name] });
    await chat.say('And now', { images: [name] });
    expect(sent().map((text) => text.split(PIXEL).length - 1)).toEqual([1, 0, 2, 1]);
    expect((await chat.last('note')).text).toMatch(/left out.*5 MB/);
  });

  test('a prompt that is longer than the settings say is summarised, once', async () => {
    const { id: modelId } = await world.model.addTo(world.admin, 'openai', { name: 'Overstated' });
    const chat = await startChat(world.member, { modelId });
    const refusal = { status: 400, text: "This model's maximum context length is 32768 tokens." };
    world.model.script(
      { text: 'Noted.' },
      refusal,
      { text: 'A summary.' },
      { text: 'Yes.' },
      refusal,
      refusal,
    );
    await chat.say('word '.repeat(19_000));
    await chat.say('Two');
    expect(world.model.requests[3].said[0]).toContain('A summary.');
    await chat.say('Three');
    expect((await chat.events('turn-ended')).map(({ outcome }) => outcome)).toEqual([
      'done',
      'done',
      'failed',
    ]);
  });

  test('a small model is sent neither a message nor results that it cannot hold', async () => {
    const small = await world.model.addTo(world.admin, 'openai', { name: 'Small', contextTokens: 24_000 });
    const chat = await startChat(world.member, { modelId: small.id });
    const { id } = await world.member.api.notebooks.create({
      name: 'Long',
      cells: Array(9).fill({ kind: 'markdown', source: 'word '.repeat(500) }),
    });
    world.model.script({ calls: Array(5).fill(['read_notebook', { notebook_id: id }]) });
    world.model.always({ text: 'Read.' });
    await chat.say('Read it');
    await chat.say('word '.repeat(19_000));
    expect(await chat.last('result')).toMatchObject({ status: 'done', cut: true });
    expect((await chat.last('turn-ended')).error.message).toMatch(/last message.*Small holds 24,000/);
    await chat.say('Then less');
    expect((await chat.last('turn-ended')).outcome).toBe('done');
    expect(
      Math.max(...world.model.requests.map(({ body }) => JSON.stringify(body).length / 3.5)),
    ).toBeLessThan(24_000);
  });
});
