import { useMemo, useState } from 'react';
import type { Column, Row } from '../../../common/results/columns.ts';
import { edgesOf, indexesOf, type Span, visibleColumns } from './geometry.ts';
import type { PlacedColumn } from './grid-parts.tsx';
import type { RowSource } from './row-source.ts';
import { contains } from './selection.ts';
import type { Viewport } from './use-viewport.ts';
import { fittingWidth } from './values.ts';

export interface ColumnLayout {
  /** The width of the row numbers, which stay in place at the left. */
  gutter: number;
  edges: number[];
  inView: PlacedColumn[];
  resize(column: number, width: number): void;
}

/** Columns widen as longer values come into view, so that a number is not cut short, and never narrow by themselves. */
export function useColumns(source: RowSource, rowsInView: Span, { left, width }: Viewport): ColumnLayout {
  const { columns, rowCount, sample } = source;
  const fitting = (rows: (Row | undefined)[], index: number): number =>
    fittingWidth(
      columns[index] as Column,
      rows.map((row) => row?.[index] ?? null),
      source.figuresFrom === undefined,
    );
  const [chosen, setChosen] = useState<Record<number, number>>({});
  const [fitted, setFitted] = useState(() => columns.map((_, index) => fitting(sample, index)));
  const edges = useMemo(() => edgesOf(fitted.map((fit, index) => chosen[index] ?? fit)), [fitted, chosen]);

  const gutter = 20 + 7 * Math.max(2, String(rowCount).length);
  const { start, end } = visibleColumns(edges, left, width);
  const rows = indexesOf(rowsInView).map(source.rowAt);
  const needed = fitted.map((fit, index) =>
    contains({ start, end }, index) ? Math.max(fit, fitting(rows, index)) : fit,
  );
  if (needed.some((fit, index) => fit !== fitted[index])) setFitted(needed);

  const inView = useMemo(
    () =>
      indexesOf({ start, end }).map((index) => {
        const [from = 0, to = 0] = edges.slice(index, index + 2);
        return { ...(columns[index] as Column), index, left: gutter + from, width: to - from };
      }),
    [columns, edges, gutter, start, end],
  );
  return { gutter, edges, inView, resize: (column, to) => setChosen((all) => ({ ...all, [column]: to })) };
}
