import { useQueryClient } from '@tanstack/react-query';
import { type ReactElement, useState } from 'react';
import { distinctlyNamed } from '../../../../common/charts/names.ts';
import type { ChartSettings, ChartType } from '../../../../common/charts/settings.ts';
import { IconButton, SegmentedControl, toastError } from '../../../ui/index.ts';
import { changeType } from '../guess.ts';
import { effective } from '../plot.ts';
import { type ChartedResult, profileQuery } from '../queries.ts';
import { CHART_TYPES } from '../types/index.ts';
import { DataFields } from './data-fields.tsx';
import styles from './editor.module.css';
import { AxesFields, StyleFields } from './style-fields.tsx';

const SECTIONS = [
  { value: 'data', label: 'Data' },
  { value: 'axes', label: 'Axes' },
  { value: 'style', label: 'Style' },
] as const;

interface ChartEditorProps {
  result: ChartedResult;
  settings: ChartSettings;
  /** Its frame has a title, so it needs none. */
  isFramed?: boolean;
  keepsType?: boolean;
  onChange(settings: ChartSettings): void;
}

export function ChartEditor(props: ChartEditorProps): ReactElement {
  const { result, settings: stored, isFramed, keepsType, onChange } = props;
  const client = useQueryClient();
  const [chosen, setChosen] = useState('data');
  const definition = CHART_TYPES[stored.type];
  const sections = SECTIONS.filter(({ value }) => value !== 'axes' || definition.controls.includes('yAxis'));
  const section = sections.some(({ value }) => value === chosen) ? chosen : 'data';
  const columns = distinctlyNamed(result.columns);
  const parts = {
    columns,
    definition,
    settings: effective(stored, columns),
    change: (changes: Partial<ChartSettings>): void => onChange({ ...stored, ...changes }),
  };
  async function choose(type: ChartType): Promise<void> {
    onChange(changeType(stored, type, await client.fetchQuery(profileQuery(result))));
  }
  return (
    <section className={styles.editor} aria-label="Chart settings">
      {!keepsType && (
        <div className={styles.types}>
          {Object.entries(CHART_TYPES).map(([type, { label, icon }]) => (
            <IconButton
              key={type}
              icon={icon}
              label={label}
              aria-pressed={type === stored.type}
              onClick={() => choose(type as ChartType).catch(toastError)}
            />
          ))}
        </div>
      )}
      <SegmentedControl
        label="Settings to show"
        className={styles.sections}
        options={sections}
        value={section}
        onChange={(next) => setChosen(next)}
      />
      {section === 'data' && <DataFields {...parts} />}
      {section === 'axes' && <AxesFields {...parts} />}
      {section === 'style' && <StyleFields {...parts} isFramed={isFramed} />}
    </section>
  );
}
