import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { CALL_INPUTS, type Verb } from '../common/coordination/calls.ts';
import { HELPER_COMMAND } from '../common/coordination/limits.ts';
import { VERSION } from '../common/version.ts';
import { ask, call, DESCRIPTIONS, readInbox } from './calling.ts';

/** Under the minute that MCP clients give a call. */
const ASK_WAIT_SECONDS = 45;

const wait = z.int().min(0).max(3600).optional().describe('How many seconds to wait');

function perform(verb: Verb, { wait, ...input }: { wait?: number; ack?: string[] }): Promise<unknown> {
  if (verb === 'ask') return ask(input, wait ?? ASK_WAIT_SECONDS);
  return verb === 'inbox' ? readInbox(input.ack ?? [], wait ?? 0) : call(verb, input);
}

export async function serveMcp(): Promise<void> {
  const server = new McpServer({ name: HELPER_COMMAND, version: VERSION });
  for (const verb of Object.keys(CALL_INPUTS) as Verb[]) {
    const own: z.ZodObject = CALL_INPUTS[verb];
    const inputSchema = verb === 'ask' || verb === 'inbox' ? own.extend({ wait }) : own;
    const annotations = { readOnlyHint: verb === 'status', destructiveHint: false };
    server.registerTool(
      verb,
      { description: DESCRIPTIONS[verb], inputSchema, annotations },
      async (input) => ({
        content: [{ type: 'text', text: JSON.stringify(await perform(verb, input)) }],
      }),
    );
  }
  await server.connect(new StdioServerTransport());
}
