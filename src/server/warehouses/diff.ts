// From the users, roles and grants that are wanted, and those that ClickHouse has, to the statements between them.
import type { Drift } from '../../common/operations/warehouses.ts';

/** The only two kinds of grant that Aether makes. */
export type Grant = { grantee: string } & ({ role: string } | { database: string; table: string });

export interface Wanted {
  /** With `mustSetPassword`, ClickHouse is not known to have that password. */
  users: { name: string; subjectId: string; passwordHash: string; mustSetPassword: boolean }[];
  roles: { name: string; subjectId: string }[];
  grants: Grant[];
}

export interface Actual {
  users: string[];
  roles: string[];
  grants: Grant[];
  /** Grants of any other kind, in words. */
  oddities: Omit<Drift, 'subjectId'>[];
}

export interface Difference {
  statements: string[];
  drift: Drift[];
}

export function keyOf(grant: Grant): string {
  return `${privilegeOf(grant)} TO ${quoted(grant.grantee)}`;
}

/** In backticks an asterisk is part of the name, and no wildcard. */
export function quoted(name: string): string {
  return `\`${name.replace(/[\\`]/g, '\\$&')}\``;
}

function privilegeOf(grant: Grant): string {
  return 'role' in grant ? quoted(grant.role) : `SELECT ON ${quoted(grant.database)}.${quoted(grant.table)}`;
}

/**
 * `made` has the keys of the grants that Aether has made. It revokes only those: any other that is not wanted is
 * drift, and is left for someone to look at. What takes access away comes first.
 */
export function diff(wanted: Wanted, actual: Actual, made: ReadonlySet<string>): Difference {
  const subjects = new Map(
    [...wanted.users, ...wanted.roles].map(({ name, subjectId }) => [name, subjectId]),
  );
  const unwanted = [...actual.users, ...actual.roles].filter((name) => !subjects.has(name));
  const kept = without(actual, new Set(unwanted));
  const wantedKeys = new Set(wanted.grants.map(keyOf));
  const heldKeys = new Set(kept.grants.map(keyOf));
  const surplus = kept.grants.filter((grant) => !wantedKeys.has(keyOf(grant)));
  const unexpected = surplus
    .filter((grant) => !made.has(keyOf(grant)))
    .map((grant) => ({
      grantee: grant.grantee,
      grant: ('role' in grant ? 'the role ' : '') + privilegeOf(grant),
    }));
  return {
    statements: [
      ...dropping(actual, new Set(unwanted)),
      ...surplus
        .filter((grant) => made.has(keyOf(grant)))
        .map((grant) => `REVOKE ${privilegeOf(grant)} FROM ${quoted(grant.grantee)}`),
      ...creating(wanted, kept),
      ...wanted.grants.filter((grant) => !heldKeys.has(keyOf(grant))).map((grant) => `GRANT ${keyOf(grant)}`),
    ],
    drift: [...kept.oddities, ...unexpected].map((each) => ({
      ...each,
      subjectId: subjects.get(each.grantee) as string,
    })),
  };
}

/** The same, but a user or role that has drifted is dropped, and made anew. */
export function repairingDiff(wanted: Wanted, actual: Actual, made: ReadonlySet<string>): Difference {
  const drifted = new Set(diff(wanted, actual, made).drift.map(({ grantee }) => grantee));
  const { statements, drift } = diff(wanted, without(actual, drifted), made);
  return { statements: [...dropping(actual, drifted), ...statements], drift };
}

/** What is left once these users and roles are dropped. */
function without(actual: Actual, names: Set<string>): Actual {
  const stays = (name: string): boolean => !names.has(name);
  return {
    users: actual.users.filter(stays),
    roles: actual.roles.filter(stays),
    grants: actual.grants.filter(
      (grant) => stays(grant.grantee) && (!('role' in grant) || stays(grant.role)),
    ),
    oddities: actual.oddities.filter(({ grantee }) => stays(grantee)),
  };
}

function dropping({ users, roles }: Actual, names: Set<string>): string[] {
  return [
    ...users.filter((name) => names.has(name)).map((name) => `DROP USER IF EXISTS ${quoted(name)}`),
    ...roles.filter((name) => names.has(name)).map((name) => `DROP ROLE IF EXISTS ${quoted(name)}`),
  ];
}

/** Only a password's hash is sent, so that no log of statements holds the password. */
function creating(wanted: Wanted, actual: Actual): string[] {
  const existing = new Set([...actual.users, ...actual.roles]);
  return [
    ...wanted.roles
      .filter(({ name }) => !existing.has(name))
      .map(({ name }) => `CREATE ROLE ${quoted(name)}`),
    ...wanted.users.flatMap(({ name, passwordHash, mustSetPassword }) => {
      const user = `USER ${quoted(name)} IDENTIFIED WITH sha256_hash BY '${passwordHash}'`;
      if (!existing.has(name)) return `CREATE ${user}`;
      return mustSetPassword ? `ALTER ${user}` : [];
    }),
  ];
}
