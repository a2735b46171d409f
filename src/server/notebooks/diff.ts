import { diffArrays, diffLines } from 'diff';
import type { Cell, CellSettings } from '../../common/notebooks/cell.ts';
import type { NotebookContent } from '../../common/notebooks/content.ts';
import type { CellChange, LineChange, NotebookDiff } from '../../common/operations/versions.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';

/** Past this many changed lines a cell is shown as rewritten, since comparing costs their square. */
const MAX_CHANGED_LINES = 400;

const NOTES: { [Key in keyof CellSettings]?: (before: Cell, after: Cell) => string } = {
  kind: (before, after) => `Turned from ${before.kind} into ${after.kind}`,
  name: (before, after) =>
    before.name ? `${after.name ? 'Renamed from' : 'No longer named'} ${before.name}` : `Named ${after.name}`,
  connectorId: () => 'Connector changed',
  rowLimit: (before, after) => `Row limit: ${before.rowLimit ?? 'none'} → ${after.rowLimit ?? 'none'}`,
  chart: (before, after) => `Chart ${changeOf(before.chart, after.chart)}`,
  view: (_, after) => `Shown as a ${after.view}`,
  hideSource: (_, after) => `Source ${after.hideSource ? 'hidden' : 'shown'}`,
  hideOutput: (_, after) => `Output ${after.hideOutput ? 'hidden' : 'shown'}`,
};

export function diffNotebooks(before: NotebookContent, after: NotebookContent): Omit<NotebookDiff, 'fromId'> {
  return {
    cells: diffCells(before.cells, after.cells),
    parameters: diffParameters(before.parameters, after.parameters),
  };
}

function changeOf(before: unknown, after: unknown): CellChange['change'] {
  if (!before) return 'added';
  return after ? 'changed' : 'removed';
}

function differ(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}

/** In the notebook's order, with a removed cell where it was. */
function diffCells(before: Cell[], after: Cell[]): CellChange[] {
  const older = new Map(before.map((cell) => [cell.id, cell]));
  const newer = new Map(after.map((cell) => [cell.id, cell]));
  const runs = diffArrays([...older.keys()], [...newer.keys()]);
  return runs.flatMap((run) =>
    run.value.flatMap((cellId): CellChange[] => {
      const [was, is] = [older.get(cellId), newer.get(cellId)];
      if (run.removed && is) return [];
      const notes = was && is ? [...(run.added ? ['Moved'] : []), ...notesOn(was, is)] : [];
      const lines = diffText(was?.source ?? '', is?.source ?? '');
      if (was && is && notes.length === 0 && lines.length === 0) return [];
      const cell = (is ?? was) as Cell;
      const label = cell.name ?? `Cell ${(is ? after : before).indexOf(cell) + 1}`;
      return [{ cellId, label, change: changeOf(was, is), notes, lines }];
    }),
  );
}

function notesOn(before: Cell, after: Cell): string[] {
  const { id: _id, source: _source, ...settings } = after;
  return (Object.keys(settings) as (keyof CellSettings)[])
    .filter((key) => differ(before[key], after[key]))
    .map((key) => NOTES[key]?.(before, after) ?? 'Settings changed');
}

function diffText(before: string, after: string): LineChange[] {
  if (before === after) return [];
  const [was, is] = [before && `${before}\n`, after && `${after}\n`];
  const runs = diffLines(was, is, { maxEditLength: MAX_CHANGED_LINES }) ?? [
    { value: was, added: false, removed: true },
    { value: is, added: true, removed: false },
  ];
  return runs
    .filter(({ value }) => value !== '')
    .map(({ value, added, removed }) => ({
      change: added || removed ? changeOf(removed, added) : 'none',
      text: value.slice(0, -1),
    })) as LineChange[];
}

function diffParameters(before: ParameterDefinition[], after: ParameterDefinition[]): string[] {
  const names = new Set([...before, ...after].map(({ name }) => name));
  return [...names].flatMap((name) => {
    const [was, is] = [before, after].map((all) => all.find((parameter) => parameter.name === name));
    if (!differ(was, is)) return [];
    if (!was || !is || !differ(was.value, is.value)) return [`${name} ${changeOf(was, is)}`];
    return [`${name}: ${JSON.stringify(was.value)} → ${JSON.stringify(is.value)}`];
  });
}
