import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactElement, useMemo } from 'react';
import type { Pivot, Pivoted } from '../../../common/results/pivot.ts';
import { MAX_PIVOT_COLUMNS } from '../../../common/results/pivot-options.ts';
import type { Selection } from '../../../common/results/views.ts';
import { countOf } from '../../../common/words.ts';
import { api, keyOf } from '../../api/index.ts';
import { ErrorCallout } from '../../ui/index.ts';
import { DataGrid } from '../grid/data-grid.tsx';
import gridStyles from '../grid/grid.module.css';
import { gridHeight } from '../grid/result-grid.tsx';
import { type RowSource, sourceOfRows } from '../grid/row-source.ts';
import { type Readable, readerOf } from '../reader.ts';

interface ResultPivotProps extends Readable {
  resultId: string;
  pivot: Pivot;
  selection: Selection;
  maxRows: number;
}

/** A pivot of all of a result's rows. Show the result's `CutMark` beside it. */
export function ResultPivot({
  resultId: id,
  pivot,
  selection: { filters, search },
  maxRows,
  reader,
}: ResultPivotProps): ReactElement {
  const input = { id, ...pivot, filters, search };
  const { data, error, isFetching } = useQuery({
    queryKey: keyOf(api.results.pivot, input),
    queryFn: ({ signal }) => readerOf({ reader }).pivot(input, { signal }),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
  });
  const source = useMemo(() => data && sourceOf(data), [data]);
  if (error)
    return (
      <div className={gridStyles.failure}>
        <ErrorCallout error={error} />
      </div>
    );
  if (!data || !source) return <div aria-busy style={{ height: gridHeight(maxRows, maxRows) }} />;
  return (
    <div aria-busy={isFetching}>
      <DataGrid key={JSON.stringify(source.columns)} label="Pivot" source={source} maxRows={maxRows} />
      {data.otherValues > 0 && (
        <p className={gridStyles.remark}>
          A pivot has columns for the first {MAX_PIVOT_COLUMNS} values. The column “({data.otherValues} more)”
          measures the rest together.
        </p>
      )}
      {data.rowCount > data.rows.length && (
        <p className={gridStyles.remark}>
          The first {data.rows.length.toLocaleString('en')} of {countOf(data.rowCount, 'row')}. The totals and
          the export cover them all.
        </p>
      )}
    </div>
  );
}

/** The totals go on top, where they are seen however many rows follow. */
function sourceOf({ columns, rows, totals, keyCount }: Pivoted): RowSource {
  const labelled = totals.map((total, index) => (index < keyCount ? (index === 0 ? 'Total' : '') : total));
  return { ...sourceOfRows(columns, [labelled, ...rows]), figuresFrom: keyCount };
}
