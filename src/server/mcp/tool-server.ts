// The catalog, as one client may see and call it.
import {
  type CallToolResult,
  type Tool as ListedTool,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from '@modelcontextprotocol/server';
import type { ToolResult } from '../../common/chats/events.ts';
import type { Scope } from '../../common/mcp/scopes.ts';
import { VERSION } from '../../common/version.ts';
import { shortened } from '../../common/words.ts';
import type { Caller } from '../platform/index.ts';
import { performTool, type Tool } from '../tools/index.ts';
import { INSTRUCTIONS } from './instructions.ts';
import type { McpParts } from './parts.ts';

export interface Visit {
  caller: Caller & Required<Pick<Caller, 'via'>>;
  scopes: readonly Scope[];
  origin: string;
  /** Carries the ids of the requests that this client cancels, whichever replica it tells. */
  cancelTopic: string;
}

/** The SDK's low-level server, since the catalog has its schemas already and parses its own arguments. */
export function createToolServer(parts: McpParts, catalog: Tool[], visit: Visit): Server {
  const server = new Server(
    { name: 'aether', title: 'Aether', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  const lacking = (tool: Tool): Scope[] => scopesOf(tool).filter((scope) => !visit.scopes.includes(scope));

  server.setRequestHandler('tools/list', () => ({
    tools: catalog.filter((tool) => lacking(tool).length === 0).map(listed),
  }));

  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const tool = catalog.find(({ name }) => name === params.name);
    if (!tool)
      throw new ProtocolError(
        ProtocolErrorCode.InvalidParams,
        `No tool is called ${shortened(params.name, 100)}.`,
      );
    if (lacking(tool).length > 0) return refuse(parts, visit, tool, lacking(tool));

    const cancelled = new AbortController();
    const stopListening = parts.platform.bus.subscribe(visit.cancelTopic, (requestId) => {
      if (requestId === String(mcpReq.id)) cancelled.abort();
    });
    const ceiling = tool.readsData ? parts.platform.config.mcpSqlTimeoutMs : undefined;
    const result = await performTool(parts, tool, params.arguments ?? {}, {
      caller: visit.caller,
      signal: AbortSignal.any([mcpReq.signal, cancelled.signal]),
      // The client has asked its person already, going by the tool's hints.
      approve: () => Promise.resolve(),
      timeoutMs: ceiling,
      longestMs: ceiling,
    }).finally(stopListening);
    return answerOf(result, visit.origin);
  });
  return server;
}

/** Never empty, so no tool is open to every token. */
function scopesOf({ effect, readsData }: Tool): Scope[] {
  if (effect === 'read') return [readsData ? 'mcp:query' : 'mcp:read'];
  return readsData ? ['mcp:query', 'mcp:write'] : ['mcp:write'];
}

function listed(tool: Tool): ListedTool {
  const { name, title, description, effect, losesNothing } = tool;
  const readOnlyHint = effect === 'read';
  return {
    name,
    title,
    description,
    inputSchema: tool.inputSchema() as ListedTool['inputSchema'],
    annotations: { title, readOnlyHint, destructiveHint: !readOnlyHint && !losesNothing },
  };
}

async function refuse(
  { platform, gate }: McpParts,
  { caller }: Visit,
  tool: Tool,
  lacking: Scope[],
): Promise<CallToolResult> {
  const details = { tool: tool.name, lacking };
  await platform.store.transact((tx) =>
    gate.audit(tx, { actor: caller, operation: 'apps.callTool', outcome: 'refused', details }),
  );
  const text = `${tool.name} needs ${lacking.join(' and ')}, which the person did not allow. They can connect this app again and allow it.`;
  return { content: [{ type: 'text', text }], isError: true };
}

/** With the address of what was made or changed, for the client to show its person. An agent has no page. */
function answerOf({ status, text, edit, links = [] }: ToolResult, origin: string): CallToolResult {
  const places = [...links, ...(edit ? [edit.resource] : [])]
    .filter(({ type }) => type !== 'agent')
    .map(({ type, id }) => `Open it at ${origin}/${type}s/${id}`);
  return {
    content: [text, ...new Set(places)].map((part) => ({ type: 'text', text: part })),
    isError: status !== 'done',
  };
}
