import * as z from 'zod';
import { chartSettings } from '../charts/settings.ts';
import { id, idOf } from '../operations/fields.ts';
import { pivot } from '../results/pivot.ts';
import { CELL_NAME_PATTERN, CELL_NAME_RULE, MAX_CELL_NAME_LENGTH, MAX_SOURCE_LENGTH } from './limits.ts';

/** Everything about a cell apart from its text and its place. */
export const cellSettings = z.object({
  kind: z.enum(['sql', 'markdown', 'javascript']),
  name: z
    .string()
    .max(MAX_CELL_NAME_LENGTH)
    .regex(CELL_NAME_PATTERN, CELL_NAME_RULE)
    .nullable()
    .describe('DuckDB and JavaScript cells read the result as a table of this name'),
  connectorId: idOf('connector')
    .regex(/^[\w-]+$/, 'must be an id')
    .nullable()
    .describe('The connector; null for the built-in DuckDB'),
  rowLimit: z.int().min(1).nullable().describe('The most rows kept; null for no limit'),
  chart: chartSettings.nullable().describe('How its chart is drawn'),
  pivot: pivot.nullable().describe('How its pivot groups and measures'),
  view: z.enum(['table', 'pivot', 'chart']).describe('How the result is shown at first'),
  hideSource: z.boolean().describe('Whether its code is folded away'),
  hideOutput: z.boolean().describe('Whether its result is folded away'),
});
export type CellSettings = z.output<typeof cellSettings>;

export const cellContent = cellSettings.extend({
  source: z.string().max(MAX_SOURCE_LENGTH).describe('SQL, Markdown or JavaScript'),
});
export type CellContent = z.output<typeof cellContent>;

export const cell = z.object({ id, ...cellContent.shape });
export type Cell = z.output<typeof cell>;
