import type { ReactElement } from 'react';
import type { SortKey, View } from '../../../common/results/views.ts';
import { Button, Callout, explain } from '../../ui/index.ts';
import { countOf } from '../counts.ts';
import { DataGrid } from './data-grid.tsx';
import { HEADER_HEIGHT, ROW_HEIGHT } from './geometry.ts';
import styles from './grid.module.css';
import { type ResultRef, useResultRows } from './use-result-rows.ts';

interface ResultGridProps {
  label: string;
  result: ResultRef;
  view: View;
  onViewChange(view: View): void;
  maxRows: number;
}

export function gridHeight(rowCount: number, maxRows: number): number {
  return HEADER_HEIGHT + Math.min(rowCount, maxRows) * ROW_HEIGHT - 1;
}

/** A stored result in a grid. The server sorts and searches all of its rows. */
export function ResultGrid({ label, result, view, onViewChange, maxRows }: ResultGridProps): ReactElement {
  const { source, shown, isChanging, error, retry, setRowsInView } = useResultRows(result, view);
  return (
    <div aria-busy={isChanging || (!source && !error)}>
      {source && (
        <DataGrid
          key={source.columns.length}
          label={label}
          source={source}
          maxRows={maxRows}
          sort={shown.sort?.[0]}
          onSort={(column) => onViewChange({ ...view, sort: nextSort(view.sort?.[0], column) })}
          onRowsInView={setRowsInView}
        />
      )}
      {!source && !error && <div style={{ height: gridHeight(result.rowCount, maxRows) }} />}
      {source && (shown.search || source.rowCount === 0) && (
        <p className={styles.remark}>
          {shown.search ? `${countOf(source.rowCount, 'row')} with “${shown.search}”` : 'No rows'}
        </p>
      )}
      {error && (
        <Callout
          tone="danger"
          className={styles.failure}
          title={explain(error).message}
          action={
            <Button size="sm" onClick={retry}>
              Try again
            </Button>
          }
        />
      )}
    </div>
  );
}

/** Rising, then falling, then as the query gave them. */
function nextSort(sort: SortKey | undefined, column: number): SortKey[] | undefined {
  if (sort?.column !== column) return [{ column }];
  return sort.descending ? undefined : [{ column, descending: true }];
}
