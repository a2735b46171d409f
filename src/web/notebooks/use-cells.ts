import { useMemo, useSyncExternalStore } from 'react';
import type * as Y from 'yjs';
import type { Cell } from '../../common/notebooks/cell.ts';
import { type CellMap, cellIds, cellOf, cellsOf } from '../../common/notebooks/model.ts';

/** A notebook's cells in order. A cell that has not changed stays the same object, so it is not drawn again. */
export function useCells(doc: Y.Doc): Cell[] {
  const store = useMemo(() => createCellStore(doc), [doc]);
  return useSyncExternalStore(store.subscribe, store.get);
}

function createCellStore(doc: Y.Doc): { subscribe(listener: () => void): () => void; get(): Cell[] } {
  const cells = cellsOf(doc);
  let known = new WeakMap<object, Cell>();
  let list: Cell[] | undefined;

  function read(id: string): Cell {
    const fields = cells.get(id) as CellMap;
    const cell = known.get(fields) ?? cellOf(id, fields);
    known.set(fields, cell);
    return cell;
  }

  return {
    get() {
      list ??= cellIds(doc).map(read);
      return list;
    },
    subscribe(listener) {
      const onChange = (events: Y.YEvent<Y.AbstractType<unknown>>[]): void => {
        for (const { target } of events) {
          known.delete(target);
          if (target.parent) known.delete(target.parent);
        }
        list = undefined;
        listener();
      };
      // An update may have come between the first render and now.
      known = new WeakMap();
      list = undefined;
      cells.observeDeep(onChange);
      return () => cells.unobserveDeep(onChange);
    },
  };
}
