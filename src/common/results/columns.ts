import * as z from 'zod';

/** What a column holds, whatever its source calls the type. It decides sorting, alignment and charting. */
const COLUMN_KINDS = [
  'text',
  'integer',
  'decimal',
  'float',
  'boolean',
  'date',
  'time',
  'timestamp',
  'timestamptz',
  'interval',
  'json',
  'binary',
  'other',
] as const;

export type ColumnKind = (typeof COLUMN_KINDS)[number];

export const column = z.object({
  name: z.string().describe('Two columns of a result can have the same name'),
  type: z.string().describe("The source's own name for the type, such as `numeric(12,2)`"),
  kind: z.enum(COLUMN_KINDS),
});
export type Column = z.infer<typeof column>;

/**
 * A value, exactly. Only integers of up to 32 bits and finite floats are numbers. Wider integers, decimals,
 * `NaN` and the rest are strings: `2024-03-01`, `2024-03-10 02:30:00.123456`, `2024-03-10 02:30:00+00`
 * (always in UTC), `\x00ff`.
 */
export const value = z.union([z.string(), z.number(), z.boolean(), z.null()]);
export type Value = z.infer<typeof value>;
export type Row = Value[];

/** A column without what only its storage needs. */
export function publicColumn({ name, type, kind }: Column): Column {
  return { name, type, kind };
}

export function isNumeric(kind: ColumnKind): boolean {
  return kind === 'integer' || kind === 'decimal' || kind === 'float';
}

/** Whether values of this kind lie on a calendar, and so can be put in time buckets. */
export function isTemporal(kind: ColumnKind): boolean {
  return kind === 'date' || kind === 'timestamp' || kind === 'timestamptz';
}

export function columnAt(columns: Column[], ref: number | string | undefined): Column | undefined {
  return typeof ref === 'number' ? columns[ref] : columns.find(({ name }) => name === ref);
}
