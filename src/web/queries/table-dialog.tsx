import { type ReactElement, useState } from 'react';
import type { Table } from '../../common/operations/tables.ts';
import type { FileNote, FileSettings } from '../../common/results/file-settings.ts';
import type { View } from '../../common/results/views.ts';
import { api, useAction } from '../api/index.ts';
import { Callout, Dialog, ErrorCallout, Field, Input, openDialog, Select } from '../ui/index.ts';
import { countOf } from './counts.ts';
import { ResultGrid } from './grid/result-grid.tsx';
import styles from './table-dialog.module.css';

type Choice = Exclude<keyof FileSettings, 'skipRows'>;

const CHOICES: { [Key in Choice]: { label: string; options: [FileSettings[Key], string][] } } = {
  separator: {
    label: 'Separator',
    options: [
      [',', 'Comma'],
      [';', 'Semicolon'],
      ['tab', 'Tab'],
      ['|', 'Bar'],
    ],
  },
  header: {
    label: 'First row',
    options: [
      [true, 'Column names'],
      [false, 'Data'],
    ],
  },
  decimal: {
    label: 'Decimal mark',
    options: [
      ['.', 'Point'],
      [',', 'Comma'],
    ],
  },
  dateOrder: {
    label: 'Dates like 03/04/2024',
    options: [
      ['dmy', 'Day first'],
      ['mdy', 'Month first'],
    ],
  },
  encoding: {
    label: 'Encoding',
    options: [
      ['utf-8', 'UTF-8'],
      ['utf-16le', 'UTF-16 LE'],
      ['utf-16be', 'UTF-16 BE'],
      ['windows-1252', 'Windows-1252'],
    ],
  },
};

/** Shows an uploaded table's rows and how its file was read, which an editor can change. */
export function openTableDialog(table: Table): void {
  openDialog((close) => <TableDialog initial={table} onClose={close} />);
}

export function NoteLines({ notes }: { notes: FileNote[] }): ReactElement[] {
  return notes.map(({ message }) => <p key={message}>{message}</p>);
}

interface TableDialogProps {
  initial: Table;
  onClose(): void;
}

function TableDialog({ initial, onClose }: TableDialogProps): ReactElement {
  const [table, setTable] = useState(initial);
  const [view, setView] = useState<View>({});
  const configure = useAction(api.tables.configure, {
    inlineError: true,
    onSuccess(next) {
      setTable(next);
      setView({});
    },
  });
  const change = (changes: FileSettings): void =>
    configure.mutate({ id: table.id, ...table.settings, ...changes });
  const { resultId, columns, rowCount } = table;
  return (
    <Dialog
      size="lg"
      title={table.sqlName}
      description={`${countOf(rowCount, 'row')} from ${table.fileName}`}
      onClose={onClose}
    >
      <fieldset className={styles.settings} disabled={!table.actions.includes('edit') || configure.isPending}>
        <SettingFields table={table} change={change} />
      </fieldset>
      {configure.error && <ErrorCallout error={configure.error} />}
      {table.notes.length > 0 && (
        <Callout tone="warning">
          <NoteLines notes={table.notes} />
        </Callout>
      )}
      <div className={styles.preview}>
        <ResultGrid
          key={resultId}
          label={`Rows of ${table.sqlName}`}
          result={{ id: resultId, columns, rowCount }}
          view={view}
          onViewChange={setView}
          maxRows={8}
        />
      </div>
    </Dialog>
  );
}

function SettingFields({
  table,
  change,
}: {
  table: Table;
  change(changes: FileSettings): void;
}): ReactElement {
  return (
    <>
      {(Object.keys(CHOICES) as Choice[]).map((key) => {
        const { label, options } = CHOICES[key];
        const found =
          table.settings[key] === undefined && options.find(([value]) => value === table.detected[key]);
        return (
          <Field key={key} label={label}>
            <Select
              value={options.findIndex(([value]) => value === table.settings[key])}
              onChange={(event) => change({ [key]: options[Number(event.target.value)]?.[0] })}
            >
              <option value={-1}>{found ? `Automatic: ${found[1]}` : 'Automatic'}</option>
              {options.map(([, name], index) => (
                <option key={name} value={index}>
                  {name}
                </option>
              ))}
            </Select>
          </Field>
        );
      })}
      <Field label="Rows to skip">
        <Input
          type="number"
          min={0}
          defaultValue={table.settings.skipRows}
          placeholder={`Automatic: ${table.detected.skipRows ?? 0}`}
          onKeyDown={(event) => event.key === 'Enter' && event.currentTarget.blur()}
          onBlur={({ target }) => {
            const skipRows = target.value === '' ? undefined : Number(target.value);
            if (skipRows !== table.settings.skipRows) change({ skipRows });
          }}
        />
      </Field>
    </>
  );
}
