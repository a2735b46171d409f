// A scripted language model on loopback, which speaks the streaming formats of Anthropic and of OpenAI.
import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { listen } from './listening.ts';
import type { Person } from './people.ts';

export type Provider = 'anthropic' | 'openai' | 'openai-responses';
export const PROVIDERS: Provider[] = ['anthropic', 'openai'];
const PATHS = { '/v1/messages': 'anthropic', '/v1/responses': 'openai-responses' };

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
    const provider = PATHS[request.url] ?? 'openai';
    const asked = { provider, headers: request.headers, ...read(await json(request)) } as Asked;
    requests.push(asked);
    const fault = faultIn(provider, asked.body);
    const script = fault ? { status: 400, text: fault } : (scripts.shift() ?? otherwise);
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

/** What real servers are known to refuse a whole request for. */
function faultIn(provider: Provider, { tools = [], ...body }) {
  if (/"pattern":"[^"]*\\[pP]\{/.test(JSON.stringify(tools))) return "A tool's pattern is not a 'regex'.";
  const messages = JSON.stringify(body.messages ?? body.input);
  if (/(?<!\\)\\ud[89a-f]/.test(messages)) return 'The body is not valid JSON: it has a lone surrogate.';
  if (/"name":"(?![\w-]{1,64}")/.test(messages)) return "A call's name does not match the pattern.";
  if (provider !== 'openai') return undefined;
  const speakers = body.messages.filter(({ role, tool_calls }) => /user|assistant/.test(role) && !tool_calls);
  if (speakers.some(({ role }, index) => role !== (index % 2 ? 'assistant' : 'user')))
    return 'Conversation roles must alternate, except for tool calls and results.';
}

function read(body) {
  const messages =
    body.messages ??
    body.input.map((item) => ('output' in item ? { role: 'tool', content: item.output } : item));
  const ofRole = (role) =>
    messages.filter((message) => message.role?.replace('developer', 'system') === role);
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
    const isFlat = provider === 'openai' && reply.status === 400;
    // Some releases of vLLM give their errors no envelope.
    response.end(
      JSON.stringify(
        isFlat ? { object: 'error', message } : { type: 'error', error: { type: 'scripted', message } },
      ),
    );
    return;
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const events = { anthropic: anthropicEvents, openai: openAiEvents, 'openai-responses': responseEvents }[
    provider
  ]({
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
  // As Gemini does.
  const signed = reasoning && { extra_content: { google: { thought_signature: 'signed' } } };
  for (const [index, [name, input]] of calls.entries()) {
    yield chunk({
      tool_calls: [
        {
          index,
          id: `call_${index}`,
          type: 'function',
          ...signed,
          function: { name, arguments: input.slice(0, 5) },
        },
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

async function* responseEvents({ reasoning, text, calls, end, usage, isWhole }) {
  yield { type: 'response.created', response: { id: 'resp_1', created_at: 1, model: 'scripted' } };
  let output_index = 0;
  async function* item(begun, whole, type?: string, pieces = []) {
    yield { type: 'response.output_item.added', output_index, item: begun };
    for await (const delta of pieces)
      yield { type, item_id: begun.id, output_index, content_index: 0, delta };
    const done = { ...begun, ...whole, status: 'completed' };
    yield { type: 'response.output_item.done', output_index: output_index++, item: done };
  }
  if (reasoning) yield* item({ type: 'reasoning', id: 'rs_1', summary: [] }, { encrypted_content: 'sealed' });
  if (text) yield* item({ type: 'message', id: 'msg_1' }, {}, 'response.output_text.delta', text);
  for (const [name, input] of calls) {
    const call = {
      type: 'function_call',
      id: `fc_${output_index}`,
      call_id: `call_${output_index}`,
      name,
      arguments: '',
    };
    yield* item(call, { arguments: input }, 'response.function_call_arguments.delta', [input]);
  }
  if (!isWhole) return;
  const counts = {
    input_tokens: usage.input,
    input_tokens_details: { cached_tokens: usage.cached },
    output_tokens: usage.output,
  };
  yield {
    type: end === 'length' ? 'response.incomplete' : 'response.completed',
    response: {
      usage: counts,
      incomplete_details: end === 'length' ? { reason: 'max_output_tokens' } : null,
    },
  };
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
