import { readCell, readCells } from '../../../common/notebooks/model.ts';
import type { CellOutput } from '../../../common/operations/notebooks.ts';
import type { Table } from '../../../common/operations/tables.ts';
import { api, keyOf } from '../../api/index.ts';
import { tablesInput } from '../data/tables.ts';
import type { NotebookSession } from '../session.ts';
import type { Relation } from './completion.ts';
import { cached, relationsOfConnector } from './connector-relations.ts';

/** What a cell can read, from what the page has fetched. A connector's schema is fetched on first use. */
export async function relationsFor({ id, doc }: NotebookSession, cellId: string): Promise<Relation[]> {
  const connectorId = readCell(doc, cellId)?.connectorId;
  if (connectorId) return relationsOfConnector(connectorId);
  const outputs = cached<CellOutput>(keyOf(api.notebooks.outputs, { id }));
  const results = readCells(doc).flatMap(({ id: otherId, name, kind }): Relation[] => {
    const columns = outputs.find((output) => output.cellId === otherId)?.result?.columns ?? [];
    return name && kind !== 'markdown' && otherId !== cellId ? [{ name, kind: 'cell', columns }] : [];
  });
  const tables = cached<Table>(keyOf(api.tables.list, tablesInput(id)));
  return [...tables.map(({ sqlName, columns }) => ({ name: sqlName, kind: 'table', columns })), ...results];
}
