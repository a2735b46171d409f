import { ArrowLeft, ArrowRight } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { defaultAmong, isChoice } from '../../../common/dashboards/choices.ts';
import type { Variable } from '../../../common/dashboards/definition.ts';
import { ALL } from '../../../common/dashboards/limits.ts';
import { hasCode } from '../../../common/errors.ts';
import type { VariableValues } from '../../../common/operations/dashboards.ts';
import { MAX_LABEL_LENGTH, MAX_PARAMETER_NAME_LENGTH } from '../../../common/parameters/limits.ts';
import { api, useAction } from '../../api/index.ts';
import { isDated, ownTimeZone, withFittingValue } from '../../parameters/new-parameter.ts';
import {
  choicesFault,
  nameFault,
  TimeZoneField,
  TypeField,
  usageOf,
} from '../../parameters/parameter-dialog.tsx';
import { Button, Field, FormDialog, IconButton, Input, toast, toastError } from '../../ui/index.ts';
import { VariableInput } from '../variables/variable-bar.tsx';
import { Conflict } from './conflict.tsx';
import { applied, changesTo, type Draft, revisionOf, useDashboard } from './draft.ts';
import styles from './editor.module.css';
import { useCarefulClose } from './leaving.ts';
import { useIsAmbiguous } from './named-tables.ts';
import { OptionFields } from './option-fields.tsx';

interface VariableDialogProps {
  id: string;
  values: VariableValues;
  /** The one to edit. Undefined for a new one, which may have a `start`. */
  name?: string;
  start?: Variable;
  onClose(): void;
}

/** With every field, since one that is left out would stay as it was. */
function inFull(variable: Variable): Variable {
  const {
    name,
    type,
    value,
    label = '',
    choices = [],
    allowAll = false,
    optionsFrom = null,
    timeZone,
  } = variable;
  return { name, type, value, label, choices, allowAll, optionsFrom, timeZone };
}

function withType(variable: Variable, type: Variable['type']): Variable {
  if (isChoice({ type }))
    return { ...variable, type, ...(!isChoice(variable) && { allowAll: true, value: ALL }) };
  const timeZone = variable.timeZone ?? (isDated(type) ? ownTimeZone() : undefined);
  const value = isChoice(variable) ? null : variable.value;
  return inFull(withFittingValue({ name: variable.name, label: variable.label, type, value, timeZone }));
}

/** With a default that is still one of a list's options. */
function withFittingDefault(variable: Variable): Variable {
  if (!isChoice(variable)) return variable;
  const listed = variable.optionsFrom ? [variable.value ?? []].flat() : (variable.choices ?? []);
  return {
    ...variable,
    value: defaultAmong(
      variable,
      listed.map((value) => ({ value })),
    ),
  };
}

