import { type ReactElement, useState } from 'react';
import { formatBytes } from '../../../common/bytes.ts';
import type { Table } from '../../../common/operations/tables.ts';
import type { FileNote } from '../../../common/results/file-settings.ts';
import type { View } from '../../../common/results/views.ts';
import { countOf } from '../../../common/words.ts';
import { api, useAction, useApi } from '../../api/index.ts';
import { Callout, Dialog, ErrorCallout, openDialog, reveal } from '../../ui/index.ts';
import { ResultGrid } from '../grid/result-grid.tsx';
import { SettingFields, TypeFields } from './setting-fields.tsx';
import styles from './tables.module.css';

export function openTableDialog(table: Table): void {
  openDialog((close) => <TableDialog initial={table} onClose={close} />);
}

function TableDialog({ initial, onClose }: { initial: Table; onClose(): void }): ReactElement {
  const { id } = initial;
  const table = useApi(api.tables.get, { id }, { watch: id }).data ?? initial;
  return (
    <Dialog size="lg" title={initial.sqlName} description={summaryOf(table)} onClose={onClose}>
      <TablePreview table={table} maxRows={6} />
    </Dialog>
  );
}

export function summaryOf({ rowCount, fileName, fileSize }: Table): string {
  return `${countOf(rowCount, 'row')} from ${fileName} (${formatBytes(fileSize)})`;
}

export function NoteLines({ notes }: { notes: FileNote[] }): ReactElement[] {
  return notes.map(({ message }) => <p key={message}>{message}</p>);
}

/** A table's rows and how its file was read, which an editor can change. A change that fails is not kept. */
export function TablePreview({ table, maxRows }: { table: Table; maxRows: number }): ReactElement {
  const { id, columns, detected, notes } = table;
  const configure = useAction(
    (settings: Table['settings']) => api.tables.configure({ id, ...settings, reset: true }),
    {
      inlineError: true,
      invalidates: [api.tables.get, api.tables.list],
    },
  );
  const fields = {
    settings: configure.isPending ? configure.variables : table.settings,
    onChange: configure.mutate,
  };
  const isLocked = !table.actions.includes('edit') || configure.isPending;
  return (
    <div className={styles.preview} aria-busy={configure.isPending}>
      {notes.length > 0 && (
        <Callout tone="warning">
          <NoteLines notes={notes} />
        </Callout>
      )}
      <Rows key={table.resultId} table={table} maxRows={maxRows} />
      {configure.error && (
        <div ref={reveal}>
          <ErrorCallout error={configure.error} />
        </div>
      )}
      <fieldset disabled={isLocked}>
        <legend>Reading the file</legend>
        <SettingFields detected={detected} {...fields} />
      </fieldset>
      <fieldset disabled={isLocked}>
        <legend>Column types</legend>
        <TypeFields columns={columns} {...fields} />
      </fieldset>
    </div>
  );
}

function Rows({ table, maxRows }: { table: Table; maxRows: number }): ReactElement {
  const [view, setView] = useState<View>({});
  const { resultId: id, columns, rowCount } = table;
  return (
    <div className={styles.rows}>
      <ResultGrid
        label={`Rows of ${table.sqlName}`}
        result={{ id, columns, rowCount }}
        view={view}
        onViewChange={setView}
        maxRows={maxRows}
      />
    </div>
  );
}
