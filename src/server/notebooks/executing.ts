// Running one cell's code, for whoever keeps track of the run.
import { AetherError, hasCode } from '../../common/errors.ts';
import { membersIn } from '../../common/javascript/members.ts';
import type { Cell } from '../../common/notebooks/cell.ts';
import type { Step } from '../../common/notebooks/dependencies.ts';
import { valuesFor } from '../../common/notebooks/placeholders.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { parameterNameOf, unresolved } from '../../common/parameters/values.ts';
import type { Parameters } from '../../common/sql/parameter.ts';
import type { Caller } from '../platform/index.ts';
import type { Executed, Execution, Queries } from '../queries/index.ts';

export interface Scope {
  notebookId: string;
  definitions: ParameterDefinition[];
  /** Resolved once, so that all the cells of a run agree on what day it is. */
  values: Parameters;
}

export function refuseCycle({ cycle }: Step): void {
  if (!cycle) return;
  throw new AetherError('query_failed', `These cells read each other in a circle: ${cycle.join(' → ')}.`, {
    remedy: 'Change one of them, so that it does not read the next.',
  });
}

export async function executeCell(
  queries: Queries,
  caller: Caller,
  { cell, ...scope }: Scope & { cell: Cell },
  given: Pick<Execution, 'results' | 'signal' | 'onFirstPage' | 'onPersonal' | 'scheduled'>,
): Promise<Executed> {
  const { kind, source, connectorId, rowLimit } = cell;
  const params = valuesOf(cell, scope);
  const tables = connectorId === null ? await queries.tablesIn(caller, scope.notebookId) : [];
  try {
    return await queries[kind === 'javascript' ? 'executeScript' : 'execute'](caller, {
      ...given,
      sql: source,
      params,
      connectorId: connectorId ?? undefined,
      tables: Object.fromEntries(tables.map(({ sqlName, id }) => [sqlName, id])),
      limit: rowLimit ?? undefined,
      resourceId: scope.notebookId,
      keepsTemporaryTables: true,
    });
  } catch (error) {
    throw explained(error, scope.definitions);
  }
}

function valuesOf(cell: Cell, { values: all, definitions }: Scope): Parameters {
  const values = valuesFor(cell, all);
  const given = new Set(Object.keys(values).map(parameterNameOf));
  const asked = cell.kind === 'javascript' ? membersIn(cell.source, 'params') : undefined;
  const empty = definitions.find(({ name }) => asked?.has(name) && !given.has(name));
  if (empty) throw unresolved(empty.name, definitions);
  return values;
}

/** The engine knows only that a placeholder has no value. The definitions say why. */
function explained(error: unknown, definitions: ParameterDefinition[]): unknown {
  if (!hasCode(error, 'invalid_input')) return error;
  const { parameter, position } = error.details ?? {};
  if (typeof parameter !== 'string' || position === undefined) return error;
  return AetherError.fromBody({ ...unresolved(parameter, definitions).toJSON(), details: error.details });
}
