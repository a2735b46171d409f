import * as z from 'zod';
import { chartSettings } from '../charts/settings.ts';
import { cellContent } from '../notebooks/cell.ts';
import { comparison } from '../results/comparison.ts';
import { place } from './blocks.ts';
import { noun } from './contract.ts';
import { id, idOf, listOf, name, person, timestamp, via } from './fields.ts';
import { result } from './results.ts';

const changes = comparison.extend({
  rowCountBefore: z.int(),
  rowCountAfter: z.int(),
  sqlBefore: z.string(),
  sqlAfter: z.string(),
  viewChanged: z.boolean().describe("Whether the chart's or pivot's settings differ"),
});
export type EvidenceChanges = z.infer<typeof changes>;

const pin = z.object({
  id,
  result: result.describe("The document's own copy, which its readers may read. It is never collected"),
  ...cellContent.pick({ view: true, chart: true, pivot: true }).shape,
  sql: z.string().describe("As it was sent, or a script's source"),
  runBy: person,
  pinnedBy: person.extend({ via }),
  pinnedAt: timestamp,
  changes: changes.nullable().describe('From the pin before; null for the first'),
});
export type Pin = z.infer<typeof pin>;

const evidenceItem = z.object({
  id,
  title: z.string(),
  notebook: z
    .object({ id, name: z.string(), cellId: id, mayRefresh: z.boolean() })
    .nullable()
    .describe('Where it came from; null if you may not view that notebook, or it has none'),
  query: z
    .object({ source: z.string().describe('The connector, or the tables'), mayRefresh: z.boolean() })
    .nullable()
    .describe('What its query reads, if it has no notebook; null if you may not view that'),
  pinCount: z.int(),
  pin: pin.describe('The latest'),
});
export type Evidence = z.infer<typeof evidenceItem>;

const query = z.object({
  sql: z.string().trim().min(1).max(100_000).describe('One statement, which is run read-only'),
  connectorId: idOf('connector').optional().describe('The built-in DuckDB unless given'),
  tables: z.record(name, idOf('table')).optional().describe('For DuckDB: tables, by their name in the SQL'),
});
export type EvidenceQuery = z.infer<typeof query>;

const inDocument = z.object({ id: idOf('document') });
const onEvidence = inDocument.extend({ evidenceId: id.describe("The evidence's id") });
const resultId = id.optional().describe('The result that you looked at. No other is pinned');

const evidence = noun('evidence', {
  pin: {
    route: 'POST /documents/{id}/evidence',
    summary:
      "Pin a notebook cell's result in a document. All its readers then see the rows and SQL, so this needs `share` on the notebook",
    input: inDocument.extend({
      notebookId: idOf('notebook'),
      cellId: id.describe("The cell's id or name"),
      resultId,
      view: cellContent.shape.view.optional().describe('As in the notebook unless given'),
      title: name.optional().describe("The chart's title or the cell's name unless given"),
      ...place,
    }),
    output: evidenceItem,
    cli: { args: ['notebookId', 'cellId'] },
  },
  pinQuery: {
    route: 'POST /documents/{id}/evidence/query',
    summary:
      'Run a query and pin its result in a document. All its readers then see the rows and SQL, so this needs `share` on the connector or tables',
    input: inDocument.extend({
      ...query.shape,
      title: name.default('Query result'),
      chart: chartSettings.optional().describe('Show it as this chart, and not as a table'),
      ...place,
    }),
    output: evidenceItem,
    cli: { args: ['sql'] },
  },
  list: {
    route: 'GET /documents/{id}/evidence',
    summary: "List a document's evidence, oldest first, whether or not it is still in the text",
    input: inDocument,
    output: listOf(evidenceItem),
    cli: { columns: ['id', 'title', 'notebook', 'pinCount'] },
  },
  pins: {
    route: 'GET /documents/{id}/evidence/{evidenceId}/pins',
    summary: 'List every result that a piece of evidence has shown, newest first',
    input: onEvidence,
    output: listOf(pin),
    cli: { columns: ['id', 'runBy', 'pinnedBy', 'pinnedAt'] },
  },
  compare: {
    route: 'GET /documents/{id}/evidence/{evidenceId}/comparison',
    summary:
      "Show how the cell's present result differs from the pinned one. Without a notebook, its query is run",
    input: onEvidence,
    output: z.object({
      resultId: id,
      isPinned: z.boolean().describe('Whether there is nothing new to pin'),
      stale: z.boolean().describe('Whether the cell has changed since it was last run'),
      changes,
    }),
  },
  refresh: {
    route: 'POST /documents/{id}/evidence/{evidenceId}/refresh',
    summary:
      "Pin the cell's present result, or a new one of the query, in place of the last, which is kept. No cell is run",
    input: onEvidence.extend({ resultId }),
    output: evidenceItem,
  },
});

export const evidenceOperations = { evidence };
