import { type Dialect, isCode, keywordOf, type Token, tokenize } from './lexer.ts';

export function quoteName(name: string, dialect: Dialect = 'duckdb'): string {
  if (dialect === 'duckdb' || dialect === 'postgres') return `"${name.replaceAll('"', '""')}"`;
  const escaped = dialect === 'clickhouse' ? name.replaceAll('\\', '\\\\') : name;
  return `\`${escaped.replaceAll('`', '``')}\``;
}

function wordSet(words: string): Set<string> {
  return new Set(words.trim().split(/\s+/));
}

const BEFORE_TABLE = wordSet(
  'from join describe show summarize pivot unpivot table update into using truncate',
);
const AFTER_TABLE_LIST = wordSet('select where group having window qualify order limit set returning ;');

/**
 * The names that stand where a table can, in lower case. It errs towards too many: the name of a common
 * table expression is among them. A column that shares a table's name is not.
 */
export function tableNamesIn(sql: string, dialect: Dialect): Set<string> {
  const names = new Set<string>();
  // For each open bracket, whether a comma there is followed by a table.
  const inTableList = [false];
  let expectsTable = false;
  let afterTable = false;
  for (const token of tokenize(sql, dialect).filter(isCode)) {
    const keyword = keywordOf(token);
    const depth = inTableList.length - 1;
    const endsList = AFTER_TABLE_LIST.has(keyword);
    const name: string | undefined =
      expectsTable && !endsList && keyword !== 'from' ? nameOf(token) : undefined;
    if (name !== undefined) names.add(name);

    if (keyword === '(' || keyword === '[' || keyword === '{') inTableList.push(expectsTable);
    else if (depth > 0 && (keyword === ')' || keyword === ']' || keyword === '}')) inTableList.pop();
    else if (keyword === 'from') inTableList[depth] = true;
    else if (endsList) inTableList[depth] = false;

    expectsTable =
      BEFORE_TABLE.has(keyword) ||
      (keyword === '(' && expectsTable) ||
      (keyword === ',' && inTableList[depth] === true) ||
      (afterTable && (keyword === '.' || keyword === ':'));
    afterTable = name !== undefined;
  }
  return names;
}

const CATALOG = /^(information_schema|sqlite_(master|schema)|duckdb_(tables|views|columns))$/;
const LISTING = /(^| ;) (show (all )?tables|pragma show_tables(_expanded)?)\b|\( show (all )?tables\b/;

/** Whether SQL for DuckDB asks which tables there are. */
export function listsTables(sql: string): boolean {
  const tokens = tokenize(sql, 'duckdb').filter(isCode);
  return (
    tokens.some((token) => CATALOG.test(nameOf(token) ?? '')) ||
    LISTING.test(` ${tokens.map(keywordOf).join(' ')}`)
  );
}

/** The name that a token spells, in lower case. */
export function nameOf({ kind, text }: Token): string | undefined {
  if (kind === 'word') return text.toLowerCase();
  if (kind !== 'quoted_name') return undefined;
  const quote = text.charAt(0);
  return text
    .slice(1, -1)
    .replaceAll(quote + quote, quote)
    .toLowerCase();
}

const RESERVED = wordSet(`
  all analyse analyze and anti any array as asc asof asymmetric at authorization binary both by case cast check
  collate collation column concurrently constraint create cross default deferrable desc describe distinct do
  else end except false fetch for foreign freeze from full glob group having ilike in initially inner intersect
  into is isnull join lambda lateral leading left like limit natural not notnull null offset on only or order
  outer overlaps pivot pivot_longer pivot_wider placing positional primary qualify references returning right
  select semi show similar some summarize symmetric table tablesample then to trailing true union unique unpack
  unpivot using variadic verbose when where window with`);

/** A name for a file's table that needs no quotes: `Sales 2024.csv` gives `sales_2024`. */
export function sqlNameOf(name: string): string {
  const words = name
    .normalize('NFC')
    .replace(/\.(csv|tsv|tab|txt|jsonl?|ndjson|parquet|xls[xm])$/i, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_]+/gu, ' ')
    .trim();
  const joined = words.replaceAll(' ', '_') || 'data';
  if (RESERVED.has(joined)) return `${joined}_data`;
  return /^\d/.test(joined) ? `t_${joined}` : joined;
}
