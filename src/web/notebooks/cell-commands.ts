import type * as Y from 'yjs';
import type { Cell, CellContent } from '../../common/notebooks/cell.ts';
import { MAX_CELLS } from '../../common/notebooks/limits.ts';
import {
  addCell,
  cellIds,
  deleteCell,
  moveCell,
  readCell,
  readCells,
  updateCell,
} from '../../common/notebooks/model.ts';
import { freeName, takenNames } from '../../common/notebooks/names.ts';
import { selectAllFrom } from '../queries/index.ts';
import { createStore, toast } from '../ui/index.ts';

/** Which cell is current. In `edit` mode keys go to its text; in `command` mode they act on cells. */
export interface Cursor {
  cellId: string;
  mode: 'edit' | 'command';
  /** False where the cursor only follows a click, which has put the focus where it was meant to go. */
  takesFocus: boolean;
}

/** The text that is selected in a cell's code. */
export interface Selection {
  cellId: string;
  from: number;
  to: number;
}

/** What one person does to a notebook's cells. */
export class CellCommands {
  readonly cursor = createStore<Cursor | null>(null);
  readonly selection = createStore<Selection | null>(null);
  readonly #doc: Y.Doc;
  readonly #deleted: { cell: Cell; index: number }[] = [];

  constructor(doc: Y.Doc) {
    this.#doc = doc;
  }

  focus(cellId: string | undefined, mode: Cursor['mode']): void {
    if (cellId) this.cursor.set({ cellId, mode, takesFocus: true });
  }

  indexOf(cellId: string): number {
    return cellIds(this.#doc).indexOf(cellId);
  }

  neighbour(cellId: string, step: number): Cell | undefined {
    return readCells(this.#doc)[this.indexOf(cellId) + step];
  }

  /** Adds a cell, on the connector of the SQL cell above it unless told otherwise, and goes to it. */
  insert(
    content: Partial<Cell>,
    index = Number.POSITIVE_INFINITY,
    mode: Cursor['mode'] = 'edit',
  ): string | undefined {
    const cells = readCells(this.#doc);
    if (cells.length >= MAX_CELLS) {
      toast(`A notebook holds at most ${MAX_CELLS} cells`, { tone: 'danger' });
      return undefined;
    }
    const connectorId = cells.slice(0, index).findLast(({ kind }) => kind === 'sql')?.connectorId;
    const name = content.name && freeName(content.name, takenNames(this.#doc));
    const id = addCell(this.#doc, { connectorId, ...content, name }, index);
    this.focus(id, mode);
    return id;
  }

  /** Puts a query at the end, in the last cell if that is an empty one. */
  append(query: Pick<CellContent, 'source' | 'connectorId'>): string | undefined {
    const last = readCells(this.#doc).at(-1);
    if (last?.kind !== 'sql' || last.source !== '' || last.name) return this.insert(query);
    this.update(last.id, query);
    this.focus(last.id, 'edit');
    return last.id;
  }

  /** Adds a cell that reads this one's result, which gets a name if it has none. */
  chain(cell: Cell): void {
    const name = cell.name ?? freeName('result', takenNames(this.#doc));
    this.update(cell.id, { name });
    this.insert(
      { source: selectAllFrom({ name: name.toLowerCase() }), connectorId: null },
      this.indexOf(cell.id) + 1,
    );
  }

  duplicate({ id, ...content }: Cell): void {
    this.insert(content, this.indexOf(id) + 1, 'command');
  }

  update(cellId: string, changes: Partial<CellContent>): void {
    updateCell(this.#doc, cellId, changes);
  }

  move(cellId: string, index: number): void {
    if (index < 0 || index === this.indexOf(cellId)) return;
    moveCell(this.#doc, cellId, index);
    this.focus(cellId, 'command');
  }

  remove(cellId: string): void {
    const cell = readCell(this.#doc, cellId);
    if (!cell) return;
    const deletion = { cell, index: this.indexOf(cellId) };
    this.focus((this.neighbour(cellId, 1) ?? this.neighbour(cellId, -1))?.id, 'command');
    deleteCell(this.#doc, cellId);
    this.#deleted.push(deletion);
    if (cell.source !== '')
      toast('Cell deleted', { action: { label: 'Undo', run: () => this.restore(cellId) } });
  }

  /** Brings back a cell that this person deleted: the last one, unless told which. It keeps its id, and so its result. */
  restore(cellId?: string): void {
    const at = this.#deleted.findLastIndex(({ cell }) => cellId === undefined || cell.id === cellId);
    const [deletion] = at < 0 ? [] : this.#deleted.splice(at, 1);
    if (deletion && !readCell(this.#doc, deletion.cell.id))
      this.insert(deletion.cell, deletion.index, 'command');
  }
}
