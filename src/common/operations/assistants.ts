import * as z from 'zod';
import { BUILT_IN_IDS, MAX_BUDGET_MS } from '../assistants/limits.ts';
import { MAX_MESSAGE_LENGTH } from '../chats/limits.ts';
import { noun } from './contract.ts';
import { id, idOf, listOf, name, noInput, person } from './fields.ts';
import { resource } from './resources.ts';

export const budget = z.int().min(1).max(MAX_BUDGET_MS);

const toolName = z.string().max(64);

const settings = z.object({
  description: z.string().trim().max(500).describe('What it is good for, for those who choose one'),
  prompt: z.string().trim().max(MAX_MESSAGE_LENGTH).describe('Its instructions'),
  modelId: id.nullable().describe("A model's id or name; the org's default if null"),
  tools: z.array(toolName).max(200).nullable().describe("Which of the catalog's tools it has; all if null"),
  timeouts: z.record(toolName, budget).describe("Time budgets in milliseconds, by the catalog's tool names"),
  mayAsk: z.boolean().describe('Whether it may ask the person a question'),
  mayDelegate: z.boolean().describe('Whether it may start subagents'),
});
export type AssistantSettings = z.infer<typeof settings>;

const summary = resource.pick({ id: true, name: true, actions: true }).extend({
  ...settings.pick({ description: true, modelId: true }).shape,
  owner: person.nullable().describe('Null for a built-in one'),
  builtIn: z.boolean(),
  changed: z.boolean().describe('Whether it is a built-in one that differs from its defaults'),
});
export type AssistantSummary = z.infer<typeof summary>;

const assistant = summary.extend(settings.shape);
export type Assistant = z.infer<typeof assistant>;

const catalogTool = z.object({
  name: z.string(),
  title: z.string(),
  description: z.string(),
  effect: z.enum(['read', 'write', 'destroy']),
  timeoutMs: z.number().nullable().describe('Its time unless an assistant sets one; null for no limit'),
});
export type CatalogTool = z.infer<typeof catalogTool>;

export const onAssistant = z.object({ id: idOf('assistant') });

const assistants = noun('assistants', {
  create: {
    route: 'POST /assistants',
    summary: 'Define an assistant, which is private until you share it',
    input: z.object({ name, ...settings.partial().shape }),
    output: assistant,
    cli: { args: ['name'] },
  },
  list: {
    route: 'GET /assistants',
    summary: 'List the assistants that you may view: the built-in ones, then the rest by name',
    input: noInput,
    output: listOf(summary),
    cli: { columns: ['id', 'name', 'owner', 'description'] },
  },
  get: { route: 'GET /assistants/{id}', summary: 'Show an assistant', input: onAssistant, output: assistant },
  update: {
    route: 'PATCH /assistants/{id}',
    summary: 'Change an assistant, from the next turn of each of its chats',
    input: onAssistant.extend(settings.partial().shape),
    output: assistant,
  },
  reset: {
    route: 'POST /assistants/reset',
    summary: 'Give a built-in assistant its default settings again. It keeps its add-ons',
    input: z.object({ id: z.enum(BUILT_IN_IDS) }),
    output: assistant,
    cli: { args: ['id'] },
  },
  catalog: {
    route: 'GET /assistant-tools',
    summary: "List Aether's own tools, which an assistant can be given",
    input: noInput,
    output: listOf(catalogTool),
    cli: { columns: ['name', 'title', 'effect', 'timeoutMs'] },
  },
});

export const assistantOperations = { assistants };
