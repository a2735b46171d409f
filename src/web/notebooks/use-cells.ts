import { useMemo } from 'react';
import type * as Y from 'yjs';
import type { Cell } from '../../common/notebooks/cell.ts';
import { type CellMap, cellIds, cellOf, cellsOf } from '../../common/notebooks/model.ts';
import { createStore, useStore } from '../ui/index.ts';

/** A notebook's cells in order. A cell that has not changed stays the same object, so it is not drawn again. */
export function useCells(doc: Y.Doc): Cell[] {
  return useStore(useMemo(() => followCells(doc), [doc]));
}

/** It follows the document for as long as that lives, which is as long as the page. */
function followCells(doc: Y.Doc): ReturnType<typeof createStore<Cell[]>> {
  const cells = cellsOf(doc);
  const known = new WeakMap<object, Cell>();

  function read(id: string): Cell {
    const fields = cells.get(id) as CellMap;
    const cell = known.get(fields) ?? cellOf(id, fields);
    known.set(fields, cell);
    return cell;
  }

  const store = createStore(cellIds(doc).map(read));
  cells.observeDeep((events) => {
    for (const { target } of events) {
      known.delete(target);
      if (target.parent) known.delete(target.parent);
    }
    store.set(cellIds(doc).map(read));
  });
  return store;
}
