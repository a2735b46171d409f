import { AetherError, hasCode } from '../../common/errors.ts';
import { operations } from '../../common/operations/index.ts';
import type { Result } from '../../common/operations/results.ts';
import type { Destination, Source, Stored } from '../../common/results/tasks.ts';
import { type BoundSql, bindParameters } from '../../common/sql/binding.ts';
import { listsTables, tableNamesIn } from '../../common/sql/names.ts';
import { splitStatements } from '../../common/sql/statements.ts';
import { type Caller, may, type Transactor } from '../platform/index.ts';
import { getTable } from './file-tables.ts';
import { resolveIdentity } from './identity.ts';
import type { Executed, Execution } from './interface.ts';
import type { Parts } from './parts.ts';
import { resultLimitOf } from './result-limits.ts';
import {
  fileOf,
  findResult,
  isPersonal,
  needToRead,
  type ResultRow,
  recordResult,
  resultOf,
  withScratch,
} from './results.ts';
import { refuseAmbiguous, refuseLinked } from './table-links.ts';

const OPERATION = operations.queries.execute.name;
const MAX_SUGGESTED_TABLES = 30;
const MAX_AUDITED_SQL = 10_000;

interface Ran extends Pick<Result, 'identity' | 'inputs'> {
  stored: Stored;
  personal: boolean;
}

/** Parameter values are left out: they are more often personal than the SQL is. */
export function auditDetails({
  sql,
  connectorId,
  resourceId,
}: Omit<Execution, 'signal'>): { targetId?: string } & Record<string, unknown> {
  return { targetId: connectorId ?? resourceId, resourceId, sql: sql.slice(0, MAX_AUDITED_SQL) };
}

/** Runs SQL for a feature, with the checks and the audit entry that the registry gives the operation. */
export async function executeAudited(
  parts: Parts,
  caller: Caller,
  execution: Execution,
  perform: typeof execute = execute,
): Promise<Executed> {
  const { gate, platform } = parts;
  if (execution.connectorId)
    await gate.authorize(caller, [may('use', 'connector', execution.connectorId)], OPERATION);
  const { targetId, ...details } = auditDetails(execution);
  const entry = { actor: caller, operation: OPERATION, targetId };
  const transact: Transactor['transact'] = (work) =>
    platform.store.transact(async (tx) => {
      await gate.audit(tx, { ...entry, outcome: 'done', details });
      return work(tx);
    });
  try {
    return await perform(parts, caller, execution, { transact });
  } catch (error) {
    const code = error instanceof AetherError ? error.code : 'internal';
    await platform.store.transact((tx) =>
      gate.audit(tx, { ...entry, outcome: 'failed', details: { ...details, error: code } }),
    );
    throw error;
  }
}

/** The caller's right to use the connector must have been checked. Their right to each input is checked here. */
export async function execute(
  parts: Parts,
  caller: Caller,
  execution: Execution,
  transactor: Transactor,
): Promise<Executed> {
  const { platform } = parts;
  const { connectorId, resourceId, readers, limit, onFirstPage } = execution;
  const source = connectorId ? await resolveIdentity(parts, caller, connectorId) : undefined;
  const dialect = source?.kind ?? 'duckdb';
  const bound = bindParameters(execution.sql, dialect, execution.params ?? {});
  if (bound.sql.includes('\0')) throw new AetherError('invalid_input', 'The SQL has a NUL character.');
  if (splitStatements(bound.sql, dialect).length === 0)
    throw new AetherError('invalid_input', 'The SQL has no statement to run.');

  return withScratch(platform, async (path) => {
    const { maxBytes } = await resultLimitOf(platform, caller.orgId);
    const to: Destination = { path, limit, maxBytes, wantsEarlyPage: onFirstPage !== undefined };
    const sent = { ...execution, sql: bound.sql };
    const startedAt = performance.now();
    const running = source
      ? runOnConnector(parts, caller, { ...sent, source }, to)
      : runInDuckDb(parts, caller, sent, to);
    const { stored, identity, inputs, personal } = await running.catch((error: unknown) => {
      throw atWrittenPosition(error, bound);
    });
    const durationMs = Math.round(performance.now() - startedAt);
    const origin = {
      sql: bound.sql,
      params: bound.used,
      connectorId: connectorId ?? null,
      identity,
      inputs,
      command: stored.command,
      durationMs,
    };
    const transact: Transactor['transact'] = (work) =>
      transactor.transact(async (tx) => {
        await execution.withResult?.(tx, stored.rowCount);
        return work(tx);
      });
    const result = resultOf(
      await recordResult(platform, { transact }, caller, {
        stored,
        origin,
        resourceId,
        readers,
        isPersonal: personal,
        rowsPath: path,
      }),
    );
    return { result, columns: result.columns, rows: stored.rows };
  });
}

