import { type ReactElement, useState } from 'react';
import type { ChartSettings } from '../../../../common/charts/settings.ts';
import type { Column } from '../../../../common/results/columns.ts';
import { Field, Input, Select } from '../../../ui/index.ts';
import type { ChartDefinition } from '../definition.ts';

/** What each part of the editor is given. */
export interface PartProps {
  columns: Column[];
  definition: ChartDefinition;
  /** Only those that count for this type of chart. */
  settings: ChartSettings;
  change(changes: Partial<ChartSettings>): void;
}

interface ColumnSelectProps {
  label?: string;
  columns: Column[];
  /** What choosing no column is called, where that is a choice. */
  none?: string | undefined;
  value: string | undefined;
  onChange(name: string | undefined): void;
}

export function ColumnSelect({ label, columns, none, value, onChange }: ColumnSelectProps): ReactElement {
  const names = [...new Set([...columns.map(({ name }) => name), ...(value === undefined ? [] : [value])])];
  return (
    <Select
      aria-label={label}
      value={value === undefined ? -1 : names.indexOf(value)}
      onChange={(event) => onChange(names[Number(event.target.value)])}
    >
      {(none !== undefined || value === undefined) && <option value={-1}>{none ?? 'Choose…'}</option>}
      {names.map((name, index) => (
        <option key={name} value={index}>
          {name}
        </option>
      ))}
    </Select>
  );
}

interface ValueFieldProps<Value> {
  label: string;
  value: Value | undefined;
  onChange(value: Value | undefined): void;
}

export function TextField({ label, value, onChange }: ValueFieldProps<string>): ReactElement {
  return (
    <Field label={label}>
      <Input
        maxLength={200}
        value={value ?? ''}
        onChange={(event) => onChange(event.target.value || undefined)}
      />
    </Field>
  );
}

/** What is typed is kept as it is until it makes a valid number. With `range`, only a whole one within it. */
export function NumberField({
  label,
  value,
  range,
  onChange,
}: ValueFieldProps<number> & { range?: [number, number] }): ReactElement {
  const [typed, setTyped] = useState<string>();
  return (
    <Field label={label}>
      <Input
        type="number"
        placeholder="Auto"
        min={range?.[0]}
        max={range?.[1]}
        step={range ? 1 : 'any'}
        value={typed ?? value ?? ''}
        onBlur={() => setTyped(undefined)}
        onChange={({ target }) => {
          setTyped(target.value);
          if (target.validity.valid) onChange(target.value === '' ? undefined : target.valueAsNumber);
        }}
      />
    </Field>
  );
}
