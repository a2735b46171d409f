import { Settings2, Undo2 } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import { ParameterDialog, ParameterInput } from '../parameters/index.ts';
import { Button, IconButton, openDialog, useStore } from '../ui/index.ts';
import styles from './notebook.module.css';
import type { NotebookParameters } from './notebook-parameters.ts';
import { useSession } from './session.ts';

export function openParameterDialog(parameters: NotebookParameters, definition?: ParameterDefinition): void {
  const otherNames = parameters.shown.get().flatMap(({ name }) => (name === definition?.name ? [] : name));
  openDialog((close) => (
    <ParameterDialog
      definition={definition}
      otherNames={otherNames}
      onSave={(saved) => parameters.define(saved, definition?.name)}
      onDelete={
        definition &&
        (() => {
          parameters.remove(definition);
          close();
        })
      }
      onClose={close}
    />
  ));
}

export const ParameterBar = memo(function ParameterBar(): ReactElement | null {
  const { parameters, mayEdit, mayRun } = useSession();
  const definitions = useStore(parameters.shown);
  if (definitions.length === 0) return null;
  return (
    <section aria-label="Parameters" className={styles.parameters}>
      {definitions.map((definition) => (
        <div key={`${definition.name} ${definition.type}`} className={styles.parameter}>
          <ParameterInput
            definition={definition}
            disabled={!mayEdit && !mayRun}
            onChange={(value) =>
              mayEdit
                ? parameters.define({ ...definition, value })
                : parameters.setOwnValue(definition.name, value)
            }
          />
          {mayEdit && (
            <IconButton
              size="sm"
              icon={Settings2}
              label={`Edit ${definition.name}`}
              className={styles.editParameter}
              onClick={() => openParameterDialog(parameters, definition)}
            />
          )}
        </div>
      ))}
      {Object.keys(parameters.ownValues()).length > 0 && (
        <Button
          variant="ghost"
          icon={Undo2}
          className={styles.resetValues}
          onClick={() => parameters.dropOwnValues()}
        >
          Reset my values
        </Button>
      )}
    </section>
  );
});
