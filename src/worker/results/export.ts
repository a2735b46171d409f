import { isNumeric, isTemporal } from '../../common/results/columns.ts';
import { asInertText, FORMULA_START } from '../../common/results/formulas.ts';
import type { StoredColumn, TaskInput } from '../../common/results/tasks.ts';
import { quoteName } from '../../common/sql/names.ts';
import type { TaskContext } from '../context.ts';
import { literal } from '../duckdb/database.ts';
import { isSmallInteger, textSql, typedSql } from './expressions.ts';
import { pivotFile } from './pivot.ts';
import { orderSql, selectionSql } from './view.ts';
import { writeXlsx } from './xlsx.ts';

interface Export extends TaskInput<'export'> {
  /** The clauses that follow the list of columns. */
  from: string;
}

export async function exportRows(input: TaskInput<'export'>, context: TaskContext): Promise<null> {
  const { database } = context;
  if (input.pivot) {
    const file = await pivotFile(input.file, input.pivot, input.view, context);
    return exportRows({ ...input, file, view: {}, pivot: undefined }, context);
  }
  const { file, view, format } = input;
  const from = `${await selectionSql(database, file, view)} ${orderSql(file.columns, view.sort)}`;
  if (format === 'xlsx') {
    const batches = database.textRows(`SELECT ${file.columns.map(textSql).join(', ')} ${from}`);
    await writeXlsx(input.toPath, input.isCut ? 'Result (cut short)' : 'Result', file.columns, batches);
  } else {
    await database.run({ csv: csvSql, json: jsonSql, parquet: parquetSql }[format]({ ...input, from }));
  }
  return null;
}

function csvSql({ file, raw, from, toPath }: Export): string {
  const fields = file.columns.map((column, index) => {
    const text = textSql(column, index);
    if (raw || isNumeric(column.kind) || isTemporal(column.kind)) return text;
    return `CASE WHEN regexp_matches(${text}, '${FORMULA_START}') THEN '''' || ${text} ELSE ${text} END`;
  });
  // DuckDB's own header would rename columns that share a name.
  const header = file.columns.map(({ name }) => {
    const guarded = raw ? name : asInertText(name);
    return /^$|[",\r\n]/.test(guarded) ? quoteName(guarded) : guarded;
  });
  // Lines are put together here, so that the header can be one of them.
  const quoted = file.columns.map((column, index) => csvFieldSql(column, `f${index}`));
  const rows = `SELECT ${fields.map((field, index) => `${field} AS f${index}`).join(', ')} ${from}`;
  const lines = `SELECT ${literal(header.join(','))} UNION ALL SELECT concat_ws(',', ${quoted.join(', ')}) FROM (${rows})`;
  return `COPY (${lines}) TO ${literal(toPath)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', NEW_LINE '\\r\\n')`;
}

function csvFieldSql(column: StoredColumn, text: string): string {
  // DuckDB's own numbers and dates never need quotes, and looking is half the cost of an export.
  if (column.storage !== 'VARCHAR' && (isNumeric(column.kind) || isTemporal(column.kind)))
    return `coalesce(${text}, '')`;
  return `CASE WHEN ${text} IS NULL THEN ''
    WHEN ${text} = '' OR regexp_matches(${text}, '[",\\r\\n]') THEN '"' || replace(${text}, '"', '""') || '"'
    ELSE ${text} END`;
}

function jsonValueSql(column: StoredColumn, index: number): string {
  const text = textSql(column, index);
  if (column.kind === 'boolean' || isSmallInteger(column)) return text;
  const string = `CAST(to_json(${text}) AS VARCHAR)`;
  return column.kind === 'float' ? `CASE WHEN isfinite(c${index}) THEN ${text} ELSE ${string} END` : string;
}

function jsonSql({ file, isCut, from, toPath }: Export): string {
  const values = file.columns.map((column, index) => `coalesce(${jsonValueSql(column, index)}, 'null')`);
  const prefix = `{"columns":${JSON.stringify(file.columns.map(({ name, type }) => ({ name, type })))},"rows":[\n`;
  const suffix = `\n],"truncated":${isCut}}\n`;
  return `COPY (SELECT '[' || concat_ws(',', ${values.join(', ')}) || ']' ${from}) TO ${literal(toPath)}
    (FORMAT csv, HEADER false, QUOTE '', ESCAPE '', NEW_LINE ',\n', PREFIX ${literal(prefix)}, SUFFIX ${literal(suffix)})`;
}

function parquetSql({ file, isCut, from, toPath }: Export): string {
  const fields = file.columns.map((column, index) => {
    const survives = /^(DECIMAL\(\d+,\d+\)|JSON|UUID|BLOB|TIME|DATE|TIMESTAMP(TZ|_S|_MS)?)$/.test(
      column.readAs ?? '',
    );
    return `${survives ? typedSql(column, index) : `c${index}`} AS ${quoteName(column.name || `column_${index + 1}`)}`;
  });
  return `COPY (SELECT * FROM (SELECT ${fields.join(', ')} FROM (SELECT * ${from}))) TO ${literal(toPath)}
    (FORMAT parquet, KV_METADATA {truncated: '${isCut}'})`;
}
