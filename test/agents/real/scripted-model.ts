// A model that is a script, behind Anthropic's Messages API and OpenAI's Responses API. To each new prompt it
// answers with one shell command, and to that command's result with a summary.
import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** On loopback, but not the address that a sandbox keeps for itself, so it is reached through the proxy. */
export const MODEL_HOST = '127.0.0.2';
export const COMMAND = 'echo edited >> notes.txt';
export const SUMMARY = 'I added a line to notes.txt.';

type Event = { type: string } & Record<string, unknown>;
type Item = { role?: string; type?: string; content?: string | { type: string }[] };
interface Asked {
  model?: string;
  tools?: { name?: string }[];
  messages?: Item[];
  input?: Item[];
}

const REFUSALS = {
  401: { type: 'authentication_error', code: 'invalid_api_key', message: 'The key has expired.' },
  429: {
    type: 'usage_limit_reached',
    code: 'insufficient_quota',
    message: 'The usage limit has been reached.',
  },
};

export async function startScriptedModel() {
  const model = {
    /** Every request that offered a shell, as it came. */
    requests: [] as string[],
    lastKey: '',
    refusal: null as keyof typeof REFUSALS | null,
  };
  let answers = 0;
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const path = new URL(request.url ?? '', 'http://model').pathname;
    if (!/\/(messages|responses)$/.test(path)) return void response.writeHead(404).end('{}');
    if (model.refusal) {
      response.writeHead(model.refusal, { 'content-type': 'application/json', 'x-should-retry': 'false' });
      return void response.end(JSON.stringify({ type: 'error', error: REFUSALS[model.refusal] }));
    }
    const asked: Asked = JSON.parse(body);
    const shell = asked.tools?.find(({ name }) => /^(_?bash|exec_command)$/i.test(name ?? ''))?.name;
    if (shell) model.requests.push(body);
    model.lastKey = String(request.headers['x-api-key'] ?? request.headers.authorization);
    const tool = hasRun(asked) ? undefined : shell;
    const id = `call_${++answers}`;
    stream(response, path.endsWith('/messages') ? messageEvents(asked, id, tool) : responseEvents(id, tool));
  });
  await once(server.listen(0, MODEL_HOST), 'listening');
  return Object.assign(model, {
    url: `http://${MODEL_HOST}:${(server.address() as AddressInfo).port}`,
    stop: () => server.close().closeAllConnections(),
  });
}

/** Whether a tool's result has come since the model last spoke. */
function hasRun({ messages, input }: Asked) {
  const items = messages ?? input ?? [];
  return items
    .slice(items.findLastIndex((item) => item.role === 'assistant') + 1)
    .flatMap((item) => [item, ...(Array.isArray(item.content) ? item.content : [])])
    .some(({ type }) => type === 'tool_result' || type === 'function_call_output');
}

function stream(response: ServerResponse, events: Event[]) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(''));
}

function messageEvents({ model }: Asked, id: string, tool: string | undefined): Event[] {
  const usage = { input_tokens: 1000, output_tokens: 100 };
  const input = JSON.stringify({ command: COMMAND, description: 'Add a line' });
  const [block, delta] = tool
    ? [
        { type: 'tool_use', id, name: tool, input: {} },
        { type: 'input_json_delta', partial_json: input },
      ]
    : [
        { type: 'text', text: '' },
        { type: 'text_delta', text: SUMMARY },
      ];
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [], usage };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ];
}

function responseEvents(id: string, tool: string | undefined): Event[] {
  const item = tool
    ? { type: 'function_call', call_id: id, name: tool, arguments: JSON.stringify({ cmd: COMMAND }) }
    : {
        type: 'message',
        id: `msg_${id}`,
        role: 'assistant',
        content: [{ type: 'output_text', text: SUMMARY }],
      };
  const usage = { input_tokens: 1000, output_tokens: 100, total_tokens: 1100 };
  const writing = [
    { type: 'response.output_item.added', item: { ...item, content: [] } },
    { type: 'response.output_text.delta', delta: SUMMARY },
  ];
  return [
    { type: 'response.created', response: { id } },
    ...(tool ? [] : writing),
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage } },
  ];
}
