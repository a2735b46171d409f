// What “Add to dashboard” takes from a notebook.
import { kindShowing } from '../../common/dashboards/kinds.ts';
import type { Cell } from '../../common/notebooks/cell.ts';
import { planRun } from '../../common/notebooks/dependencies.ts';
import { readCells } from '../../common/notebooks/model.ts';
import { placeholdersOf } from '../../common/notebooks/placeholders.ts';
import type { PastQuery } from '../../common/operations/query-history.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { parameterNameOf } from '../../common/parameters/values.ts';
import type { Addition } from '../dashboards/add-button.tsx';
import type { NotebookSession } from './session.ts';

type Code = Pick<Cell, 'kind' | 'source' | 'connectorId'>;

function parametersIn({ connectors, parameters }: NotebookSession, codes: Code[]): ParameterDefinition[] {
  const used = codes.flatMap((code) => {
    const dialect = connectors?.find(({ id }) => id === code.connectorId)?.kind ?? 'duckdb';
    return placeholdersOf(code, dialect).map(parameterNameOf);
  });
  return parameters.shown.get().filter(({ name }) => used.includes(name));
}

/** `cell` has the view, chart and pivot that its reader sees. The cells that it reads bring their parameters too. */
export function additionOfCell(session: NotebookSession, cell: Cell): Addition {
  const { id: cellId, view, chart, pivot } = cell;
  const title = (view === 'chart' && chart?.title) || cell.name || session.name;
  const cells = readCells(session.doc);
  const wanted = cells.filter(({ id }) => id === cellId);
  const needed = planRun(cells, wanted, () => false).map((step) => step.cell);
  return {
    widget: { notebookId: session.id, cellId, kind: kindShowing(cell), chart, pivot, title },
    parameters: parametersIn(session, needed),
  };
}

export function additionOfQuery(session: NotebookSession, { sql, connector }: PastQuery): Addition {
  const connectorId = connector?.id ?? null;
  return {
    widget: { sql, connectorId },
    parameters: parametersIn(session, [{ kind: 'sql', source: sql, connectorId }]),
    ranIn: session.id,
  };
}
