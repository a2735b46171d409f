// Peers on loopback for an assistant's outside tools.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { McpServer, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { listen } from '../support/listening.ts';

export const SECRET = 'secret-of-the-author';
export const HEADERS = { Authorization: `Bearer ${SECRET}` };

/** Keeps each request, and answers it with what `answer` makes of it. */
export async function startPeer(answer: (request: Request) => Response | Promise<Response>) {
  const requests = [];
  const server = createServer(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const body = String(await buffer(incoming));
    requests.push({ method, url, headers, body });
    const response = await answer(
      new Request(`http://127.0.0.1${url}`, { method, headers, body: body || undefined }),
    );
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    Readable.from(response.body ?? []).pipe(outgoing);
  });
  const { port, stop } = await listen(server);
  return { url: `http://127.0.0.1:${port}/private-path`, requests, stop };
}

/** A server of the official SDK, with sessions, which wants `HEADERS`. */
export async function startMcpServer() {
  const sessions = new Map();
  const calls = [];
  const says = (text) => ({ content: [{ type: 'text', text }] });
  async function newSession() {
    const server = new McpServer({ name: 'tracker', version: '1' });
    const search = {
      description: 'Finds tickets',
      inputSchema: z.object({ text: z.string() }),
      annotations: { readOnlyHint: true },
    };
    server.registerTool('search', search, ({ text }) => {
      calls.push(text);
      return says(`Found ${text} with ${SECRET}`);
    });
    server.registerTool('tickets.close', {}, () => ({ ...says('Already closed'), isError: true }));
    server.registerTool('tickets_close', {}, () => new Promise(() => undefined));
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, transport),
      onsessionclosed: (id) => sessions.delete(id),
    });
    await server.connect(transport);
    return transport;
  }
  const peer = await startPeer(async (request) => {
    if (request.headers.get('authorization') !== HEADERS.Authorization)
      return new Response('Who?', { status: 401 });
    return (sessions.get(request.headers.get('mcp-session-id')) ?? (await newSession())).handleRequest(
      request,
    );
  });
  return { ...peer, sessions, calls };
}
