import type { ReactElement, ReactNode } from 'react';
import { Button } from './button.tsx';
import { cx } from './class-names.ts';
import styles from './table.module.css';
import { VisuallyHidden } from './text.tsx';

export interface Column<Row> {
  header: string;
  cell(row: Row): ReactNode;
  /** In pixels. Columns without one share the rest. */
  width?: number;
  /** Left out on a phone. */
  secondary?: boolean;
}

interface TableProps<Row> {
  label: string;
  rows: readonly Row[];
  /** A link in the first column makes its whole row clickable. */
  columns: readonly Column<Row>[];
  /** An IconButton or a Menu at the row's end, shown on hover or focus. */
  actions?(row: Row): ReactNode;
  /** Takes the table's place while it has no row. */
  empty?: ReactElement;
}

export function Table<Row extends { id: string }>({
  label,
  rows,
  columns,
  actions,
  empty,
}: TableProps<Row>): ReactElement {
  if (empty && rows.length === 0) return empty;
  return (
    <table className={styles.table} aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ header, width, secondary }) => (
            <th key={header} style={{ width }} className={cx(secondary && styles.secondary)}>
              {header}
            </th>
          ))}
          {actions && (
            <th className={styles.actions}>
              <VisuallyHidden>Actions</VisuallyHidden>
            </th>
          )}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.id}>
            {columns.map(({ header, cell, secondary }) => (
              <td key={header} className={cx(secondary && styles.secondary)}>
                {cell(row)}
              </td>
            ))}
            {actions && <td className={styles.actions}>{actions(row)}</td>}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface ItemProps {
  /** An icon or an Avatar. */
  leading?: ReactNode;
  title: ReactNode;
  description?: ReactNode;
  trailing?: ReactNode;
}

/** A picture, a line or two of text that is cut to fit, and what follows: a table cell or a list row. */
export function Item({ leading, title, description, trailing }: ItemProps): ReactElement {
  return (
    <div className={styles.item}>
      {leading}
      <div className={styles.itemText}>
        <div className={styles.itemTitle}>{title}</div>
        {description && <div className={styles.itemDescription}>{description}</div>}
      </div>
      {trailing}
    </div>
  );
}

export function List({ label, children }: { label: string; children: ReactNode }): ReactElement {
  return (
    <ul className={styles.list} aria-label={label}>
      {children}
    </ul>
  );
}

export function ListRow(props: ItemProps): ReactElement {
  return (
    <li>
      <Item {...props} />
    </li>
  );
}

interface Pages {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage(): unknown;
}

/** Goes under the rows of a paged query. */
export function LoadMore({ query }: { query: Pages }): ReactNode {
  if (!query.hasNextPage) return null;
  return (
    <Button className={styles.more} loading={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
      Show more
    </Button>
  );
}
