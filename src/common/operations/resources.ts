import * as z from 'zod';
import { ACTIONS, RESOURCE_TYPES } from '../access/actions.ts';
import { noun } from './contract.ts';
import { done, id, idOf, name, pageFields, pageOf, person, timestamp } from './fields.ts';

const actions = z.array(z.enum(ACTIONS)).max(ACTIONS.length);
const resourceType = z.enum(RESOURCE_TYPES);

/** What every notebook, document, connector, workspace and run has. Features extend it. */
export const resource = z.object({
  id,
  type: resourceType,
  name: z.string(),
  parentId: id.nullable(),
  owner: person,
  isHome: z.boolean().describe("Whether this is its owner's home folder"),
  createdAt: timestamp,
  updatedAt: timestamp,
  trashedAt: timestamp.nullable(),
  actions: actions.describe('What you may do with it'),
});
export type Resource = z.infer<typeof resource>;

/** The input field of anything that is created in the Library. */
export const folderField = idOf('folder').optional().describe('Your home folder unless given');

const searchHit = resource.extend({
  snippet: z.string().nullable().describe('Its text around a word that was found there'),
});
export type SearchHit = z.infer<typeof searchHit>;

const target = z.object({ id: idOf('resource') });

const resources = noun('resources', {
  list: {
    route: 'GET /resources',
    summary: 'List or search what you may view',
    input: z.object({
      view: z
        .enum(['all', 'recent', 'shared', 'trash'])
        .default('all')
        .describe('`all` and `shared` go by name, folders first; `recent` and `trash` newest first'),
      parentId: idOf('resource').optional().describe('Only what is directly inside this'),
      ids: z.array(id).min(1).max(200).optional().describe('Only these, as far as you may view them'),
      types: z.array(resourceType).optional(),
      search: z.string().max(200).optional().describe('Part of the name, in any case'),
      name: z.string().max(200).optional().describe('The whole name, in any case'),
      ...pageFields,
    }),
    output: pageOf(resource),
    cli: { columns: ['id', 'type', 'name', 'owner', 'updatedAt'] },
  },
  search: {
    route: 'GET /search',
    summary: 'Search the names and the text of what you may view',
    input: z.object({
      text: z
        .string()
        .trim()
        .min(1)
        .max(200)
        .describe('Words or parts of words, in any case. All must occur'),
      types: z.array(resourceType).optional(),
      ...pageFields,
      limit: pageFields.limit.default(30),
    }),
    output: pageOf(searchHit),
    cli: { args: ['text'], columns: ['id', 'type', 'name', 'snippet'] },
  },
  get: {
    route: 'GET /resources/{id}',
    summary: 'Show a resource and where it is',
    input: target,
    output: resource.extend({
      path: z.array(resource).describe('What it is inside, outermost first, as far as you may view'),
    }),
  },
  rename: {
    route: 'PATCH /resources/{id}',
    summary: 'Rename a resource',
    input: target.extend({ name }),
    output: resource,
    cli: { args: ['name'] },
  },
  move: {
    route: 'POST /resources/{id}/move',
    summary: 'Move a folder, notebook, document or table into a folder, whose sharing it then follows',
    input: target.extend({ folderId: idOf('folder') }),
    output: done,
    cli: { args: ['folderId'] },
  },
  trash: {
    route: 'POST /resources/{id}/trash',
    summary: 'Put a resource and all inside it in the trash, which keeps it for 30 days',
    input: target,
    output: done,
  },
  restore: {
    route: 'POST /trash/{id}/restore',
    summary: 'Take a resource out of the trash',
    input: target,
    output: resource,
  },
  purge: {
    route: 'DELETE /trash/{id}',
    summary: 'Delete a resource in the trash for good',
    input: target,
    output: done,
  },
});

const folders = noun('folders', {
  create: {
    route: 'POST /folders',
    summary: 'Create a folder',
    input: z.object({ name, folderId: folderField }),
    output: resource,
    cli: { args: ['name'] },
  },
});

const subject = z.object({ id, kind: z.enum(['member', 'group', 'everyone']), name: z.string() });
export type Subject = z.infer<typeof subject>;

const change = z.object({
  subjectId: idOf('subject').describe('A member or a group, Everyone included'),
  actions: actions.nullable().describe('Empty for an entry that gives no access; null removes the entry'),
});
export type SharingChange = z.infer<typeof change>;
const changes = target.extend({ changes: z.array(change).max(500) });

const sharingState = z.object({
  entries: z.array(z.object({ subject, actions })).describe("The resource's own, apart from its owner's"),
  people: z
    .array(
      z.object({
        member: person,
        actions,
        via: z.object({
          subjects: z
            .array(subject)
            .describe('Whose entries decide; empty for the owner, and for a viewer of what a chat is about'),
          inherited: z.boolean().describe('Whether they are on something that the resource is inside'),
          parentName: z.string().nullable().describe('That parent, if you may view it'),
        }),
      }),
    )
    .describe('Everyone who ends up with access, owner first'),
});
export type SharingState = z.infer<typeof sharingState>;

const sharing = noun('sharing', {
  get: {
    route: 'GET /resources/{id}/sharing',
    summary: 'Show the entries of a resource, and who ends up with what access',
    input: target,
    output: sharingState,
  },
  preview: {
    route: 'POST /resources/{id}/sharing/preview',
    summary: 'Show what changing entries would do, without doing it',
    input: changes,
    output: sharingState.extend({
      narrowed: z
        .array(z.object({ member: person, before: actions, after: actions }))
        .describe('Who would lose an action'),
    }),
    cli: false,
  },
  update: {
    route: 'PATCH /resources/{id}/sharing',
    summary: 'Add, change or remove entries, all or none',
    input: changes,
    output: sharingState,
    cli: false,
  },
});

export const resourceOperations = { resources, folders, sharing };
