import { expect, test } from 'vitest';
import { aliasesIn } from '../../src/common/sql/aliases.ts';
import { formatSql } from '../../src/web/notebooks/editor/format.ts';

test.each(['duckdb', 'postgres'])('formatting %s keeps placeholders, strings and comments', (dialect) => {
  expect(formatSql("select 'a  b',{{ é }} from t where d>{{span.start}} -- {{old}}", dialect)).toBe(
    "select\n  'a  b',\n  {{ é }}\nfrom\n  t\nwhere\n  d > {{span.start}} -- {{old}}",
  );
});

test('SQL that the formatter cannot read, or would change, is left alone', () => {
  expect(formatSql("select ('a", 'duckdb')).toBeUndefined();
  expect(formatSql("select 'a'\n'b'", 'postgres')).toBeUndefined();
});

test('aliases are found, and keywords are not taken for them', () => {
  const sql = 'with recent as (select a as total from shop.orders o where 1) from recent r join t on 1';
  expect(aliasesIn(sql, 'postgres').map(({ name }) => name)).toEqual(['recent', 'total', 'o', 'r']);
});
