import { hasCode } from '../../common/errors.ts';
import type { Page } from '../../common/operations/chats.ts';
import { operations } from '../../common/operations/index.ts';
import { shortened } from '../../common/words.ts';
import type { CallOperation } from '../tools/index.ts';

const LONGEST_SOURCE = 8000;

/** What the member has open, as far as they may see it. A page that is gone does not cost them their message. */
export async function describePage(call: CallOperation, page: Page): Promise<string[]> {
  if (!page) return [];
  try {
    const { id, type, name } = await call(operations.resources.get, { id: page.resourceId });
    return [
      `Open page: the ${type} ${JSON.stringify(name)}, id ${id}.`,
      ...(type === 'notebook' && page.cellId ? await describeCell(call, id, page.cellId) : []),
      ...(page.selection ? [`Selected text:\n${page.selection}`] : []),
    ];
  } catch (error) {
    if (hasCode(error, 'not_found')) return [];
    throw error;
  }
}

async function describeCell(call: CallOperation, id: string, cellId: string): Promise<string[]> {
  const cell = (await call(operations.notebooks.get, { id })).cells.find((each) => each.id === cellId);
  if (!cell) return [];
  const output = (await call(operations.notebooks.outputs, { id })).items.find(
    (each) => each.cellId === cellId,
  );
  const engine = cell.connectorId ? `connector ${cell.connectorId}` : 'the built-in DuckDB';
  return [
    `Selected cell: id ${cell.id}, ${cell.name ? `named ${cell.name}, ` : ''}${cell.kind}${cell.kind === 'sql' ? ` on ${engine}` : ''}:`,
    shortened(cell.source, LONGEST_SOURCE),
    ...(output?.state === 'failed' ? [`It failed: ${output.error?.message}`] : []),
    ...(output?.result
      ? [`Its result has ${output.result.rowCount} rows, result_id ${output.result.id}.`]
      : []),
  ];
}
