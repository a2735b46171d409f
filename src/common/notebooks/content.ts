import type * as Y from 'yjs';
import type { ParameterDefinition } from '../parameters/definition.ts';
import type { Cell } from './cell.ts';
import {
  addCell,
  CELL_DEFAULTS,
  cellIds,
  deleteCell,
  moveCell,
  readCell,
  readCells,
  updateCell,
} from './model.ts';
import { parametersOf, readParameters, setParameter } from './parameters.ts';

/** All that a notebook's document holds. */
export interface NotebookContent {
  cells: Cell[];
  parameters: ParameterDefinition[];
}

export interface NewContent {
  cells?: Partial<Cell>[] | undefined;
  parameters?: ParameterDefinition[] | undefined;
}

export function readContent(doc: Y.Doc): NotebookContent {
  return { cells: readCells(doc), parameters: readParameters(doc) };
}

/** Makes the document hold just this, in one edit. A cell whose id is there already is changed in place. */
export function setContent(doc: Y.Doc, { cells = [], parameters = [] }: NewContent): void {
  doc.transact(() => {
    const kept = new Set(cells.map(({ id }) => id));
    for (const id of cellIds(doc)) if (!kept.has(id)) deleteCell(doc, id);
    for (const [index, cell] of cells.entries()) {
      const { id, ...content } = cell;
      const present = id && readCell(doc, id);
      if (!present) {
        addCell(doc, cell, index);
        continue;
      }
      updateCell(doc, id, { ...CELL_DEFAULTS, source: '', ...content });
      if (cellIds(doc)[index] !== id) moveCell(doc, id, index);
    }
    if (JSON.stringify(readParameters(doc)) === JSON.stringify(parameters)) return;
    parametersOf(doc).clear();
    for (const parameter of parameters) setParameter(doc, parameter);
  });
}
