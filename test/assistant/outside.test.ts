import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { newId } from '../../src/common/ids.ts';
import { addOutsider, share } from '../support/people.ts';
import { startChat, withAssistant } from './chats.ts';
import { HEADERS, SECRET, startMcpServer, startPeer } from './outside.ts';

const refusal = (code, text = '') => ({ code, message: expect.stringContaining(text) });
const saying = (status, text) => ({ status, text: expect.stringContaining(text) });

/** Names have only the addresses given here, so nothing is looked up. */
const addresses = { 'inner.test': ['10.0.0.8'], 'moved.test': ['127.0.0.1'] };
const world = withAssistant({
  env: { AETHER_TOOL_ALLOWED_DOMAINS: '127.0.0.1, inner.test, moved.test' },
  resolve: async (host) => addresses[host] ?? [],
});

async function sharedAssistant(verb, addon) {
  const { id } = await world.admin.api.assistants.create({ name: newId(), tools: ['search'] });
  await share(world.admin, id, world.member, ['view', 'use']);
  await world.admin.api.addons[verb]({ id, headers: HEADERS, ...addon });
  return id;
}

async function calling(assistantId, calls, settings = {}) {
  world.model.script({ calls }, { text: 'Done' });
  const chat = await startChat(world.member, { assistantId, ...settings });
  await chat.say('Go');
  return chat;
}

describe('a webhook', () => {
  const fields = [{ name: 'text' }, { name: 'level', type: 'integer', required: false }];
  async function withWebhook(answer, more = {}) {
    const peer = await startPeer(answer);
    onTestFinished(peer.stop);
    const webhook = { name: 'page', description: 'Pages someone', url: peer.url, fields, ...more };
    return { peer, webhook, id: await sharedAssistant('saveWebhook', webhook) };
  }
  const page = [['webhook_page', { text: 'a&b=c', level: 2 }]];
  const unattended = { auto_approve_tools: true };

  test('waits for approval, keeps its headers and path secret, and is audited as the member’s', async () => {
    const { id, peer } = await withWebhook(
      (request) => new Response(`Hello ${request.headers.get('authorization')}`),
    );
    await (await calling(id, page)).respond({ approved: false });
    const chat = await calling(id, page);
    expect(peer.requests).toEqual([]);
    await chat.respond({ approved: true });
    expect(peer.requests).toMatchObject([{ method: 'POST', body: '{"text":"a&b=c","level":2}' }]);
    expect(await chat.last('result')).toMatchObject(saying('done', 'Hello Bearer (hidden)'));
    const seen = JSON.stringify([await chat.events(), await world.member.api.addons.list({ id })]);
    expect(seen).not.toMatch(/private-path|secret-of/);
    const stored = await world.server.platform.store.db.selectFrom('assistant_addons').selectAll().execute();
    expect(JSON.stringify([stored, await world.admin.api.addons.list({ id })])).not.toContain(SECRET);
    expect((await world.admin.api.audit.list({ operation: 'addons.call' })).items).toMatchObject([
      { actor: { id: world.member.id }, via: { chatId: chat.id }, details: { tool: 'webhook_page' } },
    ]);
  });

  test('puts fields in the query for GET, cuts an endless answer, and follows no redirect', async () => {
    const endless = new ReadableStream({ pull: (stream) => stream.enqueue(Buffer.alloc(10_000, 'x')) });
    const answers = [
      new Response(endless),
      new Response(null, { status: 307, headers: { location: '/other' } }),
    ];
    const { id, peer } = await withWebhook(() => answers.shift(), { method: 'GET' });
    const chat = await calling(id, [...page, ...page, ['webhook_page', { text: 1 }]], unattended);
    expect(await chat.events('result')).toMatchObject([
      saying('done', '[Cut'),
      saying('failed', '307'),
      saying('failed', 'text'),
    ]);
    expect(peer.requests.map(({ url }) => url)).toEqual(
      Array(2).fill('/private-path?text=a%26b%3Dc&level=2'),
    );
  });

  test('is not called if it was changed while it waited', async () => {
    const { id, peer } = await withWebhook(() => new Response());
    const chat = await calling(id, page);
    await world.admin.api.addons.delete({ id, name: 'page' });
    await chat.respond({ approved: true });
    expect([await chat.last('result'), peer.requests]).toMatchObject([
      saying('failed', 'changed or removed'),
      [],
    ]);
  });

  test('is checked against the listed hosts and the guard when saved, and again when called', async () => {
    const { id, webhook, peer } = await withWebhook(() => new Response());
    await share(world.admin, id, world.member, ['view', 'use', 'edit']);
    const move = ({ api }, url, more = {}) =>
      api.addons.saveWebhook({ id, ...webhook, replaces: 'page', url, ...more });
    await expect(move(world.admin, 'https://other.test/')).rejects.toMatchObject(
      refusal('address_refused', 'other.test'),
    );
    await expect(move(world.member, `${peer.url}/2`)).rejects.toMatchObject(
      refusal('invalid_input', 'headers'),
    );
    await expect(move(world.member, 'http://inner.test/', { headers: {} })).rejects.toMatchObject(
      refusal('address_refused', 'private'),
    );

    await move(world.admin, peer.url.replace('127.0.0.1', 'moved.test'), { headers: {} });
    addresses['moved.test'] = ['0.0.0.0'];
    expect(await (await calling(id, page, unattended)).last('result')).toMatchObject(
      saying('refused', 'never connects'),
    );
    world.server.platform.config.toolAllowedDomains.pop();
    expect(await (await calling(id, page, unattended)).last('result')).toMatchObject(
      saying('refused', 'ALLOWED_DOMAINS'),
    );
    expect(peer.requests).toEqual([]);
  });
});

