import { useMemo, useState } from 'react';
import type { Column, Row } from '../../../common/results/columns.ts';
import { edgesOf, indexesOf, visibleColumns } from './geometry.ts';
import type { PlacedColumn } from './grid-parts.tsx';
import type { RowSource } from './row-source.ts';
import type { Viewport } from './use-viewport.ts';
import { fittingWidth } from './values.ts';

export interface ColumnLayout {
  /** The width of the row numbers, which stay in place at the left. */
  gutter: number;
  edges: number[];
  inView: PlacedColumn[];
  resize(column: number, width: number): void;
}

export function useColumns(
  { columns, rowCount, sample }: RowSource,
  { left, width }: Viewport,
): ColumnLayout {
  const [chosen, setChosen] = useState<Record<number, number>>({});
  const edges = useMemo(() => {
    const valuesOf = (index: number): Row => sample.map((row) => row[index] ?? null);
    return edgesOf(columns.map((column, index) => chosen[index] ?? fittingWidth(column, valuesOf(index))));
  }, [columns, sample, chosen]);

  const gutter = 20 + 7 * Math.max(2, String(rowCount).length);
  const { start, end } = visibleColumns(edges, left, width);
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
