// A scripted language model on loopback, which speaks the streaming formats of Anthropic and of OpenAI.
import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen } from './listening.ts';
import type { Person } from './people.ts';

export type Provider = 'anthropic' | 'openai';
export const PROVIDERS: Provider[] = ['anthropic', 'openai'];

export interface Reply {
  reasoning?: string;
  /** Each piece is sent as it comes, so an async generator can hold the stream open. */
  text?: string | Iterable<string> | AsyncIterable<string>;
  /** A tool's name and its arguments. A string is sent as it is. */
  calls?: [string, unknown][];
  /** `length`: the token limit. `reset` and `silence`: the stream is cut, or ends, too soon. */
  end?: 'length' | 'reset' | 'silence';
  /** Answers with this HTTP error instead. */
  status?: number;
  usage?: { input?: number; cached?: number; output?: number };
}

export interface Asked {
  provider: Provider;
  headers: Record<string, string>;
  /** As it came over the wire. */
  body;
  system: string;
  tools: string[];
  /** The text of each message from the person, and of each tool result, in order. */
  said: string[];
  results: string[];
}

export type Script = Reply | ((asked: Asked) => Reply | Promise<Reply>);

export async function startModel() {
  const scripts: Script[] = [];
  const requests: Asked[] = [];
  let otherwise: Script = { status: 418 };
  const server = createServer(async (request, response) => {
    const provider = request.url === '/v1/messages' ? 'anthropic' : 'openai';
    const asked = { provider, headers: request.headers, ...read(await json(request)) } as Asked;
    requests.push(asked);
    const script = scripts.shift() ?? otherwise;
    await answer(response, provider, typeof script === 'function' ? await script(asked) : script);
  });
  const { port, stop } = await listen(server);
  const baseUrl = `http://127.0.0.1:${port}/v1`;
  return {
    baseUrl,
    requests,
    stop,
    /** Forgets all before, and answers the next requests with these, in order. */
    script(...next: Script[]) {
      scripts.splice(0, scripts.length, ...next);
      requests.length = 0;
    },
    /** For every request that has no script. */
    always(script: Script) {
      otherwise = script;
    },
    addTo: (admin: Person, provider: Provider, settings = {}) =>
      admin.api.models.create({
        name: provider,
        provider,
        baseUrl,
        model: 'scripted',
        apiKey: 'test-key',
        ...settings,
      }),
  };
}

export type ScriptedModel = Awaited<ReturnType<typeof startModel>>;

function textOf(content) {
  return typeof content === 'string' ? content : content.flatMap((part) => part.text ?? []).join('\n');
}

function read(body) {
  const ofRole = (role) => body.messages.filter((message) => message.role === role);
  const parts = ofRole('user').flatMap(({ content }) =>
    typeof content === 'string' ? { text: content } : content,
  );
  const results = [...ofRole('tool'), ...parts.filter(({ type }) => type === 'tool_result')];
  return {
    body,
    system: textOf(body.system ?? ofRole('system')[0]?.content ?? ''),
    tools: (body.tools ?? []).map((tool) => tool.name ?? tool.function.name),
    said: parts.flatMap((part) => part.text ?? []),
    results: results.map(({ content }) => textOf(content)),
  };
}

async function answer(response: ServerResponse, provider: Provider, reply: Reply) {
  if (reply.status) {
    response.writeHead(reply.status, { 'content-type': 'application/json', 'retry-after': '0' });
    const message = typeof reply.text === 'string' ? reply.text : 'Scripted failure';
    response.end(JSON.stringify({ type: 'error', error: { type: 'scripted', message } }));
    return;
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const events = (provider === 'anthropic' ? anthropicEvents : openAiEvents)({
    ...reply,
    text: typeof reply.text === 'string' ? reply.text.split(/(?<= )/) : reply.text,
    calls: (reply.calls ?? []).map(([name, input]) => [
      name,
      typeof input === 'string' ? input : JSON.stringify(input),
    ]),
    usage: { input: 100, cached: 0, output: 10, ...reply.usage },
    isWhole: reply.end !== 'reset' && reply.end !== 'silence',
  });
  for await (const event of events) {
    const name = event.type ? `event: ${event.type}\n` : '';
    const data = typeof event === 'string' ? event : JSON.stringify(event);
    await new Promise((written) => response.write(`${name}data: ${data}\n\n`, written));
  }
  if (reply.end === 'reset') response.socket?.end();
  else response.end();
}

async function* anthropicEvents({ reasoning, text, calls, end, usage, isWhole }) {
  const counts = {
    input_tokens: usage.input - usage.cached,
    cache_read_input_tokens: usage.cached,
    output_tokens: 1,
  };
  yield {
    type: 'message_start',
    message: {
      id: 'msg_1',
      type: 'message',
      role: 'assistant',
      content: [],
      model: 'scripted',
      usage: counts,
    },
  };
  let index = 0;
  async function* block(content_block, pieces, deltaOf) {
    yield { type: 'content_block_start', index, content_block };
    for await (const piece of pieces) yield { type: 'content_block_delta', index, delta: deltaOf(piece) };
    yield { type: 'content_block_stop', index: index++ };
  }
  if (reasoning) {
    const deltas = [
      { type: 'thinking_delta', thinking: reasoning },
      { type: 'signature_delta', signature: 'signed' },
    ];
    yield* block({ type: 'thinking', thinking: '' }, deltas, (delta) => delta);
  }
  if (text) yield* block({ type: 'text', text: '' }, text, (piece) => ({ type: 'text_delta', text: piece }));
  for (const [name, input] of calls) {
    const start = { type: 'tool_use', id: `toolu_${index}`, name, input: {} };
    yield* block(start, [input.slice(0, 5), input.slice(5)], (partial_json) => ({
      type: 'input_json_delta',
      partial_json,
    }));
  }
  if (!isWhole) return;
  const stop_reason = end === 'length' ? 'max_tokens' : calls.length > 0 ? 'tool_use' : 'end_turn';
  yield {
    type: 'message_delta',
    delta: { stop_reason, stop_sequence: null },
    usage: { output_tokens: usage.output },
  };
  yield { type: 'message_stop' };
}

async function* openAiEvents({ reasoning, text, calls, end, usage, isWhole }) {
  const head = { id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model: 'scripted' };
  const chunk = (delta, finish_reason = null) => ({ ...head, choices: [{ index: 0, delta, finish_reason }] });
  yield chunk({ role: 'assistant', content: '' });
  if (reasoning) yield chunk({ reasoning_content: reasoning });
  for await (const content of text ?? []) yield chunk({ content });
  for (const [index, [name, input]] of calls.entries()) {
    yield chunk({
      tool_calls: [
        { index, id: `call_${index}`, type: 'function', function: { name, arguments: input.slice(0, 5) } },
      ],
    });
    yield chunk({ tool_calls: [{ index, function: { arguments: input.slice(5) } }] });
  }
  if (!isWhole) return;
  yield chunk({}, end ?? (calls.length > 0 ? 'tool_calls' : 'stop'));
  const counts = {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    prompt_tokens_details: { cached_tokens: usage.cached },
  };
  yield { ...head, choices: [], usage: counts };
  yield '[DONE]';
}

/** A reply that says `first`, and holds its stream open until `finish` gives the rest. */
export function heldReply(first: string, more: Omit<Reply, 'text'> = {}) {
  let finish: (rest?: string) => void = () => {};
  const rest = new Promise<string | undefined>((resolve) => {
    finish = resolve;
  });
  async function* text() {
    yield first;
    yield (await rest) ?? '';
  }
  return { reply: { ...more, text: text() }, finish };
}
