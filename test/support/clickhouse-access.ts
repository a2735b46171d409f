// Users, roles and grants, which the embedded engine lacks, as ClickHouse documents them. The engine's own parser
// reads every statement, and its own system tables give the columns.
import { createHash } from 'node:crypto';

const NAME = String.raw`(\w+|\`(?:[^\`\\]|\\.)*\`)`;
const PART = `(?:${NAME}(\\*)?|\\*)`;
const PRIVILEGE = `([A-Z ]+?)(?:\\(${NAME}\\))? ON ${PART}\\.${PART}`;
const ESCAPES = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', 0: '\0' };

const literal = (text: string) => `'${text.replace(/[\\']/g, '\\$&')}'`;

function unquoted(name?: string) {
  if (!name?.startsWith('`')) return name ?? null;
  return name.slice(1, -1).replace(/\\(.)/g, (_, mark) => ESCAPES[mark] ?? mark);
}

function failure(code: number, message: string) {
  return new Error(`Code: ${code}. DB::Exception: ${message}`);
}

function privilegeOf([access_type, column, database, anyDatabase, table, anyTable]: string[]) {
  const names = { column: unquoted(column), database: unquoted(database), table: unquoted(table) };
  return { access_type, ...names, is_wildcard: Number(Boolean(anyDatabase || anyTable)) };
}

function covers(wide, narrow) {
  const reaches = (part, isLast) =>
    wide[part] === null ||
    (wide.is_wildcard && isLast ? narrow[part]?.startsWith(wide[part]) : narrow[part] === wide[part]);
  return (
    wide.access_type === narrow.access_type &&
    (!narrow.is_wildcard || wide.is_wildcard || wide.table === null) &&
    reaches('database', wide.table === null) &&
    reaches('table', true) &&
    reaches('column', false)
  );
}

export class AccessControl {
  #engine;
  #behaviour;
  #structures = {};
  /** By name. A user has a `hash`, and a role has none. */
  #entities = new Map();

  constructor(engine, behaviour) {
    this.#engine = engine;
    this.#behaviour = behaviour;
  }

  admits(user: string, password: string) {
    const made = this.#entities.get(user);
    if (made) return made.hash === createHash('sha256').update(password).digest('hex');
    return !user.startsWith('aether_') && password === 'test-password';
  }

  /** Gives the SQL that the engine is to run for that user, if any. Throws if they may not run it. */
  vet(user: string, sql: string, database: string) {
    if (this.#entities.has(user)) return this.#asLimitedUser(user, sql, database);
    if (/^show grants/i.test(sql)) return this.#showGrants(this.#printed(sql));
    if (!/^(grant|revoke|(create|alter|drop) (user|role))\b/i.test(sql))
      return sql.replace(/\bsystem\.(users|roles|grants|role_grants)\b/g, (_, table) =>
        this.#systemTable(table),
      );
    this.#administer(this.#printed(sql));
    return undefined;
  }

  #printed(sql: string) {
    return this.#ask(`select formatQuerySingleLine(${literal(sql)})`)[0][0];
  }

