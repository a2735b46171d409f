import type { ReactElement } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import type { Staleness } from '../../../common/notebooks/staleness.ts';
import type { CellOutput } from '../../../common/operations/notebooks.ts';
import type { Cursor } from '../cell-commands.ts';
import { isActive } from '../cell-runs.ts';
import { CellEditor } from '../editor/cell-editor.tsx';
import styles from './cell.module.css';
import { faultOffset, Output } from './output.tsx';
import { SqlToolbar } from './sql-toolbar.tsx';

export interface SqlCellProps {
  cell: Cell;
  /** Null unless this is the current cell. */
  cursor: Cursor | null;
  output: CellOutput | undefined;
  stale: Staleness | undefined;
  /** It was asked to run, and the server has not yet said that it does. */
  isStarting: boolean;
  isNear: boolean;
}

export function SqlCell({ cell, cursor, output, stale, isStarting, isNear }: SqlCellProps): ReactElement {
  const isBusy = isStarting || isActive(output);
  const fault = output?.query?.source === cell.source ? faultOffset(output) : undefined;
  return (
    <div className={styles.card} data-busy={isBusy || undefined}>
      <div className={styles.input}>
        <SqlToolbar cell={cell} output={output} isBusy={isBusy} />
        {isNear ? (
          <CellEditor cell={cell} cursor={cursor} fault={fault} />
        ) : (
          <div className={styles.source}>
            <div className={styles.waiting}>{`${cell.source}\n`}</div>
          </div>
        )}
      </div>
      {output && <Output cell={cell} output={output} stale={isBusy ? undefined : stale} isNear={isNear} />}
    </div>
  );
}
