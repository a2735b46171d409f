import { hasCode } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { operations } from '../../common/operations/index.ts';
import type { Source, TemporaryScope } from '../../common/results/tasks.ts';
import { tokenize } from '../../common/sql/lexer.ts';
import { nameOf, tableNamesIn } from '../../common/sql/names.ts';
import { temporaryNamesIn } from '../../common/sql/temporary.ts';
import { type Caller, DAY, digestOf, type Gate } from '../platform/index.ts';
import type { Execution } from './interface.ts';
import { isPersonal, needToRead, type ResultRow } from './results.ts';

/** What a result takes on from the temporary tables that it may have read. */
interface Inherited {
  isCut: boolean;
  isPersonal: boolean;
}

const NOTHING: Inherited = { isCut: false, isPersonal: false };

/** What one person has made in one resource, on one connector or in DuckDB. The tables themselves are in a worker. */
interface Made {
  /** They outlast the tables, so that a query can be told what became of one. */
  names: Set<string>;
  /** A new one makes the worker drop what it holds. */
  generation: string;
  /** The inputs that the tables may hold rows of: one for each resource. */
  inputs: Map<string | null, ResultRow>;
  inherited: Inherited;
  firingId?: string | undefined;
  expiry?: NodeJS.Timeout;
}

interface Query extends Execution {
  source?: Source;
  inputs?: ResultRow[];
}

/** Decides which queries share temporary tables. Only those that make or mention one do; the rest run as ever. */
export class TemporaryTables {
  readonly #gate: Pick<Gate, 'authorize'>;
  readonly #made = new Map<string, Made>();

  constructor(gate: Pick<Gate, 'authorize'>) {
    this.#gate = gate;
  }

  /** Calls `work` with the scope that the query runs in, if any, and what it inherits from that. */
  async around<T>(
    caller: Caller,
    query: Query,
    work: (scope: TemporaryScope | undefined, inherited: Inherited) => Promise<T>,
  ): Promise<T> {
    const { sql, source, resourceId, connectorId, scheduled } = query;
    if (!query.keepsTemporaryTables || !resourceId || query.readOnly || source?.readOnly)
      return work(undefined, NOTHING);
    const key = [caller.userId, scheduled?.scheduleId ?? resourceId, connectorId].join('/');
    if (this.#made.get(key)?.firingId !== scheduled?.firingId) this.#forget(key);
    const dialect = source?.kind ?? 'duckdb';
    const makes = temporaryNamesIn(sql, dialect);
    const known = this.#made.get(key)?.names;
    const mentionsOne = known && tokenize(sql, dialect).some((token) => known.has(nameOf(token) ?? ''));
    if (makes.length === 0 && !mentionsOne) return work(undefined, NOTHING);

    const made = this.#touch(key);
    made.firingId = scheduled?.firingId;
    const reads = [...tableNamesIn(sql, dialect)].filter(
      (name) => made.names.has(name) && !makes.includes(name),
    );
    for (const name of makes) made.names.add(name);
    await this.#trackInputs(caller, made, query.inputs ?? []);
    // The address is left out: a host's name can come to point elsewhere while a session is open.
    const version = digestOf(JSON.stringify([made.generation, { ...source, address: undefined }]));
    try {
      return await work({ key, version, makes, reads }, made.inherited);
    } catch (error) {
      // Once told, the person may mean a lasting table of that name.
      if (hasCode(error, 'query_failed')) made.names.delete(String(error.details?.endedTable ?? ''));
      throw error;
    }
  }

  /** Ends those that a person has in a resource, on every connector. */
  drop(userId: string, resourceId: string): void {
    for (const key of this.#made.keys()) if (key.startsWith(`${userId}/${resourceId}/`)) this.#forget(key);
  }

  #forget(key: string): void {
    clearTimeout(this.#made.get(key)?.expiry);
    this.#made.delete(key);
  }

  #touch(key: string): Made {
    const made: Made = this.#made.get(key) ?? {
      names: new Set(),
      generation: newId(),
      inputs: new Map(),
      inherited: NOTHING,
    };
    clearTimeout(made.expiry);
    made.expiry = setTimeout(() => this.#made.delete(key), DAY).unref();
    this.#made.set(key, made);
    return made;
  }

  /** Ends the tables if the caller can no longer read something that may have gone into them. */
  async #trackInputs(caller: Caller, made: Made, inputs: ResultRow[]): Promise<void> {
    try {
      await this.#gate.authorize(
        caller,
        [...made.inputs.values()].map(needToRead),
        operations.queries.execute.name,
      );
    } catch (error) {
      if (!hasCode(error, 'forbidden') && !hasCode(error, 'not_found')) throw error;
      Object.assign(made, { generation: newId(), inputs: new Map(), inherited: NOTHING });
    }
    for (const row of inputs) made.inputs.set(row.resource_id, row);
    made.inherited = {
      isCut: made.inherited.isCut || inputs.some(({ cut }) => cut),
      isPersonal: made.inherited.isPersonal || inputs.some(isPersonal),
    };
  }
}
