import { type ReactElement, useState } from 'react';
import type { Variable } from '../../../common/dashboards/definition.ts';
import type { VariableValues } from '../../../common/operations/dashboards.ts';
import { countOf } from '../../../common/words.ts';
import { choicesFault, choicesIn } from '../../parameters/parameter-dialog.tsx';
import { ErrorCallout, Field, Muted, SegmentedControl, Switch, Textarea } from '../../ui/index.ts';
import { ChoiceInput } from '../variables/choice-input.tsx';
import { useDashboard } from './draft.ts';
import styles from './editor.module.css';
import type { Query } from './named-tables.ts';
import { QueryFields } from './query-fields.tsx';
import { RunButton } from './run-button.tsx';
import { usePreview } from './use-preview.ts';

const ORIGINS = [
  { value: 'list', label: 'A list' },
  { value: 'query', label: 'A query' },
] as const;

interface OptionFieldsProps {
  id: string;
  variable: Variable;
  values: VariableValues;
  onChange(changes: Partial<Variable>): void;
}

/** What a choice offers, and which of that is its default. */
export function OptionFields({ id, variable, values, onChange }: OptionFieldsProps): ReactElement {
  const { variables, widgets } = useDashboard(id).draft;
  const { optionsFrom, choices = [] } = variable;
  const [lines, setLines] = useState(choices.join('\n'));
  const connectorId = widgets.findLast((one) => one.sql)?.connectorId ?? null;
  const [query, setQuery] = useState<Query>(optionsFrom ?? { sql: '', connectorId, tables: {} });
  const preview = usePreview(id, query, values);
  const { data, error } = preview.query;
  const found = new Map(
    data?.rows.filter(([value]) => value !== null).map(([value, label]) => [String(value), label]),
  );
  const options = optionsFrom
    ? [...found].map(([value, label]) => ({ value, label: label?.toString() }))
    : choices.map((value) => ({ value }));
  const fromList = (text: string): void => {
    setLines(text);
    onChange({ optionsFrom: null, choices: choicesIn(text) });
  };
  const fromQuery = (next: Query): void => {
    setQuery(next);
    onChange({ optionsFrom: next, choices: [] });
  };
  return (
    <>
      <div className={styles.running}>
        Options from
        <SegmentedControl
          label="Options from"
          options={ORIGINS}
          value={optionsFrom ? 'query' : 'list'}
          onChange={(origin) => (origin === 'list' ? fromList(lines) : fromQuery(query))}
        />
      </div>
      {optionsFrom ? (
        <div className={styles.column}>
          <QueryFields
            query={query}
            variables={variables.filter(({ name }) => name !== variable.name)}
            onChange={fromQuery}
            onRun={preview.run}
          />
          <div className={styles.running}>
            <RunButton preview={preview} />
            <Muted>
              {data && !preview.isBehind
                ? countOf(data.result.rowCount, 'row')
                : 'Values, then labels if you like. It may use other {{variables}}.'}
            </Muted>
          </div>
          {error && <ErrorCallout error={error} />}
        </div>
      ) : (
        <Field label="Options" hint="One on each line." error={choicesFault(choices)}>
          <Textarea rows={4} value={lines} onChange={({ target }) => fromList(target.value)} />
        </Field>
      )}
      <Switch
        label="Offer “All”"
        checked={variable.allowAll ?? false}
        onChange={(allowAll) => onChange({ allowAll })}
      />
      <ChoiceInput
        label="Default"
        variable={{ ...variable, uses: [] }}
        value={variable.value}
        options={options}
        problem={undefined}
        onChange={(value) => onChange({ value })}
      />
    </>
  );
}
