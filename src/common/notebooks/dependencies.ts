import { tableNamesInScript } from '../javascript/members.ts';
import { isCode, keywordOf, tokenize } from '../sql/lexer.ts';
import { tableNamesIn } from '../sql/names.ts';
import type { Cell } from './cell.ts';

/** One cell of a run. */
export interface Step {
  cell: Cell;
  /** The cells whose results it reads. */
  reads: Cell[];
  /** The names along a cycle that it lies on, starting and ending with its own. */
  cycle?: string[];
}

function isRunnable(cell: Cell): boolean {
  if (cell.kind === 'javascript') return cell.source.trim() !== '';
  return cell.kind === 'sql' && tokenize(cell.source, 'duckdb').some(isCode);
}

/** The code cells that have a name, by that name in lower case. */
export function namedCells(cells: Cell[]): Map<string, Cell> {
  return new Map(
    cells.flatMap((cell) => (cell.kind !== 'markdown' && cell.name ? [[cell.name.toLowerCase(), cell]] : [])),
  );
}

/**
 * The steps that run `wanted`, and whatever they read that has no result, each after the cells it reads
 * and otherwise from top to bottom.
 */
export function planRun(cells: Cell[], wanted: Cell[], hasResult: (cell: Cell) => boolean): Step[] {
  const named = namedCells(cells);
  const known = new Map<Cell, Cell[]>();
  const reads = (cell: Cell): Cell[] => {
    const found = known.get(cell) ?? cellsReadBy(cell, named);
    known.set(cell, found);
    return found;
  };
  const needed = new Set(wanted.filter(isRunnable));
  for (const cell of needed) {
    for (const input of reads(cell)) if (!hasResult(input) && isRunnable(input)) needed.add(input);
  }

  const waiting = cells
    .filter((cell) => needed.has(cell))
    .map((cell): Step => ({ cell, reads: reads(cell), cycle: cycleThrough(cell, reads) }));
  const steps: Step[] = [];
  while (waiting.length > 0) {
    const ready = waiting.findIndex((step) => step.cycle || !step.reads.some((input) => needed.has(input)));
    for (const step of waiting.splice(ready, 1)) {
      steps.push(step);
      needed.delete(step.cell);
    }
  }
  return steps;
}

/** A cell's own name, in its own code, can only mean an uploaded table. */
function cellsReadBy(cell: Cell, named: Map<string, Cell>): Cell[] {
  if (cell.connectorId !== null) return [];
  const { source } = cell;
  const isScript = cell.kind === 'javascript';
  const expressions = isScript ? undefined : expressionsIn(source);
  return [...(isScript ? tableNamesInScript(source) : tableNamesIn(source, 'duckdb'))].flatMap((name) => {
    const input = named.get(name);
    if (!input || input === cell) return [];
    const hiddenFrom = expressions?.get(name);
    return hiddenFrom === undefined || tableNamesIn(source.slice(0, hiddenFrom), 'duckdb').has(name)
      ? [input]
      : [];
  });
}

/** Each `with name as (...)` at the top of a lone statement, and the offset from which its name hides a table's. */
function expressionsIn(sql: string): Map<string, number> {
  const tokens = tokenize(sql, 'duckdb').filter(isCode);
  const words = tokens.map(keywordOf);
  const expressions = new Map<string, number>();
  if (words[0] !== 'with' || words.slice(0, -1).includes(';')) return expressions;
  let depth = 0;
  let open: string | undefined;
  for (const [at, token] of tokens.entries()) {
    const follows = ['with', ',', 'recursive'].includes(words[at - 1] ?? '');
    if (depth === 0 && follows && words[at + 1] === 'as') open = words[at];
    if (words[at] === '(') depth++;
    if (words[at] === ')' && --depth === 0 && open && !expressions.has(open)) {
      expressions.set(open, words[1] === 'recursive' ? 0 : token.start);
    }
  }
  return expressions;
}

/** The shortest way from a cell, through what it reads, back to itself. */
function cycleThrough(start: Cell, reads: (cell: Cell) => Cell[]): string[] | undefined {
  const reachedFrom = new Map<Cell, Cell | undefined>([[start, undefined]]);
  for (const cell of reachedFrom.keys()) {
    if (reads(cell).includes(start)) {
      const path = [start];
      for (let step: Cell | undefined = cell; step; step = reachedFrom.get(step)) path.unshift(step);
      return path.map(({ name }) => name ?? '');
    }
    for (const input of reads(cell)) if (!reachedFrom.has(input)) reachedFrom.set(input, cell);
  }
  return undefined;
}
