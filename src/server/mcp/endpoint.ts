// Streamable HTTP. Each request gets a server of its own and nothing is kept between two, so any replica can answer.
import {
  CLIENT_INFO_META_KEY,
  createMcpHandler,
  isJSONRPCNotification,
  isJSONRPCRequest,
} from '@modelcontextprotocol/server';
import { newId } from '../../common/ids.ts';
import { readJsonObject } from '../platform/index.ts';
import { loadOutsideCatalog } from '../tools/index.ts';
import type { Admitted } from './admission.ts';
import { clientName } from './client-name.ts';
import { type HttpContext, type McpParts, originOf } from './parts.ts';
import { createToolServer, type Visit } from './tool-server.ts';

const MAX_BODY_BYTES = 8 * 2 ** 20;
const SESSION_HEADER = 'mcp-session-id';

export interface Endpoint {
  answer(context: HttpContext, admitted: Admitted): Promise<Response>;
  close(): Promise<void>;
}

export async function createEndpoint(parts: McpParts): Promise<Endpoint> {
  const { platform } = parts;
  const catalog = await loadOutsideCatalog();
  const handler = createMcpHandler(
    ({ authInfo }) => createToolServer(parts, catalog, authInfo?.extra?.visit as Visit),
    {
      // A stream carries keep-alives, without which a proxy would cut a long query off.
      responseMode: 'sse',
      onerror: (error) => platform.log.debug({ err: error }, 'MCP request refused'),
    },
  );

  async function answer(context: HttpContext, admitted: Admitted): Promise<Response> {
    const { req, env } = context;
    const message = req.method === 'POST' ? await readJsonObject(env.incoming, MAX_BODY_BYTES) : undefined;
    const request = isJSONRPCRequest(message) ? message : undefined;
    const isOpening = request?.method === 'initialize';
    const session = isOpening ? newSession(request.params?.clientInfo) : req.header(SESSION_HEADER);
    const claimed = nameIn(request?.params?._meta?.[CLIENT_INFO_META_KEY]) ?? nameInSession(session);

    const visit: Visit = {
      caller: { ...admitted.caller, via: { name: `${admitted.appName ?? clientName(claimed)} (MCP)` } },
      scopes: admitted.scopes,
      origin: originOf(platform, context),
      cancelTopic: `mcp-cancel:${admitted.accessId}:${session ?? ''}`,
    };
    if (isJSONRPCNotification(message) && message.method === 'notifications/cancelled')
      platform.bus.publish(visit.cancelTopic, String(message.params?.requestId));
    if (isOpening && session) env.outgoing.setHeader(SESSION_HEADER, session);

    const authInfo = { token: '', clientId: admitted.accessId, scopes: [...visit.scopes], extra: { visit } };
    return handler.fetch(req.raw, { authInfo, parsedBody: message });
  }

  return { answer, close: handler.close };
}

function nameIn(clientInfo: unknown): unknown {
  const { title, name } = (clientInfo ?? {}) as { title?: unknown; name?: unknown };
  return title ?? name;
}

/**
 * Before the protocol's 2026 revision a client names itself only once, and cancels a call from another request. It
 * repeats its session id in each, so that holds its name and tells its calls from another's. The id grants nothing.
 */
function newSession(clientInfo: unknown): string {
  return `${newId()}.${Buffer.from(clientName(nameIn(clientInfo))).toString('base64url')}`;
}

function nameInSession(session = ''): string {
  return Buffer.from(session.split('.')[1] ?? '', 'base64url').toString();
}
