import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { isAmount } from '../../../../common/charts/profile.ts';
import type { ChartMeasure } from '../../../../common/charts/settings.ts';
import { type Column, isNumeric } from '../../../../common/results/columns.ts';
import { Button, IconButton, Select } from '../../../ui/index.ts';
import { MEASURE_NAMES } from '../labels.ts';
import { ColumnSelect, type PartProps } from './controls.tsx';
import styles from './editor.module.css';

export function MeasureFields({
  columns,
  definition: { measures },
  settings,
  change,
}: PartProps): ReactElement | null {
  if (!measures) return null;
  const { y, series } = settings;
  const unused = columns.find((column) => isAmount(column) && !y.some((used) => used.column === column.name));
  const another: ChartMeasure = unused ? { fn: 'sum', column: unused.name } : { fn: 'count' };
  return (
    <fieldset className={styles.group}>
      <legend>{measures.label}</legend>
      {y.map((measure, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: measures are told apart only by their place
        <div key={index} className={styles.pair}>
          <MeasureSelects
            columns={columns}
            measure={measure}
            isPlain={Boolean(measures.isPlain)}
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
      {series === undefined && y.length < measures.most && (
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
        onChange={(column) => onChange({ fn: measure.fn, column })}
      />
    </>
  );
}
