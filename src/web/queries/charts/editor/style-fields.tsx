import type { ReactElement } from 'react';
import type { ChartAxis, NumberFormat } from '../../../../common/charts/settings.ts';
import { isNumeric } from '../../../../common/results/columns.ts';
import { Checkbox, Choice, optionsOf, plainOptions } from '../../../ui/index.ts';
import { measureLabel } from '../labels.ts';
import { NumberField, type PartProps, TextField } from './controls.tsx';
import styles from './editor.module.css';

const STYLES = { number: 'Number', percent: 'Percent', currency: 'Currency' };
const CURRENCIES = plainOptions(Intl.supportedValuesOf('currency'));

/** Titles, names and how numbers are written. */
export function StyleFields(props: PartProps & { isFramed?: boolean | undefined }): ReactElement {
  const { definition, settings, change } = props;
  const { y } = settings;
  return (
    <>
      {!props.isFramed && (
        <TextField label="Title" value={settings.title} onChange={(title) => change({ title })} />
      )}
      {definition.measures &&
        y.map((measure, index) => (
          <TextField
            // biome-ignore lint/suspicious/noArrayIndexKey: measures are told apart only by their place
            key={index}
            label={`Name for “${definition.measures?.isPlain ? measure.column : measureLabel({ ...measure, label: undefined })}”`}
            value={measure.label}
            onChange={(label) => change({ y: y.with(index, { ...measure, label }) })}
          />
        ))}
      {definition.controls.includes('format') && <FormatFields {...props} />}
      {definition.controls.includes('labels') && (
        <Checkbox
          label="Show values"
          checked={Boolean(settings.labels)}
          onChange={(labels) => change({ labels })}
        />
      )}
    </>
  );
}

function FormatFields({ settings: { format = {} }, change }: PartProps): ReactElement {
  const set = (changes: NumberFormat): void => change({ format: { ...format, ...changes } });
  return (
    <>
      <div className={styles.pair}>
        <Choice
          label="Format"
          options={optionsOf(STYLES)}
          value={format.style ?? 'number'}
          onChange={(style) => set({ style })}
        />
        <NumberField
          label="Decimals"
          range={[0, 10]}
          value={format.decimals}
          onChange={(decimals) => set({ decimals })}
        />
      </div>
      {format.style === 'currency' && (
        <Choice
          label="Currency"
          options={CURRENCIES}
          value={format.currency ?? 'USD'}
          onChange={(currency) => set({ currency })}
        />
      )}
      <Checkbox
        label="Compact, as in 1.2M"
        checked={Boolean(format.compact)}
        onChange={(compact) => set({ compact: compact || undefined })}
      />
    </>
  );
}

export function AxesFields({ columns, settings, change }: PartProps): ReactElement {
  const { type, stacked, sort = 'x', reverse } = settings;
  const hasNumbers = columns.some(({ name, kind }) => name === settings.x && isNumeric(kind));
  const isScaled =
    hasNumbers && type !== 'bar' && type !== 'histogram' && !stacked && sort === 'x' && !reverse;
  return (
    <>
      <AxisFields
        label="X axis"
        axis={settings.xAxis}
        hasScale={isScaled}
        onChange={(xAxis) => change({ xAxis })}
      />
      <AxisFields
        label="Y axis"
        axis={settings.yAxis}
        hasScale={!settings.normalized}
        onChange={(yAxis) => change({ yAxis })}
      />
    </>
  );
}

interface AxisFieldsProps {
  label: string;
  axis: ChartAxis | undefined;
  hasScale: boolean;
  onChange(axis: ChartAxis): void;
}

function AxisFields({ label, axis = {}, hasScale, onChange }: AxisFieldsProps): ReactElement {
  const set = (changes: ChartAxis): void => onChange({ ...axis, ...changes });
  return (
    <fieldset className={styles.group} aria-label={label}>
      <TextField label={`${label} title`} value={axis.title} onChange={(title) => set({ title })} />
      {hasScale && (
        <>
          <div className={styles.pair}>
            <NumberField label="From" value={axis.min} onChange={(min) => set({ min })} />
            <NumberField label="To" value={axis.max} onChange={(max) => set({ max })} />
          </div>
          <Checkbox label="Log scale" checked={Boolean(axis.log)} onChange={(log) => set({ log })} />
        </>
      )}
    </fieldset>
  );
}
