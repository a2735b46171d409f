import type * as Y from 'yjs';
import type { Cell } from '../../common/notebooks/cell.ts';
import { type NotebookContent, readContent, setContent } from '../../common/notebooks/content.ts';
import { addCell, cellIds, cellsOf, readCell, updateCell } from '../../common/notebooks/model.ts';
import { freeName, takenNames } from '../../common/notebooks/names.ts';
import { DONE } from '../../common/operations/fields.ts';
import { CURRENT_VERSION, versionOperations } from '../../common/operations/versions.ts';
import { type Handler, implement, may, type Need } from '../platform/index.ts';
import { findCell } from './cells.ts';
import type { NotebookParts } from './parts.ts';

const { versions } = versionOperations;
const EMPTY: NotebookContent = { cells: [], parameters: [] };

/** History holds what was deleted on purpose, so viewing the notebook is not enough to read it. */
const needs = ({ id }: { id: string }): Need => may('edit', 'notebook', id);

export function removesCell(doc: Y.Doc, transaction: Y.Transaction): boolean {
  const cells = cellsOf(doc);
  const touched = (transaction.changed as Map<unknown, Set<string | null>>).get(cells) ?? [];
  return [...touched].some((id) => id !== null && !cells.has(id));
}

export function versionHandlers({ rooms }: NotebookParts): Handler[] {
  return [
    implement(versions.diff, {
      effect: 'read',
      needs,
      async run({ input: { id, version, since } }) {
        const fromId = since ? version : await rooms.versionBefore(id, version);
        const before = fromId === null ? EMPTY : await rooms.readAt(id, fromId, readContent);
        const after = await rooms.readAt(id, since ? CURRENT_VERSION : version, readContent);
        const { diffNotebooks } = await import('./diff.ts');
        return { fromId, ...diffNotebooks(before, after) };
      },
    }),
    implement(versions.restore, {
      effect: 'write',
      needs,
      async run(call) {
        const { id, version, cell } = call.input;
        const content = await rooms.readAt(id, version, readContent);
        const only = cell === undefined ? undefined : findCell(content.cells, cell);
        call.audit({ version, cellId: only?.id });
        if (version === CURRENT_VERSION) return DONE;
        await rooms.restore(call, id, (doc) =>
          only ? restoreCell(doc, only, content.cells) : setContent(doc, content),
        );
        return DONE;
      },
    }),
  ];
}

/** A cell that is gone goes back below the nearest of the cells that were above it. */
function restoreCell(doc: Y.Doc, cell: Cell, itsNeighbours: Cell[]): void {
  const { id, ...content } = cell;
  const name = cell.name && freeName(cell.name, takenNames(doc, id));
  if (readCell(doc, id)) {
    updateCell(doc, id, { ...content, name });
    return;
  }
  const present = cellIds(doc);
  const above = itsNeighbours
    .slice(0, itsNeighbours.indexOf(cell))
    .findLast(({ id }) => present.includes(id));
  addCell(doc, { ...cell, name }, above ? present.indexOf(above.id) + 1 : 0);
}
