import { readContent } from '../../common/notebooks/content.ts';
import { MAX_NAME_LENGTH } from '../../common/operations/fields.ts';
import { notebookOperations } from '../../common/operations/notebooks.ts';
import { mayCreateIn } from '../access/index.ts';
import { type Handler, implement, may } from '../platform/index.ts';
import { createNotebook } from './cells.ts';
import { stageImageCopies } from './images.ts';
import type { NotebookParts } from './parts.ts';

const SUFFIX = ' (copy)';

/** It names no table, since the member may not know their names. */
function leftOutNote(count: number): string {
  const [tables, them] = count === 1 ? ['1 table', 'it'] : [`${count} tables`, 'them'];
  return `The copy lacks ${tables} that you may not view. Cells that read ${them} will not run.`;
}

export function duplicateHandler(parts: NotebookParts): Handler {
  const { platform, resources, rooms, queries, attachments } = parts;
  return implement(notebookOperations.notebooks.duplicate, {
    effect: 'write',
    needs: (input, caller) => [may('view', 'notebook', input.id), mayCreateIn(input, caller)],
    async run(call) {
      const { id, folderId } = call.input;
      const original = await resources.get(platform.store.db, call.caller, id);
      const stem = original.name.slice(0, MAX_NAME_LENGTH - SUFFIX.length).replace(/\p{Surrogate}$/u, '');
      const content = await rooms.read(id, readContent);
      const images = await stageImageCopies(attachments, id, content.cells);
      const tables = await queries.copyTables(call.caller, id);
      const copy = { ...content, name: call.input.name ?? stem + SUFFIX, folderId };
      const made = await createNotebook(parts, call, copy, async (tx, copyId) => {
        await attachments.attach(tx, copyId, images);
        await tables.place(tx, copyId);
      });
      return { ...made, notes: tables.leftOut > 0 ? [leftOutNote(tables.leftOut)] : [] };
    },
  });
}
