import { isDeepStrictEqual } from 'node:util';
import * as Y from 'yjs';
import { AetherError } from '../../common/errors.ts';
import type { Cell, CellContent } from '../../common/notebooks/cell.ts';
import { type NewContent, readContent } from '../../common/notebooks/content.ts';
import {
  addCell,
  deleteCell,
  moveCell,
  readCell,
  readCells,
  updateCell,
} from '../../common/notebooks/model.ts';
import { takenNames } from '../../common/notebooks/names.ts';
import { setParameter } from '../../common/notebooks/parameters.ts';
import { DONE } from '../../common/operations/fields.ts';
import { type Notebook, notebookOperations } from '../../common/operations/notebooks.ts';
import { mayCreateIn } from '../access/index.ts';
import { type Call, type Handler, implement, may, type Need, type Tx } from '../platform/index.ts';
import type { NotebookParts } from './parts.ts';

const { notebooks, cells } = notebookOperations;

/** A cell by its id or, failing that, its name. */
export function findCell(all: Cell[], idOrName: string): Cell {
  const cell =
    all.find(({ id }) => id === idOrName) ??
    all.find(({ name }) => name?.toLowerCase() === idOrName.toLowerCase());
  if (cell) return cell;
  throw new AetherError('not_found', `The notebook has no cell “${idOrName}”.`, {
    remedy: 'Someone may have deleted it. Get the notebook to see its cells.',
  });
}

export function maySeeConnector({
  connectorId,
}: {
  connectorId?: string | null | undefined;
}): Need | undefined {
  return connectorId ? may('view', 'connector', connectorId) : undefined;
}

function refuseTakenName(doc: Y.Doc, name: string | null | undefined, ownId?: string): void {
  if (name && takenNames(doc, ownId).has(name.toLowerCase())) {
    throw new AetherError('conflict', `Another cell is named ${name}.`, { remedy: 'Choose another name.' });
  }
}

function refuseIfChanged(cell: Cell, expected: Partial<CellContent> = {}): void {
  if (isDeepStrictEqual(cell, { ...cell, ...expected })) return;
  throw new AetherError('conflict', 'Someone has changed the cell since, so it was left as it is.', {
    details: { cell },
  });
}

interface NewNotebook extends NewContent {
  name: string;
  folderId?: string | undefined;
}

export async function createNotebook(
  { resources, rooms }: NotebookParts,
  call: Call,
  input: NewNotebook,
  alongside?: (tx: Tx, id: string) => Promise<void>,
): Promise<Notebook> {
  const doc = new Y.Doc();
  doc.transact(() => {
    for (const cell of input.cells ?? []) {
      refuseTakenName(doc, cell.name);
      addCell(doc, cell);
    }
    for (const parameter of input.parameters ?? []) setParameter(doc, parameter);
  });
  const parentId = input.folderId ?? call.caller.homeFolderId;
  return call.transact(async (tx) => {
    const resource = await resources.create(tx, call.caller, {
      type: 'notebook',
      name: input.name,
      parentId,
    });
    await rooms.create(tx, resource.id, doc);
    await alongside?.(tx, resource.id);
    return { ...resource, ...readContent(doc) };
  });
}

export function notebookHandlers(parts: NotebookParts): Handler[] {
  const { platform, resources, rooms } = parts;
  return [
    implement(notebooks.create, {
      effect: 'write',
      needs(input, caller) {
        const connectorIds = new Set(input.cells?.map((cell) => cell.connectorId));
        return [
          mayCreateIn(input, caller),
          ...[...connectorIds].map((connectorId) => maySeeConnector({ connectorId })),
        ];
      },
      run: (call) => createNotebook(parts, call, call.input),
    }),
    implement(notebooks.get, {
      effect: 'read',
      needs: ({ id }) => may('view', 'notebook', id),
      run: async ({ input: { id }, caller }) => ({
        ...(await resources.get(platform.store.db, caller, id)),
        ...(await rooms.read(id, readContent)),
      }),
    }),
  ];
}

export function cellHandlers({ rooms }: NotebookParts): Handler[] {
  function editCell<Result>(
    call: Call<{ id: string; cellId: string; expected?: Partial<CellContent> | undefined }>,
    change: (doc: Y.Doc, id: string) => Result,
  ): Promise<Result> {
    return rooms.edit(call, call.input.id, (doc) => {
      const cell = findCell(readCells(doc), call.input.cellId);
      refuseIfChanged(cell, call.input.expected);
      return change(doc, cell.id);
    });
  }
  return [
    implement(cells.add, {
      effect: 'write',
      needs: (input) => [may('edit', 'notebook', input.id), maySeeConnector(input)],
      run(call) {
        const { id, index, ...content } = call.input;
        return rooms.edit(call, id, (doc) => {
          refuseTakenName(doc, content.name);
          return readCell(doc, addCell(doc, content, index)) as Cell;
        });
      },
    }),
    implement(cells.update, {
      effect: 'write',
      needs: (input) => [may('edit', 'notebook', input.id), maySeeConnector(input)],
      run(call) {
        const { id: _id, cellId: _cellId, expected: _expected, ...changes } = call.input;
        return editCell(call, (doc, id) => {
          refuseTakenName(doc, changes.name, id);
          updateCell(doc, id, changes);
          return readCell(doc, id) as Cell;
        });
      },
    }),
    implement(cells.move, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'notebook', id),
      run: (call) => editCell(call, (doc, id) => moveCell(doc, id, call.input.index)).then(() => DONE),
    }),
    implement(cells.delete, {
      effect: 'destroy',
      needs: ({ id }) => may('edit', 'notebook', id),
      run: (call) => editCell(call, deleteCell).then(() => DONE),
    }),
  ];
}
