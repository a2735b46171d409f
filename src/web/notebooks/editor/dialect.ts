import { MySQL, PostgreSQL, SQLDialect } from '@codemirror/lang-sql';
import { Compartment, type EditorState, type Extension, Facet } from '@codemirror/state';
import type { Dialect } from '../../../common/sql/lexer.ts';

const MYSQL = SQLDialect.define({ ...MySQL.spec, backslashEscapes: true });

export const GRAMMARS: Record<Dialect, SQLDialect> = {
  duckdb: PostgreSQL,
  postgres: PostgreSQL,
  mysql: MYSQL,
  opensearch: MYSQL,
  clickhouse: SQLDialect.define({
    keywords: `${PostgreSQL.spec.keywords} asof engine format prewhere sample settings`,
    types:
      'array bool date date32 datetime datetime64 decimal float32 float64 int32 int64 map nullable string tuple uint8 uint32 uint64 uuid',
    identifierQuotes: '`"',
    backslashEscapes: true,
    hashComments: true,
    slashComments: true,
    doubleDollarQuotedStrings: true,
  }),
};

const dialectFacet = Facet.define<Dialect>();

/** Holds `sqlIn(...)`, which changes with the cell's connector. */
export const sqlLanguage = new Compartment();

const languages: Partial<Record<Dialect, Extension>> = {};

/** The same object each time, so that a change can be told. */
export function sqlIn(dialect: Dialect): Extension {
  languages[dialect] ??= [GRAMMARS[dialect], dialectFacet.of(dialect)];
  return languages[dialect];
}

export function dialectIn(state: EditorState): Dialect {
  return state.facet(dialectFacet)[0] ?? 'duckdb';
}
