import {
  ChartArea,
  ChartColumn,
  ChartLine,
  ChartPie,
  ChartScatter,
  Hash,
  type LucideIcon,
  Plus,
  X,
} from 'lucide-react';
import type { ReactElement } from 'react';
import type { ChartMeasure, ChartSettings, ChartType } from '../../../common/charts/settings.ts';
import { type Column, isNumeric, isTemporal } from '../../../common/results/columns.ts';
import type { TimeBucket } from '../../../common/results/views.ts';
import { Button, Checkbox, Field, IconButton, Input, Select } from '../../ui/index.ts';
import styles from './chart.module.css';
import { isAmount } from './guess.ts';
import { MEASURE_NAMES } from './labels.ts';
import { effective, isContinuous } from './series.ts';

const TYPES: [ChartType, string, LucideIcon][] = [
  ['bar', 'Bar', ChartColumn],
  ['line', 'Line', ChartLine],
  ['area', 'Area', ChartArea],
  ['scatter', 'Scatter', ChartScatter],
  ['pie', 'Pie', ChartPie],
  ['number', 'Big number', Hash],
];
const BUCKETS: TimeBucket[] = ['year', 'quarter', 'month', 'week', 'day', 'hour', 'minute'];
const MOST_MEASURES = 8;

interface ChartEditorProps {
  columns: Column[];
  settings: ChartSettings;
  onChange(settings: ChartSettings): void;
}

interface PartProps {
  columns: Column[];
  /** Only those that count for this type of chart. */
  settings: ChartSettings;
  change(changes: Partial<ChartSettings>): void;
}

export function ChartEditor({ columns, settings: stored, onChange }: ChartEditorProps): ReactElement {
  const settings = effective(stored, columns);
  const { type } = settings;
  const change = (changes: Partial<ChartSettings>): void => onChange({ ...stored, ...changes });
  const parts = { columns, settings, change };
  return (
    <section className={styles.editor} aria-label="Chart settings">
      <div className={styles.types}>
        {TYPES.map(([value, label, icon]) => (
          <IconButton
            key={value}
            icon={icon}
            label={label}
            aria-pressed={value === type}
            onClick={() => change({ type: value, x: stored.x ?? columns[0]?.name })}
          />
        ))}
      </div>
      {type !== 'number' && <AxisFields {...parts} />}
      <MeasureFields {...parts} />
      {type !== 'number' && type !== 'pie' && (
        <Field label="Split by">
          <ColumnSelect
            columns={columns}
            none="Nothing"
            value={settings.series}
            onChange={(series) => change({ series })}
          />
        </Field>
      )}
      {(type === 'bar' || type === 'area') && (
        <div className={styles.pair}>
          <Checkbox
            label="Stacked"
            checked={Boolean(settings.stacked)}
            onChange={(stacked) => change({ stacked })}
          />
          {type === 'bar' && (
            <Checkbox
              label="Horizontal"
              checked={Boolean(settings.horizontal)}
              onChange={(horizontal) => change({ horizontal })}
            />
          )}
        </div>
      )}
      <Field label="Title">
        <Input
          maxLength={200}
          value={settings.title ?? ''}
          onChange={(event) => change({ title: event.target.value })}
        />
      </Field>
    </section>
  );
}

function AxisFields({ columns, settings, change }: PartProps): ReactElement {
  const x = columns.find(({ name }) => name === settings.x);
  const isGrouped = x !== undefined && settings.type !== 'scatter';
  return (
    <div className={styles.pair}>
      <Field label={settings.type === 'pie' ? 'Slices' : 'X axis'}>
        <ColumnSelect columns={columns} value={settings.x} onChange={(name) => change({ x: name })} />
      </Field>
      {isGrouped && isTemporal(x.kind) && (
        <Field label="Per">
          <Select
            value={settings.bucket ?? ''}
            onChange={(event) => change({ bucket: BUCKETS.find((bucket) => bucket === event.target.value) })}
          >
            <option value="">value</option>
            {BUCKETS.map((bucket) => (
              <option key={bucket}>{bucket}</option>
            ))}
          </Select>
        </Field>
      )}
      {isGrouped && !isContinuous(x) && (
        <Field label="Order">
          <Select
            value={settings.sort}
            onChange={(event) => change({ sort: event.target.value as ChartSettings['sort'] })}
          >
            <option value="source">As queried</option>
            <option value="value">Largest first</option>
            <option value="x">A to Z</option>
          </Select>
        </Field>
      )}
    </div>
  );
}

function MeasureFields({ columns, settings, change }: PartProps): ReactElement {
  const { y, type, series } = settings;
  const unused = columns.find((column) => isAmount(column) && !y.some((used) => used.column === column.name));
  const another: ChartMeasure = unused ? { fn: 'sum', column: unused.name } : { fn: 'count' };
  return (
    <fieldset className={styles.measures}>
      <legend>{type === 'pie' || type === 'number' ? 'Value' : 'Y axis'}</legend>
      {y.map((measure, index) => (
        <div key={index} className={styles.pair}>
          <MeasureSelects
            columns={columns}
            measure={measure}
            isPlain={type === 'scatter'}
            onChange={(next) => change({ y: y.with(index, next) })}
          />
          {y.length > 1 && (
            <IconButton
              size="sm"
              icon={X}
              label="Remove"
              onClick={() => change({ y: y.toSpliced(index, 1) })}
            />
          )}
        </div>
      ))}
      {type !== 'pie' && series === undefined && y.length < MOST_MEASURES && (
        <Button size="sm" variant="ghost" icon={Plus} onClick={() => change({ y: [...y, another] })}>
          Add a measure
        </Button>
      )}
    </fieldset>
  );
}

interface MeasureSelectsProps {
  columns: Column[];
  measure: ChartMeasure;
  /** The column is drawn as it is. */
  isPlain: boolean;
  onChange(measure: ChartMeasure): void;
}

function MeasureSelects({ columns, measure, isPlain, onChange }: MeasureSelectsProps): ReactElement {
  const numbers = columns.filter(({ kind }) => isNumeric(kind));
  const choicesFor = (fn: ChartMeasure['fn']): Column[] =>
    fn.startsWith('count') && !isPlain ? columns : numbers;
  function chooseFunction(fn: ChartMeasure['fn']): void {
    const choices = choicesFor(fn);
    const column =
      choices.find(({ name }) => name === measure.column) ?? choices.find(isAmount) ?? choices[0];
    onChange({ fn, column: fn === 'count' ? undefined : column?.name });
  }
  return (
    <>
      {!isPlain && (
        <Select
          aria-label="Aggregation"
          value={measure.fn}
          onChange={(event) => chooseFunction(event.target.value as ChartMeasure['fn'])}
        >
          {Object.entries(MEASURE_NAMES).map(([fn, label]) => (
            <option key={fn} value={fn}>
              {label}
            </option>
          ))}
        </Select>
      )}
      <ColumnSelect
        label="Measured column"
        columns={choicesFor(measure.fn)}
        none={measure.fn === 'count' && !isPlain ? 'Rows' : undefined}
        value={measure.column}
        onChange={(column) => onChange({ ...measure, column })}
      />
    </>
  );
}

interface ColumnSelectProps {
  label?: string;
  columns: Column[];
  /** What choosing no column is called, where that is a choice. */
  none?: string | undefined;
  value: string | undefined;
  onChange(name: string | undefined): void;
}

function ColumnSelect({ label, columns, none, value, onChange }: ColumnSelectProps): ReactElement {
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
