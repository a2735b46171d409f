// What an assistant is given besides Aether's own tools.
import * as z from 'zod';
import {
  MAX_ADDON_NAME_LENGTH,
  MAX_INSTRUCTIONS_LENGTH,
  WEBHOOK_FIELD_TYPES,
  WEBHOOK_METHODS,
} from '../assistants/limits.ts';
import { PARAMETER_TYPES } from '../sql/parameter-types.ts';
import { budget, onAssistant } from './assistants.ts';
import { noun } from './contract.ts';
import { done, idOf, listOf } from './fields.ts';

const name = z
  .string()
  .max(MAX_ADDON_NAME_LENGTH)
  .regex(/^[a-z][a-z\d]*(_[a-z\d]+)*$/, 'must be words in lower case joined by _, such as weekly_report');

const description = z
  .string()
  .trim()
  .min(1, 'must not be empty')
  .max(1000)
  .describe('What it is for and when to use it, which the model chooses by');

const timeoutMs = budget.optional().describe('The time that a call may take');

const field = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z]\w{0,63}$/i, 'must be a letter, then letters, digits or _')
    .refine((text) => text !== 'timeout_ms' && !(text in Object.prototype), 'is a reserved name'),
  description: z.string().trim().max(500).default(''),
  required: z.boolean().default(true),
});

function fieldsOf<Field extends z.ZodType<{ name: string }>>(each: Field): z.ZodDefault<z.ZodArray<Field>> {
  return z
    .array(each)
    .max(30)
    .refine((all) => new Set(all.map((one) => one.name)).size === all.length, 'must differ in their names')
    .default([]);
}

const url = z
  .url({ protocol: /^https?$/, error: 'must be an http or https address' })
  .max(2000)
  .refine((text) => !/^[^/]*\/\/[^/?#]*@/.test(text), 'must hold no credentials: give them as a header');

const SET_BY_HTTP = /^(host|connection|upgrade|expect|te|transfer-encoding|content-length|accept-encoding)$/i;

const headers = z
  .record(
    z.string(),
    z
      .string()
      .trim()
      .max(8000)
      .regex(/^[\x20-\x7e]*$/, 'must be one line of ASCII'),
  )
  .refine((all) => Object.keys(all).length <= 20, 'must be 20 at most')
  .refine(
    (all) => Object.keys(all).every((key) => /^[\w-]{1,100}$/.test(key) && !SET_BY_HTTP.test(key)),
    'must have names such as Authorization or X-Api-Key, and none that HTTP itself sets',
  )
  .optional()
  .describe('Stored encrypted, and never shown again. Left out, the saved ones stay while the address does');

const skill = z.object({
  name,
  description,
  instructions: z.string().trim().min(1, 'must not be empty').max(MAX_INSTRUCTIONS_LENGTH),
});

const sql = z.object({
  name,
  description,
  sql: z
    .string()
    .trim()
    .min(1, 'must not be empty')
    .max(100_000)
    .describe('One statement, with `{{name}}` for each parameter'),
  connectorId: idOf('connector').optional().describe('The built-in DuckDB unless given'),
  parameters: fieldsOf(field.extend({ type: z.enum(PARAMETER_TYPES).default('text') })).describe(
    'Each with a name, type, description and whether it is required. One that is left out is NULL',
  ),
  timeoutMs,
});

const webhook = z.object({
  name,
  description,
  url,
  method: z.enum(WEBHOOK_METHODS).default('POST'),
  fields: fieldsOf(field.extend({ type: z.enum(WEBHOOK_FIELD_TYPES).default('string') })).describe(
    'Each with a name, type, description and whether it is required. Sent as JSON, or for GET and DELETE as the query',
  ),
  timeoutMs,
});

const server = z.object({
  name,
  url: url.describe('Its Streamable HTTP endpoint'),
  tools: z
    .array(z.string().max(200))
    .max(500)
    .optional()
    .describe('Which of its tools to offer; all unless given'),
  timeoutMs,
});

/** By kind, as they are stored. */
export interface AddonSettings {
  skill: z.infer<typeof skill>;
  sql: z.infer<typeof sql>;
  webhook: z.infer<typeof webhook>;
  server: z.infer<typeof server>;
}
export type AddonKind = keyof AddonSettings;

const remote = {
  url: z.string().describe('Only its origin, unless you may edit the assistant: a path can be a secret'),
  headerNames: z.array(z.string()),
};

const addon = z.discriminatedUnion('kind', [
  skill.extend({ kind: z.literal('skill') }),
  sql.extend({ kind: z.literal('sql') }),
  webhook.extend({ kind: z.literal('webhook'), ...remote }),
  server.extend({ kind: z.literal('server'), ...remote }),
]);
export type Addon = z.infer<typeof addon>;
export type AddonOf<Kind extends AddonKind> = Extract<Addon, { kind: Kind }>;

const saving = onAssistant.extend({
  replaces: name.optional().describe('The name of the add-on that this takes the place of'),
});
const cli = { args: ['name'] };

const addons = noun('addons', {
  list: {
    route: 'GET /assistants/{id}/addons',
    summary: "List an assistant's skills, saved SQL, webhooks and MCP servers",
    input: onAssistant,
    output: listOf(addon).extend({
      webhookHosts: z.array(z.string()).describe('The hosts that this server lets webhooks call'),
    }),
    cli: { columns: ['name', 'kind', 'description'] },
  },
  saveSkill: {
    route: 'POST /assistants/{id}/skills',
    summary: 'Give an assistant instructions that it loads when it needs them',
    input: saving.extend(skill.shape),
    output: addon,
    cli,
  },
  saveSql: {
    route: 'POST /assistants/{id}/sql-tools',
    summary: 'Give an assistant a read-only query as a tool, which runs as whoever asks',
    input: saving.extend(sql.shape),
    output: addon,
    cli,
  },
  saveWebhook: {
    route: 'POST /assistants/{id}/webhooks',
    summary: 'Give an assistant an HTTP request as a tool, which waits for approval',
    input: saving.extend({ ...webhook.shape, headers }),
    output: addon,
    cli,
  },
  saveServer: {
    route: 'POST /assistants/{id}/servers',
    summary: "Give an assistant an outside MCP server's tools, which wait for approval",
    input: saving.extend({ ...server.shape, headers }),
    output: addon,
    cli,
  },
  testServer: {
    route: 'POST /assistants/{id}/servers/test',
    summary: 'List the tools of an MCP server: a saved one, one with changes, or one not saved yet',
    input: onAssistant.extend({
      name: name.optional().describe('A saved one'),
      url: url.optional(),
      headers,
    }),
    output: listOf(z.object({ name: z.string(), description: z.string() })),
    cli: { ...cli, columns: ['name', 'description'] },
  },
  delete: {
    route: 'DELETE /assistants/{id}/addons/{name}',
    summary: 'Take an add-on from an assistant, for good',
    input: onAssistant.extend({ name }),
    output: done,
  },
});

export const addonOperations = { addons };
