import type { ReactElement } from 'react';
import { isTemporal } from '../../../../common/results/columns.ts';
import { Checkbox, Choice, Field, optionsOf } from '../../../ui/index.ts';
import type { Slot } from '../definition.ts';
import { fitsSlot, slotsOf } from '../plot.ts';
import { ColumnSelect, NumberField, type PartProps } from './controls.tsx';
import styles from './editor.module.css';
import { MeasureFields } from './measure-fields.tsx';

const BUCKETS = {
  none: 'value',
  year: 'year',
  quarter: 'quarter',
  month: 'month',
  week: 'week',
  day: 'day',
  hour: 'hour',
  minute: 'minute',
};
const ORDERS = {
  auto: 'Automatic',
  source: 'As queried',
  value: 'Largest first',
  '-value': 'Smallest first',
  x: 'Ascending',
  '-x': 'Descending',
};
const STACKINGS = { none: 'None', stacked: 'Stacked', normalized: 'To 100%' };
const MOST_LEVELS = 4;

/** Which columns are drawn, and how their rows are grouped. */
export function DataFields(props: PartProps): ReactElement {
  const { columns, definition, settings, change } = props;
  const { controls } = definition;
  const [first, ...others] = slotsOf(settings);
  const hasDates = columns.some(({ name, kind }) => name === settings.x && isTemporal(kind));
  return (
    <>
      {first && (
        <div className={styles.pair}>
          <SlotField {...props} slot={first} />
          {controls.includes('bucket') && hasDates && (
            <Choice
              label="Per"
              options={optionsOf(BUCKETS)}
              value={settings.bucket ?? 'none'}
              onChange={(bucket) => change({ bucket: bucket === 'none' ? undefined : bucket })}
            />
          )}
          {controls.includes('bins') && (
            <NumberField
              label="Most bars"
              range={[2, 200]}
              value={settings.bins}
              onChange={(bins) => change({ bins })}
            />
          )}
        </div>
      )}
      {others.map((slot) => (
        <SlotField key={slot.key} {...props} slot={slot} />
      ))}
      {controls.includes('levels') && settings.parent === undefined && <LevelFields {...props} />}
      <MeasureFields {...props} />
      {controls.includes('sort') && <ArrangementFields {...props} />}
      {controls.includes('horizontal') && (
        <Checkbox
          label="Horizontal"
          checked={Boolean(settings.horizontal)}
          onChange={(horizontal) => change({ horizontal })}
        />
      )}
    </>
  );
}

function SlotField({ columns, settings, change, slot }: PartProps & { slot: Slot }): ReactElement {
  return (
    <Field label={slot.label}>
      <ColumnSelect
        columns={columns.filter((column) => fitsSlot(slot, column))}
        none={slot.none}
        value={settings[slot.key]}
        onChange={(name) => change({ [slot.key]: name })}
      />
    </Field>
  );
}

function LevelFields({ columns, settings: { levels = [] }, change }: PartProps): ReactElement[] {
  const numbers = Array.from({ length: Math.min(levels.length + 1, MOST_LEVELS) }, (_, index) => index);
  return numbers.map((level) => (
    <Field key={level} label={`Level ${level + 2}`}>
      <ColumnSelect
        columns={columns}
        none="None"
        value={levels[level]}
        onChange={(name) =>
          change({ levels: levels.toSpliced(level, 1, ...(name === undefined ? [] : [name])) })
        }
      />
    </Field>
  ));
}

function ArrangementFields({ definition, settings, change }: PartProps): ReactElement {
  const { sort, reverse, stacked, normalized } = settings;
  function order(choice: keyof typeof ORDERS): void {
    const key = choice.replace('-', '') as typeof sort | 'auto';
    change({ sort: key === 'auto' ? undefined : key, reverse: choice.startsWith('-') || undefined });
  }
  return (
    <div className={styles.pair}>
      <Choice
        label="Order"
        options={optionsOf(ORDERS)}
        value={reverse && sort && sort !== 'source' ? `-${sort}` : (sort ?? 'auto')}
        onChange={order}
      />
      {definition.controls.includes('stacked') && (
        <Choice
          label="Stacking"
          options={optionsOf(STACKINGS)}
          value={normalized ? 'normalized' : stacked ? 'stacked' : 'none'}
          onChange={(choice) => change({ stacked: choice !== 'none', normalized: choice === 'normalized' })}
        />
      )}
    </div>
  );
}
