import type { ReactElement } from 'react';
import type { Column } from '../../../common/results/columns.ts';
import type { DetectedSettings, FileSettings } from '../../../common/results/file-settings.ts';
import { CHOSEN_TYPES, type ChosenType, type FileType } from '../../../common/results/file-types.ts';
import { Choice, Field, Input, plainOptions, Select } from '../../ui/index.ts';
import styles from './tables.module.css';

type Chosen = Exclude<keyof FileSettings, 'skipRows' | 'sheet' | 'types'>;

const CHOICES: { [Key in Chosen]: { label: string; options: [FileSettings[Key], string][] } } = {
  fileType: {
    label: 'File type',
    options: [
      ['csv', 'Delimited text'],
      ['json', 'JSON'],
      ['jsonl', 'JSON Lines'],
    ],
  },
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
  footer: {
    label: 'Totals and remarks',
    options: [
      [true, 'Leave out'],
      [false, 'Keep as rows'],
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

/** What can be chosen for each type of file. */
const OFFERED: Record<FileType, (Chosen | 'skipRows')[]> = {
  csv: ['fileType', 'separator', 'header', 'skipRows', 'footer', 'decimal', 'dateOrder', 'encoding'],
  json: ['fileType', 'decimal', 'dateOrder', 'encoding'],
  jsonl: ['fileType', 'decimal', 'dateOrder', 'encoding'],
  parquet: ['decimal', 'dateOrder'],
  xlsx: ['header', 'skipRows', 'footer', 'decimal', 'dateOrder'],
};

const TYPE_NAMES: Record<ChosenType, string> & Record<string, string | undefined> = {
  text: 'Text',
  integer: 'Integer',
  decimal: 'Decimal',
  float: 'Floating point',
  boolean: 'True or false',
  date: 'Date',
  timestamp: 'Timestamp',
  timestamptz: 'Timestamp with zone',
};

interface FieldsProps {
  settings: FileSettings;
  detected: DetectedSettings;
  onChange(settings: FileSettings): void;
}

export function SettingFields(props: FieldsProps): ReactElement {
  const { settings, detected } = props;
  return (
    <div className={styles.fields}>
      {((detected.sheets?.length ?? 0) > 1 || settings.sheet) && <SheetField {...props} />}
      {OFFERED[detected.fileType ?? 'csv'].map((key) =>
        key === 'skipRows' ? (
          <SkipField key={key} {...props} />
        ) : (
          <ChoiceField key={key} name={key} {...props} />
        ),
      )}
    </div>
  );
}

function automatic(found: string | undefined): string {
  return found ? `${found} (automatic)` : 'Automatic';
}

function ChoiceField({ name, settings, detected, onChange }: FieldsProps & { name: Chosen }): ReactElement {
  const { label, options } = CHOICES[name];
  const found =
    settings[name] === undefined ? options.find(([value]) => value === detected[name]) : undefined;
  return (
    <Field label={label}>
      <Select
        value={options.findIndex(([value]) => value === settings[name])}
        onChange={(event) => onChange({ ...settings, [name]: options[Number(event.target.value)]?.[0] })}
      >
        <option value={-1}>{automatic(found?.[1])}</option>
        {options.map(([, text], index) => (
          <option key={text} value={index}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
}

function SheetField({ settings, detected, onChange }: FieldsProps): ReactElement {
  const { sheet = '' } = settings;
  const names = [...new Set([...(detected.sheets ?? []), sheet])].filter(Boolean);
  return (
    <Choice
      label={detected.fileType === 'xlsx' ? 'Sheet' : 'Array'}
      options={[['', automatic(sheet ? undefined : detected.sheet)], ...plainOptions(names)]}
      value={sheet}
      onChange={(value) => onChange({ ...settings, sheet: value || undefined })}
    />
  );
}

function SkipField({ settings, detected, onChange }: FieldsProps): ReactElement {
  return (
    <Field label="Rows to skip">
      <Input
        key={settings.skipRows}
        type="number"
        min={0}
        defaultValue={settings.skipRows}
        placeholder={automatic(detected.skipRows?.toString())}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          event.preventDefault();
          event.currentTarget.blur();
        }}
        onBlur={({ target }) => {
          const skipRows = target.value === '' ? undefined : Number(target.value);
          if (skipRows !== settings.skipRows) onChange({ ...settings, skipRows });
        }}
      />
    </Field>
  );
}

/** A field for each column, and for each type that is set for a column which is gone. */
export function TypeFields({
  columns,
  settings,
  onChange,
}: Omit<FieldsProps, 'detected'> & { columns: Column[] }): ReactElement {
  const chosen = new Map(Object.entries(settings.types ?? {}));
  const found = new Map(columns.map(({ name, kind, type }) => [name, TYPE_NAMES[kind] ?? type]));
  function choose(name: string, value: string): void {
    const type = CHOSEN_TYPES.find((known) => known === value);
    const others = [...chosen].filter(([other]) => other !== name);
    onChange({ ...settings, types: Object.fromEntries(type ? [...others, [name, type]] : others) });
  }
  return (
    <div className={styles.fields}>
      {[...new Set([...found.keys(), ...chosen.keys()])].map((name) => (
        <Field key={name} label={name}>
          <Select
            aria-label={`Type of ${name}`}
            value={chosen.get(name) ?? ''}
            onChange={(event) => choose(name, event.target.value)}
          >
            <option value="">{automatic(chosen.has(name) ? undefined : found.get(name))}</option>
            {CHOSEN_TYPES.map((type) => (
              <option key={type} value={type}>
                {TYPE_NAMES[type]}
              </option>
            ))}
          </Select>
        </Field>
      ))}
    </div>
  );
}