export function VariableDialog({ id, values, name, start, onClose }: VariableDialogProps): ReactElement {
  const { draft } = useDashboard(id);
  const current = draft.variables.find((one) => one.name === name);
  const [original] = useState(inFull(current ?? start ?? { name: '', type: 'text', value: '' }));
  const [typed, setTyped] = useState(original);
  const variable = withFittingDefault(typed);
  const change = (changes: Partial<Variable>): void => setTyped({ ...typed, ...changes });
  const mine = changesTo(original, variable);
  const leave = useCarefulClose(typed !== original, onClose);

  const theirs = current && changesTo(original, inFull(current));
  const isChanged = name !== undefined && (!theirs || Object.keys(theirs).length > 0);
  const isNew = !current || (isChanged && variable.name !== name);
  const fields = isNew ? variable : { ...mine, name: variable.name, formerName: name };
  const save = useAction(
    () => applied(id, api.dashboards.setVariable({ id, revision: draft.revision, ...fields })),
    {
      inlineError: true,
      onSuccess: onClose,
    },
  );
  const isContested = isChanged && !save.isPending;
  const otherNames = draft.variables.flatMap((one) => (one.name === name || save.isPending ? [] : one.name));
  const fault = nameFault(variable.name, otherNames, 'variable');
  const { choices = [], optionsFrom } = variable;
  const isAmbiguous = useIsAmbiguous(optionsFrom);
  const lacksOptions = optionsFrom
    ? !optionsFrom.sql.trim() || isAmbiguous
    : choices.length === 0 || Boolean(choicesFault(choices));

  return (
    <FormDialog
      title={name ? 'Edit variable' : 'Add a variable'}
      submitLabel={isNew ? 'Add' : isContested ? 'Save over theirs' : 'Save'}
      disabled={variable.name === '' || Boolean(fault) || (isChoice(variable) && lacksOptions)}
      pending={save.isPending}
      error={isContested && hasCode(save.error, 'conflict') ? undefined : save.error}
      footer={current && <VariableActions id={id} draft={draft} variable={current} onDeleted={onClose} />}
      onSubmit={save.mutate}
      onClose={leave}
    >
      {isContested && <Conflict noun="variable" theirs={theirs} />}
      <div className={styles.pair}>
        <Field
          label="Name"
          error={fault}
          hint={isContested && theirs ? 'Give yours another name to keep both.' : hintOn(variable, name)}
        >
          <Input
            mono
            data-autofocus
            value={variable.name}
            maxLength={MAX_PARAMETER_NAME_LENGTH}
            onChange={({ target }) => change({ name: target.value })}
          />
        </Field>
        <Field label="Label">
          <Input
            value={variable.label}
            placeholder={variable.name}
            maxLength={MAX_LABEL_LENGTH}
            onChange={({ target }) => change({ label: target.value })}
          />
        </Field>
      </div>
      <TypeField type={variable.type} onChange={(type) => setTyped(withType(typed, type))} />
      {isChoice(variable) ? (
        <OptionFields id={id} variable={variable} values={values} onChange={change} />
      ) : (
        <div className={styles.default}>
          <VariableInput
            key={variable.type}
            label="Default"
            variable={{ ...variable, uses: [] }}
            value={variable.value}
            options={undefined}
            problem={undefined}
            onChange={(value) => change({ value })}
          />
        </div>
      )}
      {isDated(variable.type) && (
        <TimeZoneField timeZone={variable.timeZone ?? 'UTC'} onChange={(timeZone) => change({ timeZone })} />
      )}
    </FormDialog>
  );
}

function hintOn({ name, type }: Variable, formerName: string | undefined): string {
  if (formerName && formerName !== name) return `Change {{${formerName}}} in the SQL too.`;
  return `In SQL: ${usageOf(name || 'name', type)}`;
}

interface VariableActionsProps {
  id: string;
  draft: Draft;
  variable: Variable;
  onDeleted(): void;
}

function VariableActions({ id, draft, variable, onDeleted }: VariableActionsProps): ReactElement {
  const { name } = variable;
  const index = draft.variables.findIndex((one) => one.name === name);
  const put = (fields: Partial<Variable>, at: number): Promise<unknown> =>
    applied(
      id,
      api.dashboards.setVariable({ id, revision: revisionOf(id), ...fields, name, index: at }),
    ).catch(toastError);
  async function remove(): Promise<void> {
    onDeleted();
    await applied(id, api.dashboards.deleteVariable({ id, name, revision: draft.revision }));
    toast(`Deleted ${name}`, { action: { label: 'Undo', run: () => put(inFull(variable), index) } });
  }
  return (
    <div className={styles.variableActions}>
      <Button variant="ghost" onClick={() => remove().catch(toastError)}>
        Delete
      </Button>
      <IconButton
        icon={ArrowLeft}
        label="Move earlier"
        disabled={index === 0}
        onClick={() => put({}, index - 1)}
      />
      <IconButton
        icon={ArrowRight}
        label="Move later"
        disabled={index === draft.variables.length - 1}
        onClick={() => put({}, index + 1)}
      />
    </div>
  );
}
