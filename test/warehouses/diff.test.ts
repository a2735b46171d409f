import fc from 'fast-check';
import { expect, test } from 'vitest';
import { actualOf, questionsAbout } from '../../src/server/warehouses/actual.ts';
import { diff, keyOf, repairingDiff } from '../../src/server/warehouses/diff.ts';
import { describeWith } from '../support/suites.ts';
import { NEEDS, useClickHouse } from './rig.ts';

const NOTHING = { users: [], roles: [], grants: [], oddities: [] };
const role = { name: 'r', subjectId: 'group' };
const on = (table: string) => ({ grantee: 'r', database: 'd', table });

test('it revokes what it granted, reports what it did not, and takes away before it gives', () => {
  const wanted = { users: [], roles: [role], grants: [on('new')] };
  const actual = { ...NOTHING, users: ['left'], roles: ['r'], grants: [on('old'), on('foreign')] };
  const made = new Set([keyOf(on('old'))]);
  expect(diff(wanted, actual, made)).toEqual({
    statements: [
      'DROP USER IF EXISTS `left`',
      'REVOKE SELECT ON `d`.`old` FROM `r`',
      'GRANT SELECT ON `d`.`new` TO `r`',
    ],
    drift: [{ grantee: 'r', subjectId: 'group', grant: 'SELECT ON `d`.`foreign`' }],
  });
  expect(repairingDiff(wanted, actual, made)).toEqual({
    statements: [
      'DROP ROLE IF EXISTS `r`',
      'DROP USER IF EXISTS `left`',
      'CREATE ROLE `r`',
      'GRANT SELECT ON `d`.`new` TO `r`',
    ],
    drift: [],
  });
});

test('a partial revoke is drift, and a server without is_wildcard is understood', () => {
  const row = { user_name: '', role_name: 'r', access_type: 'SELECT', database: 'd', table: 't', column: '' };
  expect(actualOf([[], [], [row, { ...row, is_partial_revoke: '1' }], []])).toMatchObject({
    grants: [on('t')],
    oddities: [{ grantee: 'r', grant: 'a revoke of SELECT ON `d`.`t`' }],
  });
});

describeWith(NEEDS, "with ClickHouse's parser", () => {
  const clickhouse = useClickHouse();

  test('any wanted state is reached from the last in one round, whatever its tables are called', async () => {
    const prefix = `aether_test${Date.now()}_`;
    const pieces = [
      '`',
      '\\',
      "'",
      '"',
      '*',
      '.',
      ';',
      ' ',
      '\n',
      '\t',
      '--',
      '/*',
      '{a:b}',
      '$&',
      'é',
      '😀',
      'x',
      '` TO `',
      'ON',
    ];
    const name = fc
      .array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 })
      .map((all) => all.join(''));
    const [user, group] = [`${prefix}u`, `${prefix}g`];
    const grant = fc.record({ grantee: fc.constantFrom(user, group), database: name, table: name });
    const users = [{ name: user, subjectId: 'u', passwordHash: 'a'.repeat(64), mustSetPassword: true }];
    const read = async () => {
      const answers = [];
      for (const question of questionsAbout(prefix)) {
        const rows = await clickhouse.sql(`select formatRowNoNewline('JSONEachRow', *) from (${question})`);
        const asText = (row) =>
          Object.entries(JSON.parse(row)).map(([key, value]) => [key, String(value ?? '')]);
        answers.push(rows.map(([row]) => Object.fromEntries(asText(row))));
      }
      return actualOf(answers);
    };

    const made = new Set<string>();
    const states = fc.sample(fc.uniqueArray(grant, { minLength: 6, selector: keyOf }), {
      seed: 10,
      numRuns: 6,
    });
    for (const [round, tables] of states.entries()) {
      const grants = [...tables, ...(round % 2 ? [] : [{ grantee: user, role: group }])];
      for (const each of grants) made.add(keyOf(each));
      const { statements } = diff(
        { users, roles: [{ name: group, subjectId: 'g' }], grants },
        await read(),
        made,
      );
      for (const statement of statements) await clickhouse.sql(statement);
      const { grants: held, oddities } = await read();
      expect([new Set(held), oddities]).toEqual([new Set(grants), []]);
    }
    for (const statement of diff(NOTHING, await read(), made).statements) await clickhouse.sql(statement);
    expect(await read()).toEqual(NOTHING);
  });
});
