import { beforeAll, describe, expect, test } from 'vitest';
import { heldReply, PROVIDERS } from '../support/model.ts';
import { follow, startChat, withAssistant } from './chats.ts';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const world = withAssistant();

describe.each(PROVIDERS)('a model that speaks %s', (provider) => {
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
      openai: {
        headers: { authorization: 'Bearer test-key' },
        body: {
          reasoning_effort: 'high',
          stream_options: { include_usage: true },
          messages: [
            {},
            { content: [{ image_url: { url: `data:image/png;base64,${PIXEL}` } }, {}] },
            {},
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
    expect((await chat.say('Add a cell')).state).toBe('idle');
    expect(await chat.last('turn-ended')).toMatchObject({ outcome });
    expect([(await chat.last('reply')).parts, await cells()]).toEqual([
      [{ type: 'text', text: 'Adding it.' }],
      [],
    ]);
    await chat.say('Go on');
    expect((await chat.last('turn-ended')).outcome).toBe('done');
  });

  test('malformed arguments and unknown tools are results that the model can correct', async () => {
    const { chat, cells, addCell } = await inNotebook();
    const calls = [
      ['create_cell', '{"notebook_id": "x", "sou'],
      ['create_cell', { source: 7, name: null }],
      ['drop_all', {}],
    ];
    world.model.script({ calls }, { calls: [addCell] }, { text: 'Done.' });
    await chat.say('Add a cell');
    expect(world.model.requests[1].results).toEqual([
      expect.stringContaining('not a JSON object'),
      expect.stringContaining('notebook_id: is required'),
      expect.stringContaining('There is no tool drop_all'),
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
