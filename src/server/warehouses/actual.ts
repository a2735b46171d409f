// What ClickHouse's system tables say of a warehouse's users, roles and grants.
import { type Actual, type Grant, quoted } from './diff.ts';
import { inBatches } from './records.ts';

/** NULL is the empty text. */
type SystemRow = Record<string, string>;

/** Gives the rows of each statement. */
export type Ask = (statements: string[]) => Promise<SystemRow[][]>;

/** A server without the column `is_wildcard` lists `orders*` as `orders`, and only SHOW GRANTS tells them apart. */
export async function readActual(ask: Ask, prefix: string): Promise<Actual> {
  const answers = await ask(questionsAbout(prefix));
  const [, , privileges = []] = answers;
  const unclear = new Set(privileges.filter((row) => !('is_wildcard' in row)).map(granteeOf));
  const shown = await ask(
    inBatches([...unclear]).map((names) => `SHOW GRANTS FOR ${names.map(quoted).join(', ')}`),
  );
  const actual = actualOf(answers);
  const wildcards = shown.flat().flatMap((row) => Object.values(row).flatMap(tableWildcardIn));
  return { ...actual, oddities: [...actual.oddities, ...wildcards] };
}

function tableWildcardIn(statement: string): Actual['oddities'] {
  const [, grant = '', grantee = ''] = /^GRANT (.+) TO `?(\w+)`?$/s.exec(statement) ?? [];
  const withPlainNames = grant.replace(/`(?:[^`\\]|\\.)*`/gs, 'name');
  return /\.\w+\*/.test(withPlainNames) ? [{ grantee, grant }] : [];
}

/** `prefix` is of Aether's own making. Older servers lack some columns of `system.grants`, so none is named. */
export function questionsAbout(prefix: string): string[] {
  const isOurs = (name: string): string => `WHERE startsWith(${name}, '${prefix}')`;
  return [
    `SELECT name FROM system.users ${isOurs('name')}`,
    `SELECT name FROM system.roles ${isOurs('name')}`,
    `SELECT * FROM system.grants ${isOurs('coalesce(user_name, role_name)')}`,
    `SELECT * FROM system.role_grants ${isOurs('coalesce(user_name, role_name)')}`,
  ];
}

export function actualOf([users = [], roles = [], privileges = [], held = []]: SystemRow[][]): Actual {
  const grants: Grant[] = [];
  const oddities: Actual['oddities'] = [];
  for (const row of privileges) {
    const { database = '', table = '' } = row;
    const isMarked = [row.is_wildcard, row.is_partial_revoke, row.grant_option].includes('1');
    const isPlain = row.access_type === 'SELECT' && database && table && !row.column && !isMarked;
    if (isPlain) grants.push({ grantee: granteeOf(row), database, table });
    else oddities.push({ grantee: granteeOf(row), grant: inWords(row) });
  }
  for (const row of held) {
    const role = row.granted_role_name ?? '';
    if (row.with_admin_option !== '1') grants.push({ grantee: granteeOf(row), role });
    else oddities.push({ grantee: granteeOf(row), grant: `the role ${quoted(role)} WITH ADMIN OPTION` });
  }
  const namesIn = (rows: SystemRow[]): string[] => rows.map(({ name = '' }) => name);
  return { users: namesIn(users), roles: namesIn(roles), grants, oddities };
}

function granteeOf({ user_name, role_name = '' }: SystemRow): string {
  return user_name || role_name;
}

function inWords({ access_type, database, table, column, ...marks }: SystemRow): string {
  const wildcard = marks.is_wildcard === '1' ? '*' : '';
  const databases = database ? quoted(database) : '*';
  const target = table ? `${databases}.${quoted(table)}${wildcard}` : `${databases}${wildcard}.*`;
  return [
    marks.is_partial_revoke === '1' && 'a revoke of',
    `${access_type}${column ? `(${quoted(column)})` : ''} ON ${target}`,
    marks.grant_option === '1' && 'WITH GRANT OPTION',
  ]
    .filter(Boolean)
    .join(' ');
}
