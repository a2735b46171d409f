import type { Editor } from '@tiptap/core';
import { type Command, Selection, type Transaction } from '@tiptap/pm/state';
import {
  addColumn,
  addRow,
  deleteColumn,
  deleteRow,
  deleteTable,
  goToNextCell,
  isInTable,
  moveTableColumn,
  moveTableRow,
  selectedRect,
  TableMap,
  type TableRect,
} from '@tiptap/pm/tables';
import { run } from './blocks.ts';

export type Axis = 'row' | 'column';

function inTable(change: (tr: Transaction, rect: TableRect) => void): Command {
  return (state, dispatch) => {
    if (!isInTable(state)) return false;
    const { tr } = state;
    change(tr, selectedRect(state));
    dispatch?.(tr.scrollIntoView());
    return true;
  };
}

/** Where a cell of the changed table starts. */
function cellAt(tr: Transaction, { tableStart }: TableRect, row: number, column: number): number {
  const table = tr.doc.resolve(tableStart).parent;
  return tableStart + TableMap.get(table).positionAt(row, column, table);
}

function goTo(tr: Transaction, rect: TableRect, row: number, column: number): void {
  tr.setSelection(Selection.near(tr.doc.resolve(cellAt(tr, rect, row, column) + 1)));
}

/** Markdown aligns whole columns, so a new row takes the header's alignment. */
function addAlignedRow(tr: Transaction, rect: TableRect, row: number): void {
  addRow(tr, rect, row);
  rect.table.firstChild?.forEach(({ attrs: { align } }, _offset, column) => {
    if (align) tr.setNodeAttribute(cellAt(tr, rect, row, column), 'align', align);
  });
}

export function insertLine(axis: Axis, side: 'before' | 'after'): Command {
  return inTable((tr, rect) => {
    const row = axis === 'row' && side === 'after' ? rect.bottom : rect.top;
    const column = axis === 'column' && side === 'after' ? rect.right : rect.left;
    if (axis === 'row') addAlignedRow(tr, rect, row);
    else addColumn(tr, rect, column);
    goTo(tr, rect, row, column);
  });
}

export function moveLine(axis: Axis, by: -1 | 1): Command {
  return (state, dispatch) => {
    const rect = selectedRect(state);
    const [row, column] = axis === 'row' ? [rect.top + by, rect.left] : [rect.top, rect.left + by];
    if (row < 0 || row >= rect.map.height || column < 0 || column >= rect.map.width) return false;
    const move =
      axis === 'row'
        ? moveTableRow({ from: rect.top, to: row })
        : moveTableColumn({ from: rect.left, to: column });
    return move(state, (tr) => {
      goTo(tr, rect, row, column);
      dispatch?.(tr);
    });
  };
}

/** A table goes with its last row or column. */
export function deleteLine(axis: Axis): Command {
  return (state, dispatch) => {
    const { top, bottom, left, right, map } = selectedRect(state);
    const isAll = axis === 'row' ? bottom - top === map.height : right - left === map.width;
    return (isAll ? deleteTable : axis === 'row' ? deleteRow : deleteColumn)(state, dispatch);
  };
}

export function alignColumn(align: 'center' | 'right' | null): Command {
  return inTable((tr, rect) => {
    for (const cell of rect.map.cellsInRect({ ...rect, top: 0, bottom: rect.map.height })) {
      tr.setNodeAttribute(rect.tableStart + cell, 'align', align);
    }
  });
}

/** Enter goes down a row, and adds one at the bottom. From an empty last row it leaves the table. */
export const nextRow = inTable((tr, rect) => {
  const { table, tableStart, bottom, left, map } = rect;
  const last = table.child(table.childCount - 1);
  const isEmpty = last.children.every((cell) => cell.content.size === 2);
  if (bottom === map.height && isEmpty && bottom > 1) {
    const end = tableStart + table.content.size;
    if (tr.doc.nodeAt(end + 1)?.type.name !== 'paragraph' || tr.doc.nodeAt(end + 1)?.childCount) {
      tr.insert(end + 1, table.type.schema.node('paragraph'));
    }
    tr.setSelection(Selection.near(tr.doc.resolve(end + 2))).delete(end - last.nodeSize, end);
    return;
  }
  if (bottom === map.height) addAlignedRow(tr, rect, bottom);
  goTo(tr, rect, bottom, left);
});

/** Tab goes to the next cell, and adds a row after the last. */
export function nextCell(editor: Editor): boolean {
  const addLastRow = inTable((tr, rect) => {
    addAlignedRow(tr, rect, rect.map.height);
    goTo(tr, rect, rect.map.height, 0);
  });
  return run(editor, goToNextCell(1)) || run(editor, addLastRow);
}
