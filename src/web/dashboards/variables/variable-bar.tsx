import { Settings2, Undo2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { isChoice } from '../../../common/dashboards/choices.ts';
import type { ParameterValue } from '../../../common/parameters/definition.ts';
import { ParameterInput } from '../../parameters/parameter-input.tsx';
import { Button, IconButton } from '../../ui/index.ts';
import { ChoiceInput } from './choice-input.tsx';
import type { VariableControl, Variables } from './use-variables.ts';
import styles from './variables.module.css';

export function VariableInput(
  props: VariableControl & { label: string; onChange(value: ParameterValue): void },
): ReactElement {
  const { variable, value, label, onChange } = props;
  if (isChoice(variable)) return <ChoiceInput {...props} />;
  return <ParameterInput definition={{ ...variable, label, value }} onChange={onChange} />;
}

interface VariableBarProps {
  variables: Variables;
  onEdit?: ((name: string) => void) | undefined;
}

export function VariableBar({ variables, onEdit }: VariableBarProps): ReactElement | null {
  const { controls, values, set } = variables;
  if (controls.length === 0) return null;
  const reset = (): void =>
    set(Object.fromEntries(controls.map(({ variable }) => [variable.name, undefined])));
  return (
    <section aria-label="Variables" className={styles.bar}>
      {controls.map((control) => {
        const { name, label, type } = control.variable;
        return (
          <div key={`${name} ${type}`} className={styles.variable} data-type={type}>
            <VariableInput {...control} label={label || name} onChange={(value) => set({ [name]: value })} />
            {onEdit && (
              <IconButton
                size="sm"
                icon={Settings2}
                label={`Edit ${name}`}
                className={styles.edit}
                onClick={() => onEdit(name)}
              />
            )}
          </div>
        );
      })}
      {Object.keys(values).length > 0 && (
        <Button variant="ghost" icon={Undo2} className={styles.reset} onClick={reset}>
          Reset
        </Button>
      )}
    </section>
  );
}
