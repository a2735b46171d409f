import { clickhouse, duckdb, formatDialect, mysql, postgresql } from 'sql-formatter';
import { type Dialect, tokenize } from '../../../common/sql/lexer.ts';

const DIALECTS: Record<string, typeof mysql> = {
  duckdb,
  postgres: postgresql,
  mysql,
  clickhouse,
  opensearch: mysql,
};

const PLACEHOLDER = { regex: String.raw`\{\{ *[\p{L}_][\p{L}\p{N}_.]* *\}\}` };

/** The SQL laid out anew. Undefined if the formatter cannot read it, or would change more than its spacing. */
export function formatSql(sql: string, dialect: Dialect): string | undefined {
  let formatted: string;
  try {
    formatted = formatDialect(sql, {
      dialect: DIALECTS[dialect] ?? postgresql,
      paramTypes: { custom: [PLACEHOLDER] },
    });
  } catch {
    return undefined;
  }
  return wordsOf(formatted, dialect) === wordsOf(sql, dialect) ? formatted : undefined;
}

function wordsOf(sql: string, dialect: Dialect): string {
  // A line break between two strings joins them into one, so that much of the spacing counts.
  const tokens = tokenize(sql, dialect).filter(
    ({ kind }, at, all) =>
      kind !== 'space' || (all[at - 1]?.kind === 'string' && all[at + 1]?.kind === 'string'),
  );
  return JSON.stringify(
    tokens.map(({ kind, text }) => (kind === 'comment' ? text.replace(/\s/g, '') : text)),
  );
}
