import { type ReactElement, useState } from 'react';
import { PARAMETER_TYPES } from '../../../common/sql/parameter-types.ts';
import { api, useApi } from '../../api/index.ts';
import { Choice, Field, namedOptions, Textarea } from '../../ui/index.ts';
import styles from '../assistants.module.css';
import { AddonDialog, type AddonDialogProps, BudgetField, DescriptionField } from './addon-dialog.tsx';
import { FieldRows } from './field-rows.tsx';

export function SqlDialog(props: AddonDialogProps<'sql'>): ReactElement {
  const { saved } = props;
  const [description, setDescription] = useState(saved?.description ?? '');
  const [sql, setSql] = useState(saved?.sql ?? '');
  const [connectorId, setConnectorId] = useState(saved?.connectorId);
  const [parameters, setParameters] = useState(saved?.parameters ?? []);
  const [timeoutMs, setTimeoutMs] = useState(saved?.timeoutMs);
  const connectors = useApi(api.connectors.list, { limit: 500 }).data?.items ?? [];
  const usable = connectors.filter(({ actions }) => actions.includes('use'));
  return (
    <AddonDialog
      {...props}
      what="query"
      isFilled={Boolean(description && sql)}
      save={(common) =>
        api.addons.saveSql({ ...common, description, sql, connectorId, parameters, timeoutMs })
      }
    >
      <DescriptionField value={description} onChange={setDescription} />
      <div className={styles.columns}>
        <Choice
          label="Connector"
          options={[['', 'DuckDB, over uploaded files'], ...namedOptions(usable)]}
          otherwise="One that you may not use"
          value={connectorId ?? ''}
          onChange={(id) => setConnectorId(id || undefined)}
        />
        <BudgetField ms={timeoutMs} onChange={setTimeoutMs} />
      </div>
      <Field
        label="SQL"
        hint="One statement, with {{name}} where a parameter’s value goes. One that is left out is NULL."
      >
        <Textarea
          mono
          rows={7}
          spellCheck={false}
          value={sql}
          onChange={(event) => setSql(event.target.value)}
        />
      </Field>
      <FieldRows word="Parameter" types={PARAMETER_TYPES} fields={parameters} onChange={setParameters} />
    </AddonDialog>
  );
}
