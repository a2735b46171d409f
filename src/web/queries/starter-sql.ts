import type { Dialect } from '../../common/sql/lexer.ts';
import { quoteName, sqlNameOf } from '../../common/sql/names.ts';

/** Words that PostgreSQL reads as something else where DuckDB takes them for names. */
const SPECIAL = /^(user|grant|current_\w+|session_user|system_user|localtime\w*)$/;

/** Likely names that MySQL, ClickHouse or OpenSearch reserve besides. */
const RESERVED_ELSEWHERE = new Set(
  `add alter before between call change condition database databases delete div drop exists explain final force
  format function groups if ignore index insert int interval key keys kill lead lines load lock long match mod
  option out over partition range rank read release rename repeat replace return row rows sample schema schemas
  set settings signal sql system trigger update usage use values write`.split(/\s+/),
);

function usesBackticks(dialect: Dialect): boolean {
  return dialect !== 'duckdb' && dialect !== 'postgres';
}

/** A name as SQL must spell it, with quotes only where it needs them. */
export function spelled(name: string, dialect: Dialect = 'duckdb'): string {
  const isBare = usesBackticks(dialect)
    ? /^\w+$/.test(name) &&
      sqlNameOf(name) === name.toLowerCase() &&
      !RESERVED_ELSEWHERE.has(name.toLowerCase())
    : sqlNameOf(name) === name;
  return isBare && !SPECIAL.test(name) ? name : quoteName(name, dialect);
}

export function selectAllFrom(
  { schema, name, isImplied }: { schema?: string; name: string; isImplied?: boolean },
  dialect: Dialect = 'duckdb',
): string {
  return `select *\nfrom ${isImplied || !schema ? '' : `${spelled(schema, dialect)}.`}${spelled(name, dialect)}`;
}
