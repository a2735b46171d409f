// A connection to an outside MCP server, through the official client.
import {
  Client,
  type JsonSchemaValidator,
  type Tool as ServedTool,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { MAX_BUDGET_MS } from '../../../common/assistants/limits.ts';
import { formatBytes } from '../../../common/bytes.ts';
import { AetherError } from '../../../common/errors.ts';
import { VERSION } from '../../../common/version.ts';
import { boundedAnswer } from '../../platform/index.ts';
import { failureOf, type Remote } from './outside.ts';

const PATIENCE_MS = 10_000;
const FAREWELL_MS = 2000;
const MAX_ANSWER_BYTES = 8 * 2 ** 20;

export interface Session {
  tools: ServedTool[];
  call(name: string, input: Record<string, unknown>, signal: AbortSignal): Promise<string>;
}

/** It lasts until `signal` aborts, which it must, also if this throws. */
export async function openSession(remote: Remote, signal: AbortSignal): Promise<Session> {
  signal.throwIfAborted();
  const transport = new StreamableHTTPClientTransport(remote.url, {
    fetch: async (url, init) => bounded(remote, await remote.fetch(url, init)),
    requestInit: { headers: remote.headers },
  });
  const client = new Client(
    { name: 'aether', version: VERSION },
    {
      versionNegotiation: { mode: 'auto' },
      // Answers only become text. Checking them would run a stranger's patterns on the server's event loop.
      jsonSchemaValidator: { getValidator: acceptingAnything },
    },
  );
  signal.addEventListener('abort', () => void close(client, transport), { once: true });
  const patience = AbortSignal.timeout(PATIENCE_MS);
  const options = { signal: AbortSignal.any([signal, patience]) };
  // The client does not heed a signal in all parts of its handshake, but closing ends them.
  const giveUp = (): void => void client.close();
  patience.addEventListener('abort', giveUp);
  try {
    await client.connect(transport, options);
    const { tools } = await client.listTools(undefined, options);
    return { tools, call: (...given) => callTool(client, remote, ...given) };
  } catch (error) {
    if (!patience.aborted) throw failureOf(remote, error);
    throw new AetherError('timed_out', `${remote.url.host} did not answer in ${PATIENCE_MS / 1000} seconds.`);
  } finally {
    patience.removeEventListener('abort', giveUp);
  }
}

function acceptingAnything<Data>(): JsonSchemaValidator<Data> {
  return (data) => ({ valid: true, data: data as Data, errorMessage: undefined });
}

/** A server that misses the farewell forgets the session by itself. */
async function close(client: Client, transport: StreamableHTTPClientTransport): Promise<void> {
  const timer = setTimeout(() => void client.close(), FAREWELL_MS).unref();
  await Promise.allSettled([transport.terminateSession()]);
  clearTimeout(timer);
  await client.close();
}

function bounded({ url }: Remote, response: Response): Response {
  const message = `${url.host} answered with more than ${formatBytes(MAX_ANSWER_BYTES)}.`;
  return boundedAnswer(response, MAX_ANSWER_BYTES, () => new AetherError('too_large', message));
}

async function callTool(
  client: Client,
  remote: Remote,
  name: string,
  input: Record<string, unknown>,
  signal: AbortSignal,
): Promise<string> {
  const { content, structuredContent, isError } = await client.callTool(
    { name, arguments: input },
    { signal, timeout: 2 * MAX_BUDGET_MS },
  );
  const texts = content.map((part) => {
    if (part.type === 'text') return part.text;
    if (part.type === 'resource_link') return `${part.name}: ${part.uri}`;
    if (part.type === 'resource' && 'text' in part.resource) return part.resource.text;
    return `[Left out: ${part.type}, which is not text]`;
  });
  const text = texts.join('\n') || JSON.stringify(structuredContent) || 'It answered with nothing.';
  if (isError) throw new AetherError('connection_failed', remote.redacted(text));
  return text;
}
