import type { ReactElement, ReactNode } from 'react';
import type { EvidenceChanges } from '../../common/operations/evidence.ts';
import type { Column } from '../../common/results/columns.ts';
import { countOf } from '../../common/words.ts';
import { DataGrid, sourceOfRows } from '../queries/index.ts';
import styles from './evidence.module.css';

const GRID_ROWS = 5;

function notesOn(changes: EvidenceChanges): string[] {
  const { rowCountBefore, rowCountAfter, addedColumns, removedColumns, added, removed } = changes;
  const isSame = added.count + removed.count === 0;
  const counts =
    rowCountBefore === rowCountAfter
      ? `${countOf(rowCountAfter, 'row')}, as before.`
      : `${countOf(rowCountAfter, 'row')}, where there ${rowCountBefore === 1 ? 'was' : 'were'} ${rowCountBefore.toLocaleString('en')}.`;
  return [
    isSame ? `${counts} No value has changed.` : counts,
    addedColumns.length > 0 && `New columns: ${addedColumns.join(', ')}.`,
    removedColumns.length > 0 && `Columns that are gone: ${removedColumns.join(', ')}.`,
    changes.viewChanged && 'The settings of its chart or pivot have changed.',
  ].filter((note) => note !== false);
}

/** How a result differs from the one pinned before it. */
export function Changes({ changes }: { changes: EvidenceChanges }): ReactElement {
  const { columns, sqlBefore, sqlAfter } = changes;
  return (
    <div className={styles.changes}>
      <p>{notesOn(changes).join(' ')}</p>
      {sqlBefore !== sqlAfter && (
        <>
          <Side change="removed" label="The query before">
            <code className={styles.sql}>{sqlBefore}</code>
          </Side>
          <Side change="added" label="The query after">
            <code className={styles.sql}>{sqlAfter}</code>
          </Side>
        </>
      )}
      <Rows change="removed" label="only before" columns={columns} {...changes.removed} />
      <Rows change="added" label="only after" columns={columns} {...changes.added} />
    </div>
  );
}

interface SideProps {
  change: 'added' | 'removed';
  label: string;
}

function Side({ change, label, children }: SideProps & { children: ReactNode }): ReactElement {
  return (
    <section className={styles.side} data-change={change}>
      <h3>{label}</h3>
      {children}
    </section>
  );
}

function Rows(props: SideProps & EvidenceChanges['added'] & { columns: Column[] }): ReactNode {
  const { change, label, columns, count, rows } = props;
  if (rows.length === 0) return null;
  const heading = `${countOf(count, 'row')} ${label}`;
  return (
    <Side change={change} label={count > rows.length ? `${heading}; the first ${rows.length}` : heading}>
      <DataGrid label={heading} source={sourceOfRows(columns, rows)} maxRows={GRID_ROWS} />
    </Side>
  );
}
