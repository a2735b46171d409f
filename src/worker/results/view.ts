import { AetherError } from '../../common/errors.ts';
import { isNumeric, isTemporal } from '../../common/results/columns.ts';
import type { ResultFile, StoredColumn } from '../../common/results/tasks.ts';
import type { Filter, Selection, SortKey } from '../../common/results/views.ts';
import { type Database, literal } from '../duckdb/database.ts';
import {
  approximateSql,
  findColumn,
  isWideNumber,
  orderKeys,
  parquetSource,
  parseSql,
  scaleOf,
  textSql,
  wideNumberSql,
} from './expressions.ts';

const COMPARISONS = { eq: '=', ne: 'IS DISTINCT FROM', lt: '<', lte: '<=', gt: '>', gte: '>=' };
const PLAIN_DATE = /^\d{4}-\d\d-\d\d$/;
const PLAIN_NUMBER = /^-?(?:\d+(?:\.\d*)?|\.\d+)$/;

/** The `FROM` and `WHERE` clauses for the rows of a result that pass a selection. */
export async function selectionSql(
  database: Database,
  file: ResultFile,
  selection: Selection,
): Promise<string> {
  const { filters = [], search } = selection;
  if (
    [search, ...filters.flatMap(({ value, values = [] }) => [value, ...values])].some((text) =>
      text?.includes('\0'),
    )
  ) {
    throw new AetherError('invalid_input', 'A filter or search cannot hold a NUL character.');
  }
  const conditions: string[] = [];
  for (const filter of filters) conditions.push(await conditionOf(database, file.columns, filter));
  if (search)
    conditions.push(file.columns.map((column, index) => containsSql(column, index, search)).join(' OR '));
  const where = conditions.map((condition) => `(${condition})`).join(' AND ');
  return `FROM ${parquetSource(file.path)}${where && ` WHERE ${where}`}`;
}

export function orderSql(columns: StoredColumn[], sort: SortKey[] = []): string {
  const keys = sort.flatMap(({ column, descending }) =>
    orderKeys(...findColumn(columns, column)).map(
      (key) => `${key} ${descending ? 'DESC' : 'ASC'} NULLS LAST`,
    ),
  );
  return keys.length > 0 ? `ORDER BY ${keys.join(', ')}, file_row_number` : '';
}

function containsSql(column: StoredColumn, index: number, text: string): string {
  // Printing numbers and dates is most of what a search costs, and is in vain for most words.
  const printsDigits = isNumeric(column.kind) || isTemporal(column.kind);
  if (printsDigits && !/^[\d .:+()ebc-]*$/i.test(text) && !'nan -infinity'.includes(text.toLowerCase()))
    return 'false';
  return `contains(lower(${textSql(column, index)}), lower(${literal(text)}))`;
}

export async function conditionOf(
  database: Database,
  columns: StoredColumn[],
  filter: Filter,
): Promise<string> {
  const [column, index] = findColumn(columns, filter.column);
  const { op, value } = filter;
  if (op === 'null') return `c${index} IS NULL`;
  if (op === 'not_null') return `c${index} IS NOT NULL`;
  if (op === 'in' && filter.values) return anyOfSql(database, columns, index, filter.values);
  if (op === 'in' || value === undefined)
    throw new AetherError(
      'invalid_input',
      `The filter on ${column.name} needs ${op === 'in' ? '`values`' : 'a value'}.`,
    );
  if (op === 'contains') return containsSql(column, index, value);
  if (op === 'not_contains') return `c${index} IS NULL OR NOT ${containsSql(column, index, value)}`;
  if (op === 'starts_with') return `starts_with(lower(${textSql(column, index)}), lower(${literal(value)}))`;
  const [left, right] = operandsOf(column, index, value);
  const [isValid] = await database.firstRow(`SELECT (${right}) IS NOT NULL`);
  const comparison = `${left} ${COMPARISONS[op]} ${right}`;
  // DuckDB would merge two bare comparisons into a BETWEEN, which it cannot do on the key of a wide number.
  if (isValid) return left.includes('BIGNUM') ? `coalesce(${comparison}, false)` : comparison;
  throw new AetherError(
    'invalid_input',
    `${JSON.stringify(value)} cannot be compared with ${column.name}, whose type is ${column.type}.`,
  );
}

async function anyOfSql(
  database: Database,
  columns: StoredColumn[],
  column: number,
  values: (string | null)[],
): Promise<string> {
  const conditions: string[] = [];
  for (const value of values)
    conditions.push(
      await conditionOf(
        database,
        columns,
        value === null ? { column, op: 'null' } : { column, op: 'eq', value },
      ),
    );
  return conditions.map((condition) => `(${condition})`).join(' OR ');
}

function operandsOf(column: StoredColumn, index: number, value: string): [string, string] {
  if (column.kind === 'other' || column.kind === 'json') return [textSql(column, index), literal(value)];
  const typed = approximateSql(column, index);
  // Casting would drop the time without a word.
  if (column.kind === 'date' && value.includes(':')) return [typed, 'NULL'];
  // A date alone stands for the whole of that day, not for its midnight.
  if (column.kind.startsWith('timestamp') && PLAIN_DATE.test(value.trim())) {
    return [`CAST(${typed} AS DATE)`, `TRY_CAST(${literal(value)} AS DATE)`];
  }
  if (!isNumeric(column.kind) || column.kind === 'float') return [typed, parseSql(column, literal(value))];

  const number = value.trim();
  if (!PLAIN_NUMBER.test(number) && !/^(NaN|-?Infinity)$/.test(number)) return [typed, 'NULL'];
  const [whole = '', fraction = ''] = number.split('.');
  const scale = scaleOf(column);
  // Casting the value to the column's type would round it, or fail outside its range.
  const fits =
    !isWideNumber(column) &&
    PLAIN_NUMBER.test(number) &&
    fraction.length <= scale &&
    whole.length + scale <= 38;
  if (fits)
    return [typed, `CAST(${literal(number)} AS DECIMAL(${Math.max(whole.length, 1) + scale},${scale}))`];
  const widest = Math.max(scale, fraction.length);
  return [wideNumberSql(textSql(column, index), widest), wideNumberSql(literal(number), widest)];
}
