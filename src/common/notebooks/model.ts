import { simpleDiffString } from 'lib0/diff';
import * as Y from 'yjs';
import { newId } from '../ids.ts';
import type { Cell, CellContent, CellSettings } from './cell.ts';
import { DEFAULT_ROW_LIMIT } from './limits.ts';
import { positionBetween } from './position.ts';

/*
 * The Y.Map `cells` goes from a cell's id to a Y.Map of its fields. `source` is a Y.Text and
 * the rest are plain values. Cells sort by `position`, so a move sets one field: concurrent moves can
 * neither copy nor lose a cell, and typing in a cell that is being moved is kept.
 */
export const NOTEBOOK_SCHEMA_VERSION = 1;
const CELLS = 'cells';

export type CellMap = Y.Map<unknown>;

/** What a field is while it is absent, which lets a later release add one without a migration. */
export const CELL_DEFAULTS: CellSettings = {
  kind: 'sql',
  name: null,
  connectorId: null,
  rowLimit: DEFAULT_ROW_LIMIT,
  chart: null,
  pivot: null,
  view: 'table',
  hideSource: false,
  hideOutput: false,
};

export function cellsOf(doc: Y.Doc): Y.Map<CellMap> {
  return doc.getMap<CellMap>(CELLS);
}

export function sourceOf(fields: CellMap): Y.Text {
  return fields.get('source') as Y.Text;
}

export function cellOf(id: string, fields: CellMap): Cell {
  const { position: _position, ...content } = fields.toJSON();
  // A script runs on no connector, whichever the cell had while it was SQL.
  const connector = content.kind === 'javascript' && { connectorId: null };
  return { id, ...CELL_DEFAULTS, ...content, ...connector } as Cell;
}

export function readCell(doc: Y.Doc, id: string): Cell | undefined {
  const fields = cellsOf(doc).get(id);
  return fields && cellOf(id, fields);
}

export function readCells(doc: Y.Doc): Cell[] {
  return inOrder(doc).map(({ id, fields }) => cellOf(id, fields));
}

export function cellIds(doc: Y.Doc): string[] {
  return inOrder(doc).map(({ id }) => id);
}

/** Adds a cell at `index`, or at the end. Giving it a deleted cell brings that cell back. */
export function addCell(doc: Y.Doc, cell: Partial<Cell>, index: number = Number.POSITIVE_INFINITY): string {
  const { id = newId(), ...content } = cell;
  const position = positionAt(inOrder(doc), index);
  doc.transact(() => {
    cellsOf(doc).set(id, new Y.Map<unknown>(Object.entries({ position, source: new Y.Text() })));
    updateCell(doc, id, content);
  });
  return id;
}

/** Changes the given fields. Only the stretch of text that differs is replaced, so cursors stay put. */
export function updateCell(doc: Y.Doc, id: string, changes: Partial<CellContent>): void {
  const fields = cellsOf(doc).get(id);
  if (!fields) return;
  const { source, ...settings } = changes;
  doc.transact(() => {
    for (const [key, value] of Object.entries(settings)) {
      if (value !== undefined && value !== fields.get(key)) fields.set(key, value);
    }
    if (source !== undefined) replaceText(sourceOf(fields), withPlainLineEnds(source));
  });
}

/** Moves a cell so that it ends up at `index`. */
export function moveCell(doc: Y.Doc, id: string, index: number): void {
  const others = inOrder(doc).filter((placed) => placed.id !== id);
  cellsOf(doc).get(id)?.set('position', positionAt(others, index));
}

export function deleteCell(doc: Y.Doc, id: string): void {
  cellsOf(doc).delete(id);
}

/** The editor counts any line end as one character, so the shared text may hold no other kind. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

function replaceText(text: Y.Text, next: string): void {
  const { index, remove, insert } = simpleDiffString(text.toString(), next);
  text.delete(index, remove);
  text.insert(index, insert);
}

interface PlacedCell {
  id: string;
  position: string;
  fields: CellMap;
}

function inOrder(doc: Y.Doc): PlacedCell[] {
  return [...cellsOf(doc)]
    .map(([id, fields]) => ({ id, fields, position: fields.get('position') as string }))
    .sort((a, b) => compare(a.position, b.position) || compare(a.id, b.id));
}

export function compare(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** Nothing fits between two cells whose positions happen to be equal, so the place is then after both. */
function positionAt(cells: PlacedCell[], index: number): string {
  const before = cells[Math.min(index, cells.length) - 1]?.position ?? null;
  const after = cells.find(({ position }) => before === null || position > before)?.position ?? null;
  return positionBetween(before, after);
}
