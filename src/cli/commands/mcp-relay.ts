// Carries MCP messages between stdio and the server's endpoint as they are, so the two cannot differ.
import {
  INTERNAL_ERROR,
  isJSONRPCNotification,
  isJSONRPCRequest,
  isJSONRPCResponse,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { messageOf } from '../../common/errors.ts';
import { MCP_PATH } from '../../common/mcp/paths.ts';
import { serverOf } from '../connection.ts';
import type { Login } from '../saved-login.ts';

/** Resolves when the client has gone. */
export async function relay(login: Login): Promise<void> {
  const { headers, fetch } = serverOf(login);
  const local = new StdioServerTransport();
  const remote = new StreamableHTTPClientTransport(new URL(MCP_PATH, login.url), {
    requestInit: { headers },
    fetch,
  });
  const pending = new Map<RequestId | undefined, AbortController>();

  function fail(id: RequestId, message: string): void {
    if (pending.delete(id)) void local.send({ jsonrpc: '2.0', id, error: { code: INTERNAL_ERROR, message } });
  }

  async function forwardRequest(request: JSONRPCRequest): Promise<void> {
    const cancelled = new AbortController();
    pending.set(request.id, cancelled);
    const onRequestStreamEnd = (): void =>
      fail(request.id, `The connection to ${login.url} broke. Some of the call may have been done.`);
    await remote
      .send(request, { requestSignal: cancelled.signal, onRequestStreamEnd })
      .catch((error: unknown) => fail(request.id, explain(error, login.url)));
  }

  async function forward(message: JSONRPCMessage): Promise<void> {
    if (isJSONRPCRequest(message)) return forwardRequest(message);
    if (!isJSONRPCNotification(message) || message.method !== 'notifications/cancelled')
      return remote.send(message);
    // Over HTTP a call is cancelled by hanging up on it.
    const id = message.params?.requestId as RequestId | undefined;
    const call = pending.get(id);
    pending.delete(id);
    call?.abort();
  }

  local.onmessage = (message) =>
    void forward(message).catch((error) => console.error(explain(error, login.url)));
  remote.onmessage = (message) => {
    if (isJSONRPCResponse(message) && !pending.delete(message.id)) return;
    const version = 'result' in message ? message.result.protocolVersion : undefined;
    if (typeof version === 'string') remote.setProtocolVersion(version);
    void local.send(message);
  };

  const closed = new Promise<void>((resolve) => {
    local.onclose = resolve;
  });
  await remote.start();
  await local.start();
  await closed;
  // Nobody is left to answer.
  pending.clear();
  remote.onmessage = undefined;
  await remote.close();
}

function explain(error: unknown, url: string): string {
  const { status } = error as { status?: number };
  if (status === 401)
    return `${url} does not accept your login. Run \`aether login ${url}\`, then restart this server.`;
  return `Aether at ${url} ${status ? `answered ${status}` : 'did not answer'}: ${messageOf(error)}`;
}
