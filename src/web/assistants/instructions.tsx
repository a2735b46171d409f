import type { ReactElement } from 'react';
import type { AssistantSettings } from '../../common/operations/assistants.ts';
import { api, useApi } from '../api/index.ts';
import { Choice, Field, Input, namedOptions, Textarea } from '../ui/index.ts';
import styles from './assistants.module.css';

export interface Editing {
  settings: AssistantSettings;
  mayEdit: boolean;
  change(changes: Partial<AssistantSettings>): void;
}

export function Instructions({ settings, mayEdit, change }: Editing): ReactElement {
  const models = useApi(api.models.list, {}).data?.items ?? [];
  const usual = models.find(({ isDefault }) => isDefault);
  return (
    <div className={styles.stack}>
      <Field label="Description" hint="Shown to those who choose an assistant.">
        <Input
          value={settings.description}
          maxLength={500}
          readOnly={!mayEdit}
          onChange={(event) => change({ description: event.target.value })}
        />
      </Field>
      <Field
        label="Prompt"
        hint="Its role, your team’s terms, and how to answer. Whoever may view the assistant can read this."
      >
        <Textarea
          className={styles.prompt}
          value={settings.prompt}
          readOnly={!mayEdit}
          onChange={(event) => change({ prompt: event.target.value })}
        />
      </Field>
      <Choice
        label="Model"
        hint="A chat can choose another."
        options={[['', `The org’s default${usual ? ` (${usual.name})` : ''}`], ...namedOptions(models)]}
        value={models.find(({ id }) => id === settings.modelId)?.id ?? ''}
        disabled={!mayEdit}
        onChange={(id) => change({ modelId: id || null })}
      />
    </div>
  );
}
