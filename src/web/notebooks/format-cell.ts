import type { Cell } from '../../common/notebooks/cell.ts';
import { cellsOf, readCell, sourceOf } from '../../common/notebooks/model.ts';
import { toast } from '../ui/index.ts';
import { undoManagerOf } from './editor/undo.ts';
import { dialectOf, type NotebookSession } from './session.ts';

const ORIGIN = 'format';

/** Lays a SQL cell out anew, as one step to undo. Only spacing is edited, so what others type meanwhile is kept. */
export async function formatCell(session: NotebookSession, { id }: Cell): Promise<void> {
  const { formatSql } = await import('./editor/format.ts');
  const cell = readCell(session.doc, id);
  const fields = cellsOf(session.doc).get(id);
  if (cell?.kind !== 'sql' || !fields) return;
  const formatted = formatSql(cell.source, dialectOf(session, cell));
  if (formatted === undefined) {
    toast('This SQL could not be formatted', {
      description: 'It is unfinished, or has syntax that the formatter does not know.',
    });
    return;
  }
  const text = sourceOf(fields);
  const undo = undoManagerOf(text);
  undo.addTrackedOrigin(ORIGIN);
  undo.stopCapturing();
  session.doc.transact(() => text.applyDelta(spacingDelta(cell.source, formatted)), ORIGIN);
  undo.stopCapturing();
}

type Delta = { retain?: number; delete?: number; insert?: string }[];

/** The edits between two texts that differ only in white space. */
function spacingDelta(before: string, after: string): Delta {
  const [old, next] = [before, after].map((text) => text.split(/\S/)) as [string[], string[]];
  const delta: Delta = [];
  let retain = 0;
  for (const [at, gap] of old.entries()) {
    const insert = next[at] ?? '';
    if (gap === insert) {
      retain += gap.length + 1;
      continue;
    }
    delta.push({ retain }, { delete: gap.length }, { insert });
    retain = 1;
  }
  return delta;
}
