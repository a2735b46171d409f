import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bindParameters, placeholdersIn } from '../../src/common/sql/binding.ts';
import { isCode, tokenize } from '../../src/common/sql/lexer.ts';
import { sqlNameOf, tableNamesIn } from '../../src/common/sql/names.ts';
import { isPlainQuery, splitStatements } from '../../src/common/sql/statements.ts';
import { temporaryNamesIn } from '../../src/common/sql/temporary.ts';

const SEEDED = { seed: 20240301, numRuns: 500 };
const PIECES = [
  "'",
  '"',
  '\\',
  ';',
  '--',
  '/*',
  '*/',
  '$$',
  '$a$',
  'e',
  '\n',
  ' ',
  '{{x}}',
  '(',
  '`',
  '#',
  '/*!',
  '1',
  'é',
  '😀',
];
const awkwardText = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((parts) => parts.join(''));

describe.each(['duckdb', 'postgres'] as const)('%s', (dialect) => {
  const split = (sql) => splitStatements(sql, dialect).map((statement) => statement.text);

  test('tokens join back into any text', () => {
    const joinsBack = (sql) => tokenize(sql, dialect).reduce((all, token) => all + token.text, '') === sql;
    fc.assert(fc.property(awkwardText, joinsBack), SEEDED);
  });

  test('splits only at semicolons that end a statement', () => {
    const block = 'do $b$ begin perform $$;$$; end $b$';
    const select = `select 'a;b' as "x;y"`;
    expect(split(`${block}; /* ; /* ; */ ; */ ${select};`)).toEqual([block, select]);
    expect(split(`select e'\\';'; select '\\'; -- ;\n;;`)).toEqual([`select e'\\';'`, `select '\\'`]);
    const body = 'create function f() returns int begin atomic select case when true then 1 end; end';
    expect(split(`${body}; select a$b$; select 2`)).toEqual([body, 'select a$b$', 'select 2']);
  });

  test('statements holding any quoted text are split as they were joined', () => {
    const statement = awkwardText.map(
      (text) => `select '${text.replaceAll("'", "''")}', $q$ ${text} $q$ as "${text.replaceAll('"', '""')}"`,
    );
    const property = fc.property(fc.array(statement, { maxLength: 4 }), (statements) => {
      expect(split(statements.join('; -- ;\n'))).toEqual(statements);
    });
    fc.assert(property, SEEDED);
  });

  test('any text value is bound as exactly one string', () => {
    const property = fc.property(awkwardText, fc.constantFrom('', 'e', "'a'"), (value, neighbour) => {
      const { sql } = bindParameters(`${neighbour}{{v}}${neighbour}`, dialect, {
        v: { type: 'text', value },
      });
      const tokens = tokenize(sql, dialect).filter(isCode);
      expect(tokens).toHaveLength(neighbour ? 3 : 1);
      expect(tokens[neighbour ? 1 : 0].kind).toBe('string');
    });
    fc.assert(property, SEEDED);
  });

  test('placeholders in comments and strings are plain text', () => {
    expect(placeholdersIn(`select '--', '{{a}}', {{ n }}, {{n}} -- {{old}}`, dialect)).toEqual(['n']);
  });
});

describe.each(['mysql', 'clickhouse', 'opensearch'] as const)('%s', (dialect) => {
  test('tokens join back into any text', () => {
    const joinsBack = (sql) => tokenize(sql, dialect).reduce((all, token) => all + token.text, '') === sql;
    fc.assert(fc.property(awkwardText, joinsBack), SEEDED);
  });

  test('whatever stands around a placeholder, its value adds no code', () => {
    const kindsWith = (sql, value) => {
      const params = { x: { type: 'text' as const, value } };
      return tokenize(bindParameters(sql, dialect, params).sql, dialect).map(({ kind }) => kind);
    };
    const property = fc.property(awkwardText, awkwardText, awkwardText, (before, value, after) => {
      const sql = `${before}{{x}}${after}`;
      expect(kindsWith(sql, value)).toEqual(kindsWith(sql, ''));
    });
    fc.assert(property, SEEDED);
  });

  test('placeholders in its comments, strings and names are plain text', () => {
    const sql = 'select \'\\\'{{a}}\', `{{b}}`, "\\"{{c}}", {{n}} --{{d}}\n# {{e}}\r{{f}}\n/*! {{g}} */';
    expect(placeholdersIn(sql, dialect)).toEqual(['n']);
  });
});

test.each([
  ['create temp table A (b int); CREATE OR REPLACE TEMPORARY VIEW "c d" as select 1', ['a', 'c d']],
  ['create local temporary table if not exists pg_temp.a (b int)', ['a']],
  ['select 1 into temp a', ['a']],
  ["create table temp (temp int); insert into temp select 'create temp table a'", []],
])('finds the temporary names in %s', (sql, names) => {
  expect(temporaryNamesIn(sql, 'postgres')).toEqual(names);
});

describe('parameters', () => {
  const bind = (type, value) => bindParameters('1-{{v}}', 'postgres', { v: { type, value } }).sql;

  test.each([
    ['number', '-5', '1- (-5)'],
    ['boolean', 'true', '1- TRUE'],
    ['date', '2024-02-29', "1- DATE '2024-02-29'"],
    ['timestamp', '2024-03-01T10:00Z', "1- TIMESTAMPTZ '2024-03-01T10:00:00Z'"],
    ['text', ['a', 'b'], "1- 'a', 'b'"],
    ['text', [], '1- NULL'],
    ['number', null, '1- NULL'],
  ])('binds the %s %j', (type, value, sql) => expect(bind(type, value)).toBe(sql));

  test.each([
    ['number', '1; select 2'],
    ['date', '2023-02-29'],
    ['boolean', 'yes'],
    ['text', 'a\0b'],
  ])('refuses the %s %j', (type, value) => expect(() => bind(type, value)).toThrow(/parameter v must be/));

  test('names a parameter that has no value', () => {
    expect(() => bindParameters('select {{constructor}}', 'duckdb', {})).toThrow('{{constructor}}');
  });

  test('maps offsets back to what was written', () => {
    const source = 'select {{v}}, oops';
    const bound = bindParameters(source, 'duckdb', { v: { type: 'text', value: 'a long value' } });
    expect(bound.sourceOffset(bound.sql.indexOf('oops'))).toBe(source.indexOf('oops'));
    expect(bound.sourceOffset(bound.sql.indexOf('long'))).toBe(source.indexOf('{{'));
  });
});

test.each([
  ['select total, x from Orders o, "My Table" where a in (1, b) order by c, d', ['orders', 'my table']],
  ['from a join b on f(x, y) = 1, (select p, q from c) s, d', ['a', 'b', 'c', 'd']],
  ['select * from (a cross join main.b) -- from c', ['a', 'main', 'b']],
  ["summarize a; pivot b on x; select 'from c'", ['a', 'b']],
])('finds the tables of %s', (sql, names) => expect([...tableNamesIn(sql, 'duckdb')]).toEqual(names));

test.each([
  ['Sales 2024.csv', 'sales_2024'],
  ['2024 (final).TSV', 't_2024_final'],
  ['order.csv', 'order_data'],
  ['Größe.csv', 'größe'],
])('%s is %s in SQL', (name, sqlName) => expect(sqlNameOf(name)).toBe(sqlName));

test.each([
  ["select 'insert'", true],
  ['with d as (delete from t returning *) select * from d', false],
  ['select 1 into t', false],
  ['explain select 1', false],
])('%s can be a subquery: %s', (sql, can) => {
  expect(isPlainQuery(splitStatements(sql, 'postgres')[0])).toBe(can);
});
