// The table among the records of a delimited file or a sheet.
import type { DetectedSettings, FileNote, FileSettings } from '../../common/results/file-settings.ts';
import type { TaskContext } from '../context.ts';
import { shown } from '../csv/column-types.ts';
import type { Shape } from '../csv/layout.ts';
import { NumberReading } from '../csv/numbers.ts';
import type { ColumnProfile } from '../csv/profile.ts';
import { type Fields, isFilled, type Unit } from '../csv/records.ts';
import { TableRows } from '../csv/table-rows.ts';
import { FileColumns, type PlannedColumn, spellingOf } from './columns.ts';
import type { OnRow, Rows } from './reader.ts';
import { rewriteRows } from './rewrite.ts';

/** Below this, a row that happens to be called Total too easily happens to be the sum. */
const CHANCE_SUM = 10;

export interface Grid<Outcome = unknown> {
  shape: Shape;
  unit: Unit;
  separator?: string;
  footer: FileSettings['footer'];
  /** Whether `""` is the empty string, and not just another way to write no value. */
  keepsEmptyText: boolean;
  /** The columns whose numbers the file itself knows to be numbers. */
  machineColumns?: Set<number>;
  /** Goes through the whole file, afresh each time. */
  eachRecord(onRecord: OnRow): Promise<Outcome>;
}

interface Pass<Outcome> {
  rows: TableRows;
  outcome: Outcome;
}

interface Survey<Outcome> extends Pass<Outcome> {
  plan: PlannedColumn[];
  hasEmptyText: boolean;
  notes: FileNote[];
  detected: DetectedSettings;
}

/** Looks at every value, to find the rows and the columns' types. A column with neither name nor values is dropped. */
export async function surveyGrid<Outcome>(
  grid: Grid<Outcome>,
  settings: FileSettings,
): Promise<Survey<Outcome>> {
  const { shape } = grid;
  const headings = shape.hasHeader ? shape.first.map((field) => field?.trim()) : [];
  const columns = new FileColumns(settings, grid.unit, headings);
  const all = Array.from({ length: shape.width }, (_, index) =>
    columns.add(index, headings[index], grid.machineColumns?.has(index)),
  );
  let hasEmptyText = false;
  const pass = await scan(grid, (fields, line) => {
    for (const column of all) {
      const field = fields[column.index];
      if (field) columns.see(column, field, line);
      else if (field === '') hasEmptyText = true;
    }
  });
  const { rows } = pass;
  const { total } = rows;
  const isTotal = await endsWithTotal(
    grid,
    rows,
    all.map(({ profile }) => profile),
  );
  if (!isTotal) rows.acceptTotal();

  const plan = all.filter(({ index, profile }) => isFilled(headings[index]) || !profile.isEmpty());
  const notes = [...headerNotes(shape, settings), ...rows.finish(), ...columns.settle(plan, grid.separator)];
  if (total && !isTotal) {
    const message = `The last row (${grid.unit} ${total.line}) is kept, although it may be a total. Turn the footer setting on to leave it out.`;
    notes.push({ setting: 'footer', message });
  }
  const detected = { header: shape.hasHeader, skipRows: shape.skipRows, ...spellingOf(plan) };
  return { ...pass, plan, hasEmptyText, notes, detected };
}

function headerNotes({ hasHeader, doubtfulHeading }: Shape, { header }: FileSettings): FileNote[] {
  if (doubtfulHeading) {
    const message = `The first row is read as column names, although ${shown(doubtfulHeading)} looks like a value. Turn the header setting off if it is data.`;
    return [{ setting: 'header', message }];
  }
  if (hasHeader || header !== undefined) return [];
  return [
    { setting: 'header', message: 'The first row looks like data, so the columns are named by position.' },
  ];
}

export function rewriteGrid(grid: Grid, survey: Survey<unknown>, context: TaskContext): Promise<Rows> {
  return rewriteRows(survey.plan, grid, context, async (onRow) => {
    const { rows } = await scan(grid, onRow);
    if (!survey.rows.total) rows.acceptTotal();
  });
}

async function scan<Outcome>(grid: Grid<Outcome>, onRow: OnRow): Promise<Pass<Outcome>> {
  const rows = new TableRows(grid.shape, grid.unit, grid.footer !== false, onRow);
  return { rows, outcome: await grid.eachRecord((fields: Fields, line) => rows.add(fields, line)) };
}

/** A last row labelled "Total" is one only if a number in it is the sum of its column. */
async function endsWithTotal(grid: Grid, { total }: TableRows, profiles: ColumnProfile[]): Promise<boolean> {
  if (!total || grid.footer) return total !== undefined;
  const isFullRow = total.fields.every(isFilled);
  const sums = profiles.flatMap(({ readings }, index) =>
    readings.flatMap((reading) =>
      reading instanceof NumberReading ? [{ index, reading: new NumberReading(reading.mark), sum: 0 }] : [],
    ),
  );
  await scan(grid, (fields) => {
    for (const entry of sums) entry.sum += Number(entry.reading.read(fields[entry.index]?.trim() ?? '') ?? 0);
  });
  return sums.some(({ index, reading, sum }) => {
    const stated = Number(reading.read(total.fields[index]?.trim() ?? ''));
    const mayBeChance = isFullRow && Number.isInteger(sum) && Math.abs(sum) < CHANCE_SUM;
    return sum !== 0 && !mayBeChance && Math.abs(stated - sum) <= 0.005 + Math.abs(sum) * 1e-6;
  });
}
