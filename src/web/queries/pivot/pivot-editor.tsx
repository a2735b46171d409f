import type { ReactElement } from 'react';
import { type Column, columnAt, isNumeric, isTemporal } from '../../../common/results/columns.ts';
import type { Grouping, Pivot } from '../../../common/results/pivot.ts';
import { groupingOf, refOf } from '../../../common/results/pivot-guess.ts';
import {
  MAX_PIVOT_GROUPINGS,
  PIVOT_BUCKETS,
  PIVOT_FUNCTIONS,
} from '../../../common/results/pivot-options.ts';
import type { ColumnRef } from '../../../common/results/views.ts';
import { Select } from '../../ui/index.ts';
import styles from './pivot.module.css';

type Measure = Pivot['measure'];

const FUNCTION_NAMES: Record<Measure['fn'], string> = {
  count: 'Count',
  count_distinct: 'Distinct count',
  sum: 'Sum',
  avg: 'Mean',
  min: 'Min',
  max: 'Max',
};

interface EditorProps<Setting> {
  columns: Column[];
  value: Setting;
  onChange(value: Setting): void;
}

export function PivotEditor({ columns, value: pivot, onChange }: EditorProps<Pivot>): ReactElement {
  const { rows } = pivot;
  const places = Array.from({ length: Math.min(rows.length + 1, MAX_PIVOT_GROUPINGS) }, (_, place) => place);
  const setRow = (place: number, grouping: Grouping | undefined): void =>
    onChange({ ...pivot, rows: rows.toSpliced(place, 1, ...(grouping ? [grouping] : [])) });
  return (
    <div className={styles.editor}>
      <div>
        <span>Rows</span>
        {places.map((place) => (
          <GroupingChoice
            key={place}
            label={`Rows ${place + 1}`}
            columns={columns}
            value={rows[place]}
            onChange={(grouping) => setRow(place, grouping)}
          />
        ))}
      </div>
      <div>
        <span>Columns</span>
        <GroupingChoice
          label="Columns"
          columns={columns}
          value={pivot.columns}
          onChange={(grouping) =>
            onChange({ rows, measure: pivot.measure, ...(grouping && { columns: grouping }) })
          }
        />
      </div>
      <div>
        <span>Measure</span>
        <MeasureChoice
          columns={columns}
          value={pivot.measure}
          onChange={(measure) => onChange({ ...pivot, measure })}
        />
      </div>
    </div>
  );
}

function GroupingChoice({
  label,
  columns,
  value,
  onChange,
}: EditorProps<Grouping | undefined> & { label: string }): ReactElement {
  const kind = columnAt(columns, value?.column)?.kind;
  return (
    <>
      <ColumnChoice
        label={label}
        none={value ? 'Remove' : 'Add…'}
        columns={columns}
        value={value?.column}
        onChange={(index) => onChange(index < 0 ? undefined : groupingOf(columns, index))}
      />
      {value && ((kind && isTemporal(kind)) || value.bucket) && (
        <Select
          aria-label={`${label}: period`}
          value={value.bucket ?? ''}
          onChange={({ target }) => {
            const bucket = PIVOT_BUCKETS.find((one) => one === target.value);
            onChange({ column: value.column, ...(bucket && { bucket }) });
          }}
        >
          <option value="">as it is</option>
          {PIVOT_BUCKETS.map((bucket) => (
            <option key={bucket} value={bucket}>
              by {bucket}
            </option>
          ))}
        </Select>
      )}
    </>
  );
}

function suits(fn: Measure['fn'], column: Column | undefined): boolean {
  return column !== undefined && ((fn !== 'sum' && fn !== 'avg') || isNumeric(column.kind));
}

function MeasureChoice({ columns, value: { fn, column }, onChange }: EditorProps<Measure>): ReactElement {
  function setFunction(next: Measure['fn']): void {
    if (next === 'count') onChange({ fn: next });
    else if (suits(next, columnAt(columns, column))) onChange({ fn: next, column });
    else
      onChange({
        fn: next,
        column: refOf(
          columns,
          columns.findLastIndex((one) => suits(next, one)),
        ),
      });
  }
  return (
    <>
      <Select
        aria-label="Measure"
        value={fn}
        onChange={(event) => setFunction(event.target.value as Measure['fn'])}
      >
        {PIVOT_FUNCTIONS.filter((one) => one === fn || columns.some((each) => suits(one, each))).map(
          (one) => (
            <option key={one} value={one}>
              {FUNCTION_NAMES[one]}
            </option>
          ),
        )}
      </Select>
      <ColumnChoice
        label="Measured column"
        none={fn === 'count' ? 'of rows' : undefined}
        columns={columns}
        offers={(one) => suits(fn, one)}
        value={column}
        onChange={(index) => onChange(index < 0 ? { fn } : { fn, column: refOf(columns, index) })}
      />
    </>
  );
}

interface ColumnChoiceProps {
  label: string;
  /** What choosing no column is called, if that is allowed. Its index is -1. */
  none: string | undefined;
  columns: Column[];
  offers?(column: Column): boolean;
  value: ColumnRef | undefined;
  onChange(index: number): void;
}

function ColumnChoice({ label, none, columns, offers, value, onChange }: ColumnChoiceProps): ReactElement {
  const chosen = columnAt(columns, value);
  const isGone = value !== undefined && !chosen;
  const options = [...columns.entries()].filter(
    ([, column]) => column === chosen || (offers?.(column) ?? true),
  );
  return (
    <Select
      quiet={value === undefined}
      aria-label={label}
      value={isGone ? 'gone' : columns.indexOf(chosen as Column)}
      onChange={(event) => onChange(Number(event.target.value))}
    >
      {isGone && (
        <option disabled value="gone">
          {value} (gone)
        </option>
      )}
      {none && <option value={-1}>{none}</option>}
      {options.map(([index, { name }]) => (
        <option key={index} value={index}>
          {name}
        </option>
      ))}
    </Select>
  );
}
