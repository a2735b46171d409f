import { AetherError } from '../errors.ts';
import { type Dialect, type Token, tokenize } from './lexer.ts';
import type { Parameter, Parameters, ParameterType } from './parameter.ts';

export interface BoundSql {
  sql: string;
  /** The parameters that the SQL uses. */
  used: Parameters;
  /** Where an offset into the bound SQL lies in the SQL as it was written. */
  sourceOffset(offset: number): number;
}

/** The names of a script's `{{placeholders}}`, each once. Those in comments and strings are plain text. */
export function placeholdersIn(sql: string, dialect: Dialect): string[] {
  const placeholders = tokenize(sql, dialect).filter((token) => token.kind === 'placeholder');
  return [...new Set(placeholders.map(placeholderName))];
}

export function placeholderName(token: Token): string {
  return token.text.slice(2, -2).trim();
}

/** Puts a literal in the place of each placeholder. */
export function bindParameters(source: string, dialect: Dialect, parameters: Parameters): BoundSql {
  const used = new Map<string, Parameter>();
  const replaced: { token: Token; start: number; end: number }[] = [];
  let sql = '';
  for (const token of tokenize(source, dialect)) {
    if (token.kind !== 'placeholder') {
      sql += token.text;
      continue;
    }
    const name = placeholderName(token);
    const parameter = Object.hasOwn(parameters, name) ? parameters[name] : undefined;
    if (!parameter) throw missingValue(name, token.start);
    used.set(name, parameter);
    const start = sql.length;
    // Spaces keep the literal from fusing with a neighbour, as with the `e` of an escape string.
    sql += gapBeside(source[token.start - 1]) + literalsOf(name, parameter, dialect);
    sql += gapBeside(source[token.start + token.text.length]);
    replaced.push({ token, start, end: sql.length });
  }

  function sourceOffset(offset: number): number {
    const before = replaced.findLast((entry) => entry.start <= offset);
    if (!before) return offset;
    const { token, end } = before;
    return offset < end ? token.start : token.start + token.text.length + offset - end;
  }
  return { sql, used: Object.fromEntries(used), sourceOffset };
}

function gapBeside(neighbour: string | undefined): string {
  return neighbour === undefined || ' \n(),;'.includes(neighbour) ? '' : ' ';
}

function missingValue(name: string, position: number): AetherError {
  return new AetherError('invalid_input', `The SQL uses {{${name}}}, which has no value.`, {
    remedy: `Give a value for the parameter ${name}.`,
    details: { parameter: name, position },
  });
}

export function quoteText(text: string, dialect: Dialect): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  if (dialect === 'duckdb' || !text.includes('\\')) return quoted;
  // A PostgreSQL setting decides what a backslash means in a plain string, but not in an escape string.
  return (dialect === 'postgres' ? 'E' : '') + quoted.replaceAll('\\', '\\\\');
}

export const NUMBER_PATTERN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const TIMESTAMP_PATTERN =
  /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?(Z|[+-]\d\d(?::?\d\d)?)?)?$/;

const EXPECTED: Record<ParameterType, string> = {
  text: 'text without a NUL character',
  number: 'a number, such as 7 or -1.5',
  boolean: 'true or false',
  date: 'a date, such as 2024-03-01',
  timestamp: 'a timestamp, such as 2024-03-01 14:30:00',
};

function literalsOf(name: string, { type, value }: Parameter, dialect: Dialect): string {
  const literals = [value ?? []].flat().map((text) => {
    const literal = literalOf(type, text, dialect);
    if (literal !== undefined) return literal;
    const shown = JSON.stringify(text.slice(0, 100));
    throw new AetherError('invalid_input', `The parameter ${name} must be ${EXPECTED[type]}, not ${shown}.`, {
      details: { parameter: name },
    });
  });
  return literals.join(', ') || 'NULL';
}

function literalOf(type: ParameterType, text: string, dialect: Dialect): string | undefined {
  switch (type) {
    case 'text':
      return text.includes('\0') ? undefined : quoteText(text, dialect);
    case 'number':
      if (!NUMBER_PATTERN.test(text)) return undefined;
      if (dialect === 'clickhouse' && isRoundedByClickHouse(text))
        return `toDecimal256('${text}', ${text.split('.')[1]?.length ?? 0})`;
      return /^[+-]/.test(text) ? `(${text})` : text;
    case 'boolean':
      return /^(true|false)$/i.test(text) ? text.toUpperCase() : undefined;
    case 'date':
      if (!/^\d{4}-\d\d-\d\d$/.test(text) || !isRealDay(text)) return undefined;
      // ClickHouse's own DATE would turn a day before 1970 into the first of that year.
      return dialect === 'clickhouse' ? `toDate32('${text}')` : `DATE '${text}'`;
    case 'timestamp': {
      const match = TIMESTAMP_PATTERN.exec(text);
      if (!match || !isRealDay(text.slice(0, 10))) return undefined;
      return timestampLiteral(text.replace(/^(.{11}\d\d:\d\d)(?!:)/, '$1:00'), match[1], dialect);
    }
  }
}

/** It reads a bare number as a float if it has a point, or is too wide for 64 bits. */
function isRoundedByClickHouse(number: string): boolean {
  if (/e/i.test(number)) return false;
  if (number.includes('.')) return number.replace(/\D/g, '').replace(/^0+/, '').length > 15;
  return BigInt(number) >= 2n ** 64n || BigInt(number) < -(2n ** 63n);
}

function timestampLiteral(text: string, zone: string | undefined, dialect: Dialect): string | undefined {
  if (dialect === 'postgres' || dialect === 'duckdb')
    return `${zone ? 'TIMESTAMPTZ' : 'TIMESTAMP'} '${text}'`;
  // The others have no literal with a zone, so the moment is given in UTC.
  const offset = zone && zone !== 'Z' ? `${zone.slice(0, 3)}:${zone.slice(3).slice(-2) || '00'}` : 'Z';
  const moment: string | null = new Date(
    `${text.slice(0, 10)}T${text.slice(11, 19) || '00:00:00'}${offset}`,
  ).toJSON();
  if (!moment) return undefined;
  const literal = `'${moment.slice(0, 19).replace('T', ' ')}${/\.\d+/.exec(text)?.[0] ?? ''}'`;
  if (dialect === 'clickhouse') return `toDateTime64(${literal}, 6${zone ? ", 'UTC'" : ''})`;
  return zone && dialect === 'mysql'
    ? `CONVERT_TZ(TIMESTAMP ${literal}, '+00:00', @@session.time_zone)`
    : `TIMESTAMP ${literal}`;
}

function isRealDay(day: string): boolean {
  return new Date(day).toJSON()?.startsWith(day) ?? false;
}
