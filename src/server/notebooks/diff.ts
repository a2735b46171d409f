import type { Cell, CellSettings } from '../../common/notebooks/cell.ts';
import type { NotebookContent } from '../../common/notebooks/content.ts';
import type { CellChange, NotebookDiff } from '../../common/operations/versions.ts';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { changeOf, diffText, pairUp } from '../../common/versions.ts';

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

function differ(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}

function diffCells(before: Cell[], after: Cell[]): CellChange[] {
  const byId = (cells: Cell[]): Map<string, Cell> => new Map(cells.map((cell) => [cell.id, cell]));
  return pairUp(byId(before), byId(after)).flatMap(({ id: cellId, was, is, isMoved }): CellChange[] => {
    const notes = was && is ? [...(isMoved ? ['Moved'] : []), ...notesOn(was, is)] : [];
    const lines = diffText(was?.source ?? '', is?.source ?? '');
    if (was && is && notes.length === 0 && lines.length === 0) return [];
    const cell = (is ?? was) as Cell;
    const label = cell.name ?? `Cell ${(is ? after : before).indexOf(cell) + 1}`;
    return [{ cellId, label, change: changeOf(was, is), notes, lines }];
  });
}

function notesOn(before: Cell, after: Cell): string[] {
  const { id: _id, source: _source, ...settings } = after;
  return (Object.keys(settings) as (keyof CellSettings)[])
    .filter((key) => differ(before[key], after[key]))
    .map((key) => NOTES[key]?.(before, after) ?? 'Settings changed');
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