  /** Gives only grants on tables. */
  #showGrants(statement: string) {
    const quoted = (name: string) => `\`${name.replace(/[\\`]/g, '\\$&')}\``;
    const lines = statement
      .replace('SHOW GRANTS FOR ', '')
      .split(', ')
      .flatMap((name) =>
        this.#named(name)
          .grants.filter(({ table }) => table !== null)
          .map(({ access_type, database, table, is_wildcard }) =>
            this.#printed(
              `GRANT ${access_type} ON ${quoted(database)}.${quoted(table)}${is_wildcard ? '*' : ''} TO ${name}`,
            ),
          ),
      );
    return `select arrayJoin([${lines.map(literal)}]) as grants`;
  }

  #ask(sql: string) {
    return JSON.parse(this.#engine.query(sql, 'JSONCompact')).data;
  }

  #named(name: string) {
    const entity = this.#entities.get(unquoted(name));
    if (!entity) throw failure(511, `There is no role ${name} in user directories. (UNKNOWN_ROLE)`);
    return entity;
  }

  #create(name: string, hash?: string) {
    if (this.#entities.has(unquoted(name)))
      throw failure(493, `${name} already exists. (ACCESS_ENTITY_ALREADY_EXISTS)`);
    this.#entities.set(unquoted(name), { hash, grants: [], roles: new Map() });
  }

  /** `statement` is as the engine prints it. */
  #administer(statement: string) {
    const forms = {
      [`CREATE ROLE ${NAME}`]: ([name]) => this.#create(name),
      [`CREATE USER ${NAME} IDENTIFIED WITH sha256_hash BY '(\\w{64})'`]: ([name, hash]) =>
        this.#create(name, hash),
      [`ALTER USER ${NAME} IDENTIFIED WITH sha256_hash BY '(\\w{64})'`]: ([name, hash]) =>
        Object.assign(this.#named(name), { hash }),
      [`DROP (?:USER|ROLE) (?:IF EXISTS )?${NAME}`]: ([name]) => {
        this.#entities.delete(unquoted(name));
        for (const { roles } of this.#entities.values()) roles.delete(unquoted(name));
      },
      [`GRANT ${NAME} TO ${NAME}( WITH ADMIN OPTION)?`]: ([role, to, option]) =>
        this.#named(role) && this.#named(to).roles.set(unquoted(role), Number(Boolean(option))),
      [`REVOKE ${NAME} FROM ${NAME}`]: ([role, from]) => this.#named(from).roles.delete(unquoted(role)),
      [`GRANT ${PRIVILEGE} TO ${NAME}( WITH GRANT OPTION)?`]: (parts) => {
        const entity = this.#named(parts[6]);
        const added = { ...privilegeOf(parts), grant_option: Number(Boolean(parts[7])) };
        // A wider grant absorbs those that it covers.
        if (entity.grants.some((held) => covers(held, added) && held.grant_option >= added.grant_option))
          return;
        entity.grants = [...entity.grants.filter((held) => !covers(added, held)), added];
      },
      [`REVOKE ${PRIVILEGE} FROM ${NAME}`]: (parts) => {
        const entity = this.#named(parts[6]);
        entity.grants = entity.grants.filter((held) => !covers(privilegeOf(parts), held));
      },
    };
    for (const [form, apply] of Object.entries(forms)) {
      const match = new RegExp(`^${form}$`, 's').exec(statement);
      if (match) return void apply(match.slice(1));
    }
    throw failure(48, `The stand-in does not know this statement: ${statement}. (NOT_IMPLEMENTED)`);
  }

  #systemTable(table: string) {
    const rows = [...this.#entities].flatMap(([name, { hash, grants, roles }]) => {
      const grantee = hash ? { user_name: name } : { role_name: name };
      return {
        users: hash ? [{ name }] : [],
        roles: hash ? [] : [{ name }],
        grants: grants.map((grant) => ({ ...grantee, ...grant })),
        role_grants: [...roles].map(([granted_role_name, with_admin_option]) => ({
          ...grantee,
          ...{ granted_role_name, with_admin_option, granted_role_is_default: 1 },
        })),
      }[table];
    });
    this.#structures[table] ??= this.#ask(
      `select name, type from system.columns where database = 'system' and table = '${table}'`,
    )
      .map(([name, type]) => `\`${name}\` ${type}`)
      .join(', ');
    // A server always has a user of its own, and the engine cannot read an empty text.
    const lines = [{ name: 'default', user_name: 'default' }, ...rows]
      .map((row) => JSON.stringify(row))
      .join('\n');
    const all = `format(JSONEachRow, ${literal(this.#structures[table])}, ${literal(lines)})`;
    return this.#behaviour.isOld ? `(select * except ('is_wildcard') from ${all})` : all;
  }

  #asLimitedUser(user: string, sql: string, current: string) {
    const own = this.#entities.get(user);
    const grants = [own, ...[...own.roles.keys()].map((role) => this.#entities.get(role))].flatMap(
      (each) => each.grants,
    );
    const denied = (what: string) =>
      failure(
        497,
        `${user}: Not enough privileges. To execute this query, it's necessary to have the grant ${what}. (ACCESS_DENIED)`,
      );
    if (/^kill query/i.test(sql)) throw denied('SELECT ON system.processes');
    if (!/^\s*(select|with)\b/i.test(sql)) throw denied(sql.trim().split(' ')[0].toUpperCase());

    const tree = this.#ask(`explain ast ${sql}`)
      .map(([line]) => `${line.trim().replace(/ \(alias .*/, '')}\n`)
      .join('');
    const readable = [];
    for (const [database, table] of this.#ask(
      "select database, name from system.tables where lower(database) not in ('system', 'information_schema')",
    )) {
      const isNamed = [`${database}.${table}`, ...(database === current ? [table] : [])].some((name) =>
        tree.includes(`TableIdentifier ${name}\n`),
      );
      if (grants.some((held) => covers(held, { access_type: 'SELECT', database, table, column: null })))
        readable.push(`(${literal(database)}, ${literal(table)})`);
      else if (isNamed) throw denied(`SELECT ON ${database}.${table}`);
    }
    const columns = `(select * from system.columns where (database, table) in (('', ''), ${[...readable, "('', '')"]}))`;
    return sql.replace(/\bcurrentUser\(\)/g, literal(user)).replace('system.columns', () => columns);
  }
}
