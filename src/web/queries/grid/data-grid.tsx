// biome-ignore-all lint/a11y: a virtual grid cannot be a table, and it keeps the focus for all of its cells.
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactElement,
  useEffect,
  useEffectEvent,
  useId,
} from 'react';
import type { Filter, SortKey } from '../../../common/results/views.ts';
import { inspectValue } from '../inspector/value-inspector.tsx';
import { copyRange } from './actions.ts';
import { HEADER_HEIGHT, indexesOf, ROW_HEIGHT, type Span, trackOf, visibleRows } from './geometry.ts';
import styles from './grid.module.css';
import { GridHeader, GridRow } from './grid-parts.tsx';
import type { RowSource } from './row-source.ts';
import { contains, spansOf } from './selection.ts';
import { useColumns } from './use-columns.ts';
import { useSelection } from './use-selection.ts';
import { useViewport } from './use-viewport.ts';

interface DataGridProps {
  label: string;
  source: RowSource;
  /** The grid is as tall as this many rows, or as all of them if they are fewer. */
  maxRows: number;
  sort?: SortKey;
  onSort?(column: number): void;
  filters?: Filter[];
  /** Asks for a column's filters and summary. `left` is where its heading starts, from the grid's edge. */
  onOpenColumn?(column: number, left: number): void;
  onRowsInView?(rows: Span): void;
}

/** Draws only the rows and columns in view, however many there are. For other columns, give it a new key. */
export function DataGrid({
  label,
  source,
  maxRows,
  sort,
  onSort,
  filters,
  onOpenColumn,
  onRowsInView,
}: DataGridProps): ReactElement {
  const { columns, rowCount } = source;
  const activeId = useId();
  const rowsInView = Math.min(rowCount, maxRows);
  const viewHeight = rowsInView * ROW_HEIGHT;
  const track = trackOf(rowCount, viewHeight);
  const viewport = useViewport(track);
  const { start, end } = visibleRows(viewport.offset, viewHeight, rowCount);
  const layout = useColumns(source, { start, end }, viewport);
  const extent = { rows: rowCount, columns: columns.length, rowsInView };
  const { selection, onKey, ...pointer } = useSelection(extent, viewport, layout);
  const selected = selection && spansOf(selection);

  useEffect(() => onRowsInView?.({ start, end }), [onRowsInView, start, end]);
  // Other rows, or a new order, start at the top.
  const toTop = useEffectEvent((_order: string) => viewport.offset > 0 && viewport.scrollTo(0));
  const order = JSON.stringify([sort, filters, rowCount]);
  useEffect(() => void toTop(order), [order]);

  function openColumn(column: number): void {
    onOpenColumn?.(column, Math.max(0, layout.gutter + (layout.edges[column] ?? 0) - viewport.left));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const command = event.ctrlKey || event.metaKey;
    const isPlain = !command && !event.shiftKey && !event.altKey;
    if (selection && command && event.key === 'c') void copyRange(source, selection);
    else if (selection && isPlain && event.key === 'Enter') inspectValue(source, selection.head);
    else if (selection && isPlain && event.key === 's') onSort?.(selection.head.column);
    else if (selection && isPlain && event.key === 'f') openColumn(selection.head.column);
    else if (rowCount === 0 || !onKey(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  const sizes = {
    '--gutter': `${layout.gutter}px`,
    '--row': `${ROW_HEIGHT}px`,
    '--head': `${HEADER_HEIGHT}px`,
  };
  return (
    <div
      ref={viewport.ref}
      role="grid"
      tabIndex={0}
      aria-label={label}
      aria-readonly
      aria-multiselectable
      aria-rowcount={rowCount + 1}
      aria-colcount={columns.length}
      aria-activedescendant={selection && contains({ start, end }, selection.head.row) ? activeId : undefined}
      className={styles.grid}
      style={sizes as CSSProperties}
      onScroll={viewport.onScroll}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: HEADER_HEIGHT + viewHeight }}>
        <div
          className={styles.track}
          style={{ width: layout.gutter + (layout.edges.at(-1) ?? 0), height: HEADER_HEIGHT + track.height }}
        >
          <div className={styles.view} style={{ height: HEADER_HEIGHT + viewHeight }}>
            <GridHeader
              columns={layout.inView}
              sort={sort}
              filtered={filters?.map(({ column }) => column)}
              onSort={onSort}
              onOpen={onOpenColumn && openColumn}
              onResize={layout.resize}
            />
            <div
              role="rowgroup"
              style={{ marginTop: start * ROW_HEIGHT - viewport.offset }}
              onDoubleClick={() => selection && inspectValue(source, selection.head)}
              {...pointer}
            >
              {indexesOf({ start, end }).map((index) => (
                <GridRow
                  key={index}
                  index={index}
                  row={source.rowAt(index)}
                  columns={layout.inView}
                  selectedFrom={selected?.columns.start ?? 0}
                  selectedTo={selected && contains(selected.rows, index) ? selected.columns.end : 0}
                  activeColumn={selection?.head.row === index ? selection.head.column : undefined}
                  activeId={activeId}
                  figuresFrom={source.figuresFrom}
                />
              ))}
            </div>
          </div>
        </div>
      </div>
    </div>
  );
}
