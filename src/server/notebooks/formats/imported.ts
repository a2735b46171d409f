import type * as z from 'zod';
import { AetherError, messageOf } from '../../../common/errors.ts';
import type { Cell, CellContent } from '../../../common/notebooks/cell.ts';
import { MAX_CELLS } from '../../../common/notebooks/limits.ts';
import { CELL_DEFAULTS } from '../../../common/notebooks/model.ts';
import type { ParameterDefinition } from '../../../common/parameters/definition.ts';

/** A notebook as a file gives it. */
export interface Imported {
  name?: string;
  cells: Partial<CellContent>[];
  parameters?: ParameterDefinition[] | undefined;
  /** What did not carry over as it was. */
  notes: string[];
}

export function unreadable(message: string): AetherError {
  return new AetherError('unreadable_file', message, {
    remedy: 'Import a Jupyter notebook (.ipynb, format 4), a Markdown file or a .sql file.',
  });
}

export function checkCellCount(count: number): void {
  if (count <= MAX_CELLS) return;
  throw new AetherError(
    'too_large',
    `The file has ${count} cells, and a notebook holds at most ${MAX_CELLS}.`,
  );
}

export function parseJson<Shape extends z.ZodType>(
  text: string,
  shape: Shape,
  what: string,
): z.output<Shape> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw unreadable(`${what} is not valid JSON: ${messageOf(error)}.`);
  }
  const parsed = shape.safeParse(json);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw unreadable(`${what} has a fault at ${issue?.path.join('.') || 'its top'}: ${issue?.message}.`);
}

/** The settings of a cell that differ from the defaults, always in one order. */
export function settingsOf(cell: Cell): Record<string, unknown> {
  const keys = Object.keys(CELL_DEFAULTS) as (keyof typeof CELL_DEFAULTS)[];
  return Object.fromEntries(
    keys.filter((key) => cell[key] !== CELL_DEFAULTS[key]).map((key) => [key, cell[key]]),
  );
}