function atWrittenPosition(error: unknown, bound: BoundSql): unknown {
  if (!hasCode(error, 'query_failed') || typeof error.details?.position !== 'number') return error;
  return AetherError.fromBody({
    ...error.toJSON(),
    details: { ...error.details, position: bound.sourceOffset(error.details.position) },
  });
}

async function runOnConnector(
  { pool, temporaryTables }: Parts,
  caller: Caller,
  execution: Execution & { source: Source },
  to: Destination,
): Promise<Ran> {
  const { sql, signal, source: saved, onFirstPage: onPage } = execution;
  const source = { ...saved, readOnly: Boolean(saved.readOnly || execution.readOnly || caller.readOnly) };
  const options = { signal, onPage, timeoutSeconds: source.timeoutSeconds };
  const personal = source.generation !== undefined;
  if (personal) await execution.onPersonal?.();
  const stored = await temporaryTables.around(caller, execution, (scope) =>
    pool.run(caller, 'connector', { sql, source, to, scope }, { ...options, home: scope?.key }),
  );
  return { stored, personal, identity: source.user || null, inputs: [] };
}

/** The built-in DuckDB can change nothing but the caller's own temporary tables. */
async function runInDuckDb(
  parts: Parts,
  caller: Caller,
  execution: Execution,
  to: Destination,
): Promise<Ran> {
  const { sql, signal, onFirstPage: onPage } = execution;
  const listed = listsTables(sql) ? Object.keys({ ...execution.tables, ...execution.results }) : [];
  const wanted = new Set([...tableNamesIn(sql, 'duckdb'), ...listed.map((name) => name.toLowerCase())]);
  const named = await namedInputs(parts, caller, execution, wanted);
  const inputs = await Promise.all(
    named.map(async ({ name, row }) => ({ name, file: await fileOf(parts.platform, row) })),
  );
  const rows = named.map(({ row }) => row);
  let personal = rows.some(isPersonal);
  const stored = await parts.temporaryTables
    .around(caller, { ...execution, inputs: rows }, async (scope, inherited): Promise<Stored> => {
      personal ||= inherited.isPersonal;
      if (personal) await execution.onPersonal?.();
      const own = await parts.pool.run(
        caller,
        'duckdb',
        { sql, inputs, to, scope },
        { signal, onPage, home: scope?.key },
      );
      return { ...own, cut: own.cut ?? (inherited.isCut || rows.some(({ cut }) => cut) ? 'input' : null) };
    })
    .catch((error: unknown) => {
      throw withTablesNamed(error, execution);
    });
  return {
    stored,
    personal,
    identity: null,
    inputs: named.map(({ name, row }) => ({ name, resultId: row.id })),
  };
}

function withTablesNamed(error: unknown, { tables, results, keepsTemporaryTables }: Execution): unknown {
  if (!hasCode(error, 'query_failed') || !error.details?.missingTable) return error;
  const names = Object.keys({ ...tables, ...results }).slice(0, MAX_SUGGESTED_TABLES);
  const otherwise = keepsTemporaryTables
    ? 'Add a file, link a table from the Library (`aether tables link`), name a cell, or choose a connector. A table that another cell makes lasts only if it is temporary.'
    : 'Say which uploaded table it is (`tables`), add a file as a table, or choose a connector.';
  const remedy = names.length > 0 ? `The tables here are: ${names.join(', ')}.` : otherwise;
  return AetherError.fromBody({ ...error.toJSON(), remedy });
}

export async function namedInputs(
  { platform, gate }: Parts,
  caller: Caller,
  { tables = {}, results = {}, resourceId }: Execution,
  wanted: Set<string>,
): Promise<{ name: string; row: ResultRow }[]> {
  const inputs: { name: string; row: ResultRow }[] = [];
  const offered = [
    ...Object.entries(results).map(([name, id]) => ({ name, id, isTable: false })),
    ...Object.entries(tables).map(([name, id]) => ({ name, id, isTable: true })),
  ];
  for (const { name, id, isTable } of offered) {
    if (!wanted.delete(name.toLowerCase())) continue;
    if (isTable && resourceId) await refuseAmbiguous(platform.store.db, resourceId, name);
    const resultId = isTable ? (await getTable(platform.store.db, caller, id)).resultId : id;
    const row = await findResult(platform, caller, resultId);
    await gate.authorize(caller, [needToRead(row)], OPERATION);
    inputs.push({ name, row });
  }
  if (resourceId && wanted.size > 0) await refuseLinked(platform.store.db, resourceId, wanted);
  return inputs;
}
