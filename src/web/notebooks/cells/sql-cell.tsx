import type { ReactElement } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { isStillWritten, type Staleness } from '../../../common/notebooks/staleness.ts';
import type { CellOutput } from '../../../common/operations/notebooks.ts';
import { cx } from '../../ui/index.ts';
import type { Cursor } from '../cell-commands.ts';
import { isActive } from '../cell-runs.ts';
import { CellEditor } from '../editor/cell-editor.tsx';
import { useSession } from '../session.ts';
import styles from './cell.module.css';
import { Fold } from './fold.tsx';
import { faultOffset, Output } from './output.tsx';
import { resultHeight } from './result-view.tsx';
import { RunNotes } from './run-notes.tsx';
import { SqlToolbar } from './sql-toolbar.tsx';
import { UndefinedParameters } from './undefined-parameters.tsx';

export interface SqlCellProps {
  cell: Cell;
  /** Null unless this is the current cell. */
  cursor: Cursor | null;
  output: CellOutput | undefined;
  stale: Staleness | undefined;
  /** It was asked to run, and the server has not yet said that it does. */
  isStarting: boolean;
}

/** A cell of SQL or of JavaScript. */
export function SqlCell({ cell, cursor, output, stale, isStarting }: SqlCellProps): ReactElement {
  const { mayEdit } = useSession();
  const isBusy = isStarting || isActive(output);
  const fault = output?.query && isStillWritten(output.query, cell.source) ? faultOffset(output) : undefined;
  return (
    <div className={styles.card} data-busy={isBusy || undefined}>
      <div className={styles.input}>
        <SqlToolbar cell={cell} output={output} isBusy={isBusy} />
        <Fold cell={cell} field="hideSource" isNeeded={cursor?.mode === 'edit'}>
          <CellEditor cell={cell} cursor={cursor} fault={fault} isBusy={isStarting} />
          {mayEdit && <UndefinedParameters cell={cell} />}
        </Fold>
      </div>
      {output && (
        <Fold cell={cell} field="hideOutput" isNeeded={output.state === 'failed'}>
          <RunNotes output={output} />
          <Output cell={cell} output={output} stale={isBusy ? undefined : stale} />
        </Fold>
      )}
    </div>
  );
}

/** Stands in for a cell that is far out of view: about as tall, with text that the browser can find, and cheap. */
export function DistantSqlCell({ cell, output }: Pick<SqlCellProps, 'cell' | 'output'>): ReactElement {
  return (
    <div className={styles.card}>
      <div className={cx(styles.input, styles.source)}>
        <div className={styles.distant}>{cell.hideSource ? '\n' : `${cell.source}\n`}</div>
      </div>
      {output?.result && !cell.hideOutput && <div style={{ height: resultHeight(cell, output.result) }} />}
    </div>
  );
}