describe('an MCP server', () => {
  async function withServer(more = {}) {
    const peer = await startMcpServer();
    onTestFinished(peer.stop);
    return { peer, id: await sharedAssistant('saveServer', { name: 'tracker', url: peer.url, ...more }) };
  }

  test('has its tools named apart, and called only once approved, in a session that ends with the turn', async () => {
    const { id, peer } = await withServer();
    const chat = await calling(id, [['mcp_tracker__search', { text: 'bugs' }]]);
    expect(world.model.requests[0].tools.slice(0, 4)).toEqual([
      'search',
      'mcp_tracker__search',
      expect.stringMatching(/^mcp_tracker__tickets_close_\w{8}$/),
      'mcp_tracker__tickets_close',
    ]);
    expect(peer.calls).toEqual([]);
    await chat.respond({ approved: true });
    expect(await chat.last('result')).toMatchObject({ status: 'done', text: 'Found bugs with (hidden)' });
    await expect.poll(() => peer.sessions.size).toBe(0);
  });

  test('fails or runs out of time as a result, and offers only the chosen tools', async () => {
    const { id } = await withServer({ tools: ['tickets.close'] });
    world.model.script(({ tools }) => ({ calls: [[tools[1], {}]] }), { text: 'Done' });
    const chat = await startChat(world.member, { assistantId: id, auto_approve_tools: true });
    await chat.say('Go');
    expect(await chat.last('result')).toMatchObject(saying('failed', 'Already closed'));
    expect(world.model.requests[0].tools.filter((name) => name.startsWith('mcp_'))).toHaveLength(1);
    const slow = await withServer({ timeoutMs: 50 });
    const hung = await calling(slow.id, [['mcp_tracker__tickets_close', {}]], { auto_approve_tools: true });
    expect((await hung.last('result')).status).toBe('timed_out');
  });

  test('may speak only the newest protocol, and cannot flood the server', async () => {
    const handler = createMcpHandler(
      () => {
        const server = new McpServer({ name: 'modern', version: '1' });
        server.registerTool('say', { inputSchema: z.object({ length: z.int() }) }, ({ length }) => ({
          content: [{ type: 'text', text: 'x'.repeat(length) }],
        }));
        return server;
      },
      { legacy: 'reject' },
    );
    const peer = await startPeer((request) => handler.fetch(request));
    onTestFinished(peer.stop);
    const id = await sharedAssistant('saveServer', { name: 'modern', url: peer.url });
    const calls = [2, 40_000, 9_000_000].map((length) => ['mcp_modern__say', { length }]);
    const chat = await calling(id, calls, { auto_approve_tools: true });
    expect(await chat.events('result')).toMatchObject([
      { text: 'xx' },
      { cut: true },
      saying('failed', 'more than 8'),
    ]);
  });

  test('is never given to a subagent', async () => {
    const { id, peer } = await withServer();
    world.model.always({ text: 'Done' });
    await calling(id, [['spawn_subagents', { tasks: [{ title: 'Look', task: 'Look' }] }]]);
    expect(world.model.requests[1].tools).toEqual(['search']);
    expect(peer.requests.filter(({ body }) => body.includes('"tools/list"'))).toHaveLength(1);
  });

  test('costs the turn a note when it is down', async () => {
    const { id, peer } = await withServer();
    await peer.stop();
    const chat = await calling(id, [['search', { query: 'anything' }]]);
    expect((await chat.last('note')).text).toMatch(/without the MCP server tracker. Cannot reach/);
    expect(await chat.last('turn-ended')).toMatchObject({ outcome: 'done' });
  });

  test('is tested with its saved headers, which go to no other address', async () => {
    const { id, peer } = await withServer();
    const tryIt = (more) => world.admin.api.addons.testServer({ id, name: 'tracker', ...more });
    expect((await tryIt({})).items[0]).toEqual({ name: 'search', description: 'Finds tickets' });
    await expect(tryIt({ url: `${peer.url}/2` })).rejects.toMatchObject(refusal('invalid_input', 'headers'));
    await expect(tryIt({ headers: {} })).rejects.toMatchObject({
      ...refusal('connection_failed', '401'),
      remedy: expect.stringContaining('headers'),
    });
    await expect(world.member.api.addons.testServer({ id, name: 'tracker' })).rejects.toMatchObject(
      refusal('forbidden'),
    );
  });
});

test('an org admin cannot point a model or an MCP server at a private network', async () => {
  const outsider = await addOutsider(world.admin);
  const url = 'http://inner.test/v1';
  const refused = refusal('address_refused', 'private');
  await expect(outsider.api.addons.testServer({ id: 'analyst', url })).rejects.toMatchObject(refused);
  for (const provider of ['anthropic', 'openai']) {
    const { id } = await outsider.api.models.create({ name: provider, provider, model: 'any', baseUrl: url });
    await expect(outsider.api.models.test({ id })).rejects.toMatchObject(refused);
    const chat = await startChat(outsider, { modelId: id });
    await chat.say('Hello');
    expect(await chat.last('turn-ended')).toMatchObject({ outcome: 'failed', error: refused });
  }
});
