import { type ReactElement, useRef, useState } from 'react';
import { hasConditions } from '../../../common/results/conditions.ts';
import type { SortKey, View } from '../../../common/results/views.ts';
import { countOf } from '../../../common/words.ts';
import { Button, Callout, explain } from '../../ui/index.ts';
import { ColumnPanel } from '../columns/column-panel.tsx';
import { DataGrid } from './data-grid.tsx';
import { HEADER_HEIGHT, ROW_HEIGHT } from './geometry.ts';
import styles from './grid.module.css';
import type { RowSource } from './row-source.ts';
import { type ResultRef, useResultRows } from './use-result-rows.ts';

interface ResultGridProps {
  label: string;
  result: ResultRef;
  view: View;
  onViewChange(view: View): void;
  maxRows: number;
  /** Rows that are on screen already, and stay there until the result's own have come. */
  standIn?: RowSource | undefined;
}

export function gridHeight(rowCount: number, maxRows: number): number {
  return HEADER_HEIGHT + Math.min(rowCount, maxRows) * ROW_HEIGHT - 1;
}

/** How many whole rows a grid of this height has room for. */
export function rowsWithin(height: number): number {
  return Math.max(1, Math.floor((height - HEADER_HEIGHT + 1) / ROW_HEIGHT));
}

/** A stored result in a grid. The server sorts, filters and searches all of its rows. Put `FilterChips` above it. */
export function ResultGrid({
  label,
  result,
  view,
  onViewChange,
  maxRows,
  standIn,
}: ResultGridProps): ReactElement {
  const { source, shown, isChanging, error, retry, setRowsInView } = useResultRows(result, view);
  const [opened, setOpened] = useState<{ index: number; left: number }>();
  const frame = useRef<HTMLDivElement>(null);

  function closePanel(): void {
    setOpened(undefined);
    // Unless a click elsewhere is what closed it.
    if (document.activeElement?.closest('[role=dialog]'))
      frame.current?.querySelector<HTMLElement>('[role=grid]')?.focus({ preventScroll: true });
  }

  return (
    <div ref={frame} className={styles.frame} aria-busy={isChanging || (!source && !error)}>
      {source && (
        <DataGrid
          key={source.columns.length}
          label={label}
          source={source}
          maxRows={maxRows}
          sort={shown.sort?.[0]}
          onSort={(column) => onViewChange({ ...view, sort: nextSort(view.sort?.[0], column) })}
          filters={shown.filters}
          onOpenColumn={result.reader ? undefined : (index, left) => setOpened({ index, left })}
          onRowsInView={setRowsInView}
        />
      )}
      {opened && (
        <ColumnPanel
          key={opened.index}
          {...opened}
          result={result}
          view={view}
          onViewChange={onViewChange}
          onClose={closePanel}
        />
      )}
      {!source &&
        !error &&
        (standIn && !view.sort && !hasConditions(view) ? (
          <DataGrid label="First rows" source={standIn} maxRows={maxRows} />
        ) : (
          <div style={{ height: gridHeight(result.rowCount, maxRows) }} />
        ))}
      {source && (hasConditions(shown) || source.rowCount === 0) && (
        <p className={styles.remark}>{remarkOn(shown, source.rowCount, result.rowCount)}</p>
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

function remarkOn({ filters, search }: View, count: number, all: number): string {
  const rows = filters?.length
    ? `${count.toLocaleString('en')} of ${countOf(all, 'row')}`
    : countOf(count, 'row');
  if (search) return `${rows} with “${search}”`;
  return filters?.length ? rows : 'No rows';
}

/** Rising, then falling, then as the query gave them. */
function nextSort(sort: SortKey | undefined, column: number): SortKey[] | undefined {
  if (sort?.column !== column) return [{ column }];
  return sort.descending ? undefined : [{ column, descending: true }];
}
