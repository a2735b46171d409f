// Draws the rows of a hunk, or of a plain file. It knows nothing of runs.
import { Fragment, memo, type ReactElement, type ReactNode, useMemo } from 'react';
import type { DiffHunk } from '../../common/runs/diff.ts';
import styles from './lines.module.css';
import { WhenNear } from './near.tsx';
import { type DiffRow, rowsOf } from './rows.ts';

const ROWS_AT_ONCE = 100;
const ROW_ELEMENTS = { added: 'ins', removed: 'del', context: 'span', note: 'span' } as const;

/** Makes each line's number a button, which has `data-old` and `data-new` for an ancestor's handlers to read. */
export interface Annotations {
  isSelected(row: DiffRow): boolean;
  below(row: DiffRow): ReactNode;
}

interface HunkProps {
  hunk: DiffHunk;
  /** Chooses the language. */
  path: string;
  /** For a file that is shown whole, and so has one column of numbers. */
  plain?: boolean;
  annotations?: Annotations | undefined;
}

export function HunkLines({ hunk, path, plain, annotations }: HunkProps): ReactElement {
  const rows = useMemo(() => rowsOf(hunk, path), [hunk, path]);
  const start = hunk.newLines > 0 ? hunk.newStart : hunk.oldStart;
  const draw = (from: number): ReactNode =>
    [...rows.slice(from, from + ROWS_AT_ONCE).entries()].map(([position, row]) => (
      <Fragment key={position}>
        <Row row={row} selected={annotations?.isSelected(row)} tabStop={from + position === 0} />
        {annotations?.below(row)}
      </Fragment>
    ));
  const later = Array.from(
    { length: Math.ceil(rows.length / ROWS_AT_ONCE) - 1 },
    (_, index) => (index + 1) * ROWS_AT_ONCE,
  );
  return (
    <div className={styles.lines} data-plain={plain || undefined}>
      {start > 1 && <div className={styles.heading}>{hunk.heading}</div>}
      {draw(0)}
      {later.map((from) => (
        <WhenNear key={from} lines={Math.min(ROWS_AT_ONCE, rows.length - from)}>
          {() => draw(from)}
        </WhenNear>
      ))}
    </div>
  );
}

interface RowProps {
  row: DiffRow;
  /** Undefined where lines cannot be selected. */
  selected: boolean | undefined;
  tabStop: boolean;
}

/** Numbers and signs are drawn by CSS, so that selecting and copying takes the code alone. */
const Row = memo(function Row({ row, selected, tabStop }: RowProps): ReactElement {
  const Text = ROW_ELEMENTS[row.kind];
  const gutter = { className: styles.gutter, 'data-old': row.oldNumber, 'data-new': row.newNumber };
  const name = row.newNumber === null ? `old line ${row.oldNumber}` : `line ${row.newNumber}`;
  return (
    <div className={styles.row} data-kind={row.kind} data-selected={selected || undefined}>
      {selected === undefined || row.kind === 'note' ? (
        <span {...gutter} />
      ) : (
        <button type="button" aria-label={`Comment on ${name}`} tabIndex={tabStop ? 0 : -1} {...gutter} />
      )}
      <Text className={styles.code}>
        {[...row.spans.entries()].map(([position, { text, token, changed }]) =>
          token || changed ? (
            <span
              key={position}
              data-token={changed ? undefined : token}
              className={changed ? styles.changed : undefined}
            >
              {text}
            </span>
          ) : (
            text
          ),
        )}
      </Text>
    </div>
  );
});
