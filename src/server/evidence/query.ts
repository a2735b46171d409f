// Evidence that has no notebook keeps its query, and is refreshed by running that again.
import { AetherError } from '../../common/errors.ts';
import type { EvidenceQuery } from '../../common/operations/evidence.ts';
import { operations } from '../../common/operations/index.ts';
import type { Result } from '../../common/operations/results.ts';
import { type Call, may, type ResourceNeed } from '../platform/index.ts';
import type { Parts } from './parts.ts';

export function queryOf({ query }: { query: string | null }): EvidenceQuery | undefined {
  return query === null ? undefined : JSON.parse(query);
}

/** An action on all that a query reads. */
export function needsOf(
  { connectorId, tables = {} }: EvidenceQuery,
  action: 'view' | 'share',
): ResourceNeed[] {
  return [
    ...(connectorId ? [may(action, 'connector', connectorId)] : []),
    ...Object.values(tables).map((id) => may(action, 'table', id)),
  ];
}

export async function runQuery({ registry }: Parts, call: Call, query: EvidenceQuery): Promise<Result> {
  const { result } = await registry.callWithin(call, operations.queries.execute, {
    ...query,
    readOnly: true,
  });
  if (result.columns.length > 0) return result;
  throw new AetherError('invalid_input', 'That statement has no rows to pin.');
}

/** A result that the caller has looked at, if this query made it, from its tables as they are now. */
export async function earlierRun(
  { registry }: Parts,
  call: Call,
  {
    connectorId = null,
    tables = {},
    sql,
  }: Omit<EvidenceQuery, 'connectorId'> & { connectorId?: string | null | undefined },
  resultId: string,
): Promise<Result> {
  const result = await registry.callWithin(call, operations.results.get, { id: resultId });
  const read = new Set<string>();
  for (const id of Object.values(tables))
    read.add((await registry.callWithin(call, operations.tables.get, { id })).resultId);
  const isOfQuery =
    result.sql.trim() === sql &&
    result.connectorId === connectorId &&
    result.createdBy === call.caller.userId &&
    result.inputs.every((input) => read.has(input.resultId));
  if (isOfQuery) return result;
  throw new AetherError('conflict', "That is not a present result of this evidence's query.", {
    remedy: 'Compare again, then pin the result that it names.',
  });
}
