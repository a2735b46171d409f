import type { Result } from '../../common/operations/results.ts';
import type { Table } from '../../common/operations/tables.ts';
import type { Column, Row } from '../../common/results/columns.ts';
import type { Comparison } from '../../common/results/comparison.ts';
import type { TaskInput, TaskOutput } from '../../common/results/tasks.ts';
import type { Dialect } from '../../common/sql/lexer.ts';
import type { Parameters } from '../../common/sql/parameter.ts';
import type { Right } from '../access/index.ts';
import type { Caller, Db, Tx } from '../platform/index.ts';
import type { KnownAggregate } from './aggregates.ts';

export interface FirstPage {
  columns: Column[];
  rows: Row[];
}

export interface Executed extends FirstPage {
  result: Result;
}

/** Who may read a result that several people are given. */
export interface Readers {
  /** All that it takes to run the query. */
  own: Right[];
  /** Gives the rows, but not how they were made. */
  lent?: Right;
}

/** What the engine asks about connectors on which each member has a user of their own. */
export interface Warehouses {
  /** Undefined for a connector that is in no warehouse. */
  roleOf(db: Db, connectorId: string): Promise<'provisioner' | 'service' | undefined>;
  /** Where, and as whom, a member's work on such a connector runs. Throws unless their grants are in place. */
  route(
    caller: Caller,
    connectorId: string,
  ): Promise<{ serviceId: string; user: string; password: string; generation: string }>;
}

/** Statements of Aether's own, for a ClickHouse connector's saved user. */
export interface Administration {
  orgId: string;
  connectorId: string;
  statements: string[];
  signal: AbortSignal;
}

export interface Execution {
  /** One or more statements. The result is that of the last. */
  sql: string;
  /** Needs `use`. Without one, the built-in DuckDB runs the SQL. */
  connectorId?: string;
  params?: Parameters;
  /**
   * What DuckDB may read: table ids and result ids, by their name in the SQL. Offer all that is in scope;
   * only those that the SQL names are checked for access, opened and recorded. A result hides a table of its name.
   */
  tables?: Record<string, string>;
  results?: Record<string, string>;
  limit?: number;
  readOnly?: boolean;
  /**
   * The resource whose viewers may read the result, and with which it is purged. Checking that the caller may
   * run there is up to the feature. Without one, the result is the caller's alone and expires in a day.
   * A personal result is the caller's alone in any case.
   */
  resourceId?: string;
  /** Narrows who of that resource's viewers may read it. Such a query stays out of the caller's history. */
  readers?: Readers;
  /** Whether the temporary tables that it makes last for the caller's later queries in that resource. */
  keepsTemporaryTables?: boolean;
  /** Each firing of a schedule starts with no temporary tables, and its queries stay out of the caller's history. */
  scheduled?: { scheduleId: string; firingId: string };
  /** Aborting it stops the query, on the database too, and `execute` throws `cancelled`. */
  signal: AbortSignal;
  /** Called once a page of rows has come and more may follow; not for a shorter result. The query can still fail afterwards. */
  onFirstPage?(page: FirstPage): void;
  /** Awaited before anything runs, if the result, its first rows and any error will be the caller's alone. */
  onPersonal?(): Promise<void>;
  /** Writes in the transaction that records the result. */
  withResult?(tx: Tx, rowCount: number): Promise<void>;
}

export type Reading = 'rows' | 'aggregate' | 'pivot';

/** What the query engine offers to features. */
export interface Queries {
  /**
   * Runs SQL with the caller's rights, stores the result, and audits the attempt however it ends.
   * A `query_failed` error has `details.position`, an offset into `sql`, where the database gives one.
   *
   * A new result expires in a day, so that a crash leaves nothing behind: `keep` it in the transaction that refers to it.
   */
  execute(caller: Caller, execution: Execution): Promise<Executed>;
  /** The same for JavaScript, given as `sql`. It has no connector. A failure has its console in `details.log`. */
  executeScript(caller: Caller, execution: Execution): Promise<Executed>;
  /**
   * Stands for the database user that the caller's queries run as: the same for all who are given the same rows, and
   * different once the connector or their grants have changed. Throws if they could not run, but checks no access.
   */
  identityOn(caller: Caller, connectorId: string): Promise<string>;
  /** Whether each member is their own database user on any of these connectors. */
  arePersonal(connectorIds: (string | null)[]): Promise<boolean>;
  /** Gives each statement's rows. Checks no access. */
  administer(administration: Administration): Promise<TaskOutput<'administer'>>;
  /** Makes a connector forget its saved user and password. */
  forgetLogin(tx: Tx, connectorId: string): Promise<void>;
  dropTemporaryTables(userId: string, resourceId: string): void;
  /** A connector that is gone has DuckDB's dialect. */
  dialectOf(connectorId: string | null): Promise<Dialect>;
  /** The first rows of a result that the caller may read. */
  rowsOf(caller: Caller, page: { resultId: string; limit: number; signal: AbortSignal }): Promise<Row[]>;
  /** Keeps a result until it is released or its resource is purged. */
  keep(tx: Tx, resultId: string): Promise<void>;
  /** Lets superseded results be collected, after a few minutes in which open grids can still read them. */
  release(tx: Tx, resultIds: string[]): Promise<void>;
  /** What charts of a result have lately asked this server, and its answers. Checks no access. */
  knownAggregates(resultId: string): KnownAggregate[];
  /** Describes results, leaving out those that are gone. Checks no access. */
  describe(resultIds: string[]): Promise<Result[]>;
  /** Reads a result of the caller's org, unless it is personal. Checks no access. */
  read<Name extends Reading>(
    caller: Caller,
    reading: { resultId: string; name: Name; input: Omit<TaskInput<Name>, 'file'>; signal: AbortSignal },
  ): Promise<TaskOutput<Name>>;
  /**
   * Copies a result for people who may not see where it came from, and so without its connector and inputs. The copy
   * expires unless it is handed over to a resource. Checking that the caller may share it is up to the feature.
   */
  copyForOthers(
    caller: Caller,
    resultId: string,
  ): Promise<{ id: string; handOver(tx: Tx, resourceId: string): Promise<void> }>;
  /** Copies results, each given after those that it read. The copies name each other as inputs, and expire unless kept. */
  copyTogether(caller: Caller, resultIds: string[]): Promise<string[]>;
  /** Checking that the caller may read both results is up to the feature. */
  compare(
    caller: Caller,
    results: { before: string; after: string; signal: AbortSignal },
  ): Promise<Comparison>;
  /** Throws `not_found` unless the caller may view it. */
  getTable(caller: Caller, id: string): Promise<Table>;
  /** The tables directly inside a resource, or linked to it, that the caller may view. */
  tablesIn(caller: Caller, parentId: string): Promise<Table[]>;
  /** Those that the caller may view, anywhere, whose name in SQL is one of these. */
  tablesNamed(caller: Caller, sqlNames: Set<string>): Promise<Table[]>;
  /** Copies a notebook's tables that the caller may view; linked ones stay links. `place` puts them in another. */
  copyTables(
    caller: Caller,
    fromId: string,
  ): Promise<{ place(tx: Tx, parentId: string): Promise<void>; leftOut: number }>;
  /** Makes a table from a file's bytes, as `tables.upload` does. The caller needs `edit` on the parent. */
  createTable(
    caller: Caller,
    file: { name: string; parentId?: string; bytes: AsyncIterable<Uint8Array> },
  ): Promise<Table>;
}
