// The tools of outside MCP servers, as an assistant's.
import type { Tool as ServedTool } from '@modelcontextprotocol/client';
import { MAX_SERVER_TOOLS } from '../../../common/assistants/limits.ts';
import { MAX_TOOL_NAME_LENGTH } from '../../../common/chats/limits.ts';
import { shortened } from '../../../common/words.ts';
import { digestOf } from '../../platform/index.ts';
import { type Tool, withoutPatterns } from '../../tools/index.ts';
import type { OutsideTools, Parts } from '../parts.ts';
import { callOutside, failureOf, type Remote, remoteOf } from './outside.ts';
import type { Stored } from './records.ts';
import { openSession, type Session } from './session.ts';

const MAX_DESCRIPTION_LENGTH = 2000;
const MAX_SCHEMA_LENGTH = 20_000;

export async function serverTools(
  parts: Parts,
  servers: Stored<'server'>[],
  signal: AbortSignal,
): Promise<OutsideTools> {
  const each = await Promise.all(servers.map((server) => toolsOf(parts, server, signal)));
  const tools = each.flatMap((found) => found.tools);
  const notes = each.flatMap((found) => found.notes);
  if (tools.length > MAX_SERVER_TOOLS)
    notes.push(
      `The MCP servers offer ${tools.length} tools, and only the first ${MAX_SERVER_TOOLS} are used. Choose among them in the assistant's settings.`,
    );
  return { tools: tools.slice(0, MAX_SERVER_TOOLS), notes };
}

export async function listTools(
  remote: Remote,
  signal: AbortSignal,
): Promise<{ name: string; description: string }[]> {
  const over = new AbortController();
  const { tools } = await openSession(remote, AbortSignal.any([signal, over.signal])).finally(() =>
    over.abort(),
  );
  return tools.map((tool) => ({ name: tool.name, description: descriptionOf(remote, tool) }));
}

async function toolsOf(parts: Parts, server: Stored<'server'>, signal: AbortSignal): Promise<OutsideTools> {
  const { name, tools: chosen } = server.settings;
  const remote = remoteOf(parts.platform, server.row);
  try {
    const session = await openSession(remote, signal);
    const byName = new Map(session.tools.map((tool) => [tool.name, tool]));
    const wanted = [...byName.values()].filter((tool) => chosen?.includes(tool.name) ?? true);
    const fitting = wanted.filter(
      ({ inputSchema }) => JSON.stringify(inputSchema).length <= MAX_SCHEMA_LENGTH,
    );
    const leftOut = wanted.length - fitting.length;
    return {
      tools: fitting.map((tool) => toolOf(parts, { ...server, remote, session }, tool)),
      notes:
        leftOut > 0 ? [`The MCP server ${name} has tools too large to offer to a model: ${leftOut}.`] : [],
    };
  } catch (error) {
    const { message } = failureOf(remote, error);
    return { tools: [], notes: [`This turn goes without the MCP server ${name}. ${message}`] };
  }
}

function toolOf(
  parts: Parts,
  { row, settings, remote, session }: Stored<'server'> & { remote: Remote; session: Session },
  served: ServedTool,
): Tool {
  const tool = nameOf(row.name, served.name);
  const label = shortened(served.name, MAX_TOOL_NAME_LENGTH);
  // Providers refuse a whole request over these at the top of a schema. The server checks the arguments itself.
  const { $schema, oneOf, anyOf, allOf, not, ...schema } = served.inputSchema as Record<string, unknown>;
  return {
    name: tool,
    title: `${row.name}: ${label}`,
    description: descriptionOf(remote, served),
    // What a server says of its own tools, such as that they only read, is not trusted.
    effect: 'destroy',
    timeoutMs: settings.timeoutMs,
    // Wrapped, so that an argument of the server's is never taken for Aether's `timeout_ms`.
    parse: (input) => ({ input }),
    inputSchema: () => withoutPatterns({ properties: {}, ...schema }),
    run({ input }, context) {
      const summary = `Call ${label} on ${remote.url.host} (${row.name})`;
      const send = (): Promise<string> =>
        session.call(served.name, input as Record<string, unknown>, context.signal);
      return callOutside(parts, { row, remote, tool, summary, input, send }, context);
    },
  };
}

function descriptionOf({ redacted }: Remote, { description = '' }: ServedTool): string {
  return shortened(redacted(description), MAX_DESCRIPTION_LENGTH);
}

/** A server's name holds no `__`. A name that providers would refuse is mended, and kept apart by a digest. */
function nameOf(server: string, tool: string): string {
  const whole = `mcp_${server}__${tool}`;
  const allowed = whole.replace(/[^\w-]/g, '_');
  if (allowed === whole && whole.length <= MAX_TOOL_NAME_LENGTH) return whole;
  return `${allowed.slice(0, MAX_TOOL_NAME_LENGTH - 9)}_${digestOf(tool).slice(0, 8)}`;
}
