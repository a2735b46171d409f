import * as z from 'zod';
import { noun } from './contract.ts';
import { done, id, idOf, listOf, person, timestamp } from './fields.ts';

export const CURRENT_VERSION = 'current';

const version = z.object({
  id: id.describe('`current` for the newest'),
  kind: z.enum(['created', 'edited', 'restored']).describe('How it came to be'),
  at: timestamp.describe('When it was last changed'),
  authors: z.array(person).describe('Who edited since the version before'),
});
export type Version = z.infer<typeof version>;

const lineChange = z.object({ change: z.enum(['added', 'removed', 'none']), text: z.string() });
export type LineChange = z.infer<typeof lineChange>;

export const partChange = z.object({
  label: z.string().describe('Its name, or its place'),
  change: z.enum(['added', 'removed', 'changed']),
  notes: z.array(z.string()).describe('What changed apart from its text'),
  lines: z.array(lineChange).describe('Its text in runs of whole lines; empty if that did not change'),
});
export type PartChange = z.infer<typeof partChange>;

const cellChange = partChange.extend({ cellId: id });
export type CellChange = z.infer<typeof cellChange>;

const fromId = id.nullable().describe('The older of the two versions; null if there is none before');

export const documentDiff = z.object({ fromId, blocks: z.array(partChange.extend({ blockId: id })) });
export type DocumentDiff = z.infer<typeof documentDiff>;

const notebookDiff = z.object({
  fromId,
  cells: z.array(cellChange),
  parameters: z.array(z.string()).describe('What changed about the parameters'),
});
export type NotebookDiff = z.infer<typeof notebookDiff>;

export const versionField = id.describe("The version's id");
export const sinceField = z
  .boolean()
  .default(false)
  .describe('Show what has changed since that version instead');

const target = z.object({ id: idOf('notebook'), version: versionField });

const versions = noun('versions', {
  list: {
    route: 'GET /resources/{id}/versions',
    summary: 'List the versions of a notebook or document, newest first',
    input: z.object({ id: idOf('resource') }),
    output: listOf(version),
  },
  diff: {
    route: 'GET /notebooks/{id}/versions/{version}/diff',
    summary: 'Show, cell by cell, what changed in a version of a notebook',
    input: target.extend({ since: sinceField }),
    output: notebookDiff,
  },
  restore: {
    route: 'POST /notebooks/{id}/versions/{version}/restore',
    summary: 'Put a version of a notebook back, as a new edit',
    input: target.extend({ cell: id.optional().describe('Only this cell of it, by name or id') }),
    output: done,
  },
});

export const versionOperations = { versions };
