// Paper cannot scroll, so a table with more rows than its widget has room for follows the grid.
import { type ReactNode, useEffect, useState } from 'react';
import { createPortal, flushSync } from 'react-dom';
import { isNumeric } from '../../../common/results/columns.ts';
import type { View } from '../../../common/results/views.ts';
import { countOf } from '../../../common/words.ts';
import { type ChartedResult, useResultRows } from '../../queries/index.ts';
import styles from './board.module.css';

interface PrintedRowsProps {
  title: string;
  result: ChartedResult;
  view: View;
  rowsInView: number;
  /** Any element of the widget. */
  within: HTMLElement | null;
}

function useIsPrinting(): boolean {
  const [isPrinting, setPrinting] = useState(false);
  useEffect(() => {
    const mounted = new AbortController();
    addEventListener('beforeprint', () => flushSync(() => setPrinting(true)), mounted);
    addEventListener('afterprint', () => setPrinting(false), mounted);
    return () => mounted.abort();
  }, []);
  return isPrinting;
}

/** Printing waits for nothing, so these are the rows that the grid fetched first. */
export function PrintedRows({ title, result, view, rowsInView, within }: PrintedRowsProps): ReactNode {
  const isPrinting = useIsPrinting();
  const { source } = useResultRows(result, view);
  const sheet = isPrinting && within?.closest(`.${styles.sheet}`);
  if (!sheet || !source || source.rowCount <= rowsInView) return null;
  const { columns, sample, rowCount } = source;
  const cellsOf = (Cell: 'th' | 'td', values: unknown[]): ReactNode =>
    [...columns.entries()].map(([place, { kind }]) => (
      <Cell key={place} data-number={isNumeric(kind) || undefined}>
        {String(values[place] ?? '')}
      </Cell>
    ));
  const names = columns.map(({ name }) => name);
  return createPortal(
    <table className={styles.printed}>
      <caption>
        {title}: {sample.length < rowCount && `the first ${sample.length} of `}
        {countOf(rowCount, 'row')}
      </caption>
      <thead>
        <tr>{cellsOf('th', names)}</tr>
      </thead>
      <tbody>
        {[...sample.entries()].map(([place, row]) => (
          <tr key={place}>{cellsOf('td', row)}</tr>
        ))}
      </tbody>
    </table>,
    sheet,
  );
}
