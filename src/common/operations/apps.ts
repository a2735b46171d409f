import * as z from 'zod';
import { SCOPES } from '../mcp/scopes.ts';
import { noun } from './contract.ts';
import { done, id, listOf, noInput, timestamp } from './fields.ts';

const scopes = z.array(z.enum(SCOPES)).max(SCOPES.length);
const appName = z.string().describe('What the app calls itself; nobody has checked it');

const app = z.object({
  id,
  name: appName,
  returnsTo: z.string().describe('Where its access was sent'),
  scopes,
  createdAt: timestamp,
  lastUsedAt: timestamp,
});
export type App = z.infer<typeof app>;

const request = z.string().max(16_000).describe('The query string of an OAuth authorization request');

const appRequest = z.object({
  name: appName,
  returnsTo: z.string(),
  isLocal: z.boolean().describe("Whether that address is a program on the person's own device"),
  scopes: scopes.describe('What it asks for'),
});
export type AppRequest = z.infer<typeof appRequest>;

const apps = noun('apps', {
  list: {
    route: 'GET /apps',
    summary: 'List the MCP clients that you have let in through OAuth',
    input: noInput,
    output: listOf(app).extend({
      mcpUrl: z.string().describe('The address to give a client'),
      oauth: z.boolean().describe('Whether this server lets clients sign in through OAuth'),
    }),
    cli: { columns: ['id', 'name', 'scopes', 'lastUsedAt'] },
  },
  revoke: {
    route: 'DELETE /apps/{id}',
    summary: 'Disconnect an MCP client',
    input: z.object({ id }),
    output: done,
  },
  inspect: {
    route: 'POST /apps/inspect',
    summary: 'Show what an MCP client asks for, as the consent page does',
    input: z.object({ request }),
    output: appRequest,
    cli: false,
  },
  answer: {
    route: 'POST /apps/answer',
    summary: "Allow or deny an MCP client's request",
    input: z.object({ request, scopes: scopes.describe('What you allow; none denies it') }),
    output: z.object({ redirectTo: z.string() }),
    cli: false,
  },
});

export const appOperations = { apps };
