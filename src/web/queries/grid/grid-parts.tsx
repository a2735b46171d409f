// biome-ignore-all lint/a11y: a virtual grid cannot be a table, and it keeps the focus for all of its cells.
import { ArrowDown, ArrowUp, ListFilter } from 'lucide-react';
import { memo, type PointerEvent, type ReactElement } from 'react';
import { type Column, isNumeric, type Row, type Value } from '../../../common/results/columns.ts';
import type { ColumnRef, SortKey } from '../../../common/results/views.ts';
import { KindIcon } from '../kind-icon.tsx';
import { MIN_COLUMN_WIDTH } from './geometry.ts';
import styles from './grid.module.css';
import { lineOf } from './values.ts';

/** A column in view. */
export interface PlacedColumn extends Column {
  index: number;
  left: number;
  width: number;
}

interface HeaderProps {
  columns: PlacedColumn[];
  sort: SortKey | undefined;
  onSort?(column: number): void;
  /** The columns that have a filter. */
  filtered: ColumnRef[] | undefined;
  onOpen?(column: number): void;
  onResize(column: number, width: number): void;
}

export function GridHeader({ columns, sort, filtered, onSort, onOpen, onResize }: HeaderProps): ReactElement {
  function resize(event: PointerEvent<HTMLElement>, { index, width }: PlacedColumn): void {
    const handle = event.currentTarget;
    const startX = event.clientX;
    handle.setPointerCapture(event.pointerId);
    handle.onpointermove = ({ clientX }) =>
      onResize(index, Math.max(MIN_COLUMN_WIDTH, width + clientX - startX));
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
    };
  }

  return (
    <div role="row" aria-rowindex={1} className={styles.header}>
      <div aria-hidden className={styles.number} />
      {columns.map((column) => {
        const direction = sort?.descending ? 'descending' : 'ascending';
        const isSorted = sort?.column === column.index;
        const Arrow = sort?.descending ? ArrowDown : ArrowUp;
        return (
          <div
            key={column.index}
            role="columnheader"
            aria-label={column.name}
            aria-colindex={column.index + 1}
            aria-sort={isSorted ? direction : undefined}
            className={styles.heading}
            data-numeric={isNumeric(column.kind) || undefined}
            style={{ left: column.left, width: column.width }}
          >
            <div title={`${column.name} · ${column.type}`} onClick={() => onSort?.(column.index)}>
              <KindIcon kind={column.kind} />
              <span>{column.name}</span>
              {isSorted && <Arrow size={12} />}
            </div>
            {onOpen && (
              <button
                type="button"
                tabIndex={-1}
                aria-label={`Filter and summarise ${column.name}`}
                title="Filter and summarise (F)"
                className={styles.opener}
                data-filtered={filtered?.includes(column.index) || undefined}
                onClick={() => onOpen(column.index)}
              >
                <ListFilter size={13} />
              </button>
            )}
            <span className={styles.resizer} onPointerDown={(event) => resize(event, column)} />
          </div>
        );
      })}
    </div>
  );
}

interface RowProps {
  index: number;
  /** Undefined while it loads. */
  row: Row | undefined;
  columns: PlacedColumn[];
  /** The selected columns: from the first up to, but not including, the second. */
  selectedFrom: number;
  selectedTo: number;
  activeColumn: number | undefined;
  activeId: string;
  figuresFrom: number | undefined;
}

export const GridRow = memo(function GridRow(props: RowProps): ReactElement {
  const { index, row, columns, selectedFrom, selectedTo, activeColumn, activeId, figuresFrom } = props;
  const isPivot = figuresFrom !== undefined;
  return (
    <div
      role="row"
      aria-rowindex={index + 2}
      className={styles.row}
      data-totals={(isPivot && index === 0) || undefined}
    >
      <div aria-hidden className={styles.number}>
        {isPivot ? index || '' : index + 1}
      </div>
      {columns.map((column) => (
        <div
          key={column.index}
          id={column.index === activeColumn ? activeId : undefined}
          role="gridcell"
          aria-colindex={column.index + 1}
          aria-selected={column.index >= selectedFrom && column.index < selectedTo}
          className={styles.cell}
          data-numeric={isNumeric(column.kind) || undefined}
          style={{ left: column.left, width: column.width }}
        >
          {row ? (
            contentOf(row[column.index] ?? null, isPivot && column.index >= figuresFrom)
          ) : (
            <span className={styles.pending} />
          )}
        </div>
      ))}
    </div>
  );
});

function contentOf(value: Value, isFigure: boolean): ReactElement | string {
  if (value !== null) return lineOf(value);
  return isFigure ? '' : <span className={styles.null}>NULL</span>;
}
