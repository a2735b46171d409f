import * as z from 'zod';
import { usage } from '../chats/events.ts';
import { noun } from './contract.ts';
import { done, id, listOf, name, noInput, person, timestamp } from './fields.ts';

export const effort = z.string().regex(/^[a-z]{1,20}$/, 'must be a word in lower case, such as `high`');

const price = (what: string): z.ZodNumber =>
  z.number().min(0).max(10_000).describe(`Dollars per million ${what}`);

const settings = z.object({
  name,
  provider: z
    .enum(['anthropic', 'openai', 'openai-responses'])
    .describe(
      "`openai` is any compatible endpoint, such as Ollama or vLLM. OpenAI's own is `openai-responses`",
    ),
  baseUrl: z
    .url({ protocol: /^https?$/ })
    .max(2000)
    .refine((text) => !/^[^/]*\/\/[^/]*@|[?#]/.test(text), 'must hold no credentials or query')
    .describe("Usually ends in /v1; the provider's own unless given"),
  model: z.string().trim().min(1).max(200).describe("The provider's name for it"),
  contextTokens: z
    .int()
    .min(4096)
    .max(10_000_000)
    .describe('What it takes in and gives out together; 128,000 unless given'),
  maxOutputTokens: z
    .int()
    .min(256)
    .max(1_000_000)
    .describe('The longest reply; 16,384, or a quarter of the context, unless given'),
  inputPrice: price('input tokens'),
  outputPrice: price('output tokens'),
  cachedPrice: price('input tokens read from the cache'),
  efforts: z.array(effort).max(8).describe('The reasoning efforts that a chat may choose, if it has any'),
  images: z.boolean().describe('Whether it can see images; true unless given'),
});
export type ModelSettings = z.infer<typeof settings>;

const given = settings.partial().extend({
  apiKey: z
    .string()
    .trim()
    .max(4000)
    .regex(/^[\x21-\x7e]*$/, 'must hold only the characters of a key')
    .optional()
    .describe('Stored encrypted, and never shown again'),
});
export type GivenModel = z.infer<typeof given>;

const isDefault = z.literal(true).optional().describe('Make it the one that chats use unless they choose');

const model = settings.extend({
  id,
  baseUrl: z.string().nullable().describe('Shown to org admins alone'),
  hasKey: z.boolean(),
  isDefault: z.boolean(),
});
export type Model = z.infer<typeof model>;

const modelId = id.describe("The model's id or name");
const target = z.object({ id: modelId });

const models = noun('models', {
  create: {
    route: 'POST /models',
    summary: 'Add a language model for all the assistants of the org. The first becomes the default',
    input: given.required({ name: true, provider: true, model: true }).extend({ isDefault }),
    output: model,
    cli: { args: ['name'] },
  },
  list: {
    route: 'GET /models',
    summary: 'List the models that assistants can use',
    input: noInput,
    output: listOf(model).extend({
      enabled: z.boolean().describe('False, with no models, if the server has assistants turned off'),
    }),
    cli: { columns: ['id', 'name', 'provider', 'model', 'isDefault'] },
  },
  update: {
    route: 'PATCH /models/{id}',
    summary: 'Change a model. A new provider or address needs the key again',
    input: target.extend({ ...given.shape, isDefault }),
    output: model,
  },
  delete: {
    route: 'DELETE /models/{id}',
    summary: 'Remove a model. Its chats go on with the default one',
    input: target,
    output: done,
  },
  test: {
    route: 'POST /models/test',
    summary: 'Ask a model to call a tool: a saved one, one with changes, or settings not saved yet',
    input: given.extend({ id: modelId.optional() }),
    output: z.object({
      callsTools: z.boolean().describe('An assistant is of little use with a model that does not'),
      reply: z.string(),
      durationMs: z.number(),
    }),
    cli: { args: ['id'] },
  },
  usage: {
    route: 'GET /models/usage',
    summary: "List the org's tokens and cost by hour, model, assistant and member, oldest first",
    input: z.object({
      since: timestamp.optional().describe('Seven days ago unless given'),
      until: timestamp.optional(),
    }),
    output: listOf(
      usage.extend({
        hour: timestamp,
        model: z.string(),
        assistant: z.string(),
        member: person,
        requests: z.int(),
      }),
    ),
    cli: { columns: ['hour', 'model', 'assistant', 'member', 'inputTokens', 'outputTokens', 'cost'] },
  },
});

export const modelOperations = { models };
