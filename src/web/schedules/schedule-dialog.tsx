import { useNavigate } from '@tanstack/react-router';
import { Undo2 } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { Schedule, ScheduleSettings } from '../../common/operations/schedules.ts';
import type { ParameterValue, ParameterValues } from '../../common/parameters/definition.ts';
import { inZone } from '../../common/parameters/values.ts';
import { api, useAction } from '../api/index.ts';
import { ChoiceInput } from '../dashboards/variables/choice-input.tsx';
import { ParameterInput } from '../parameters/index.ts';
import { hrefOf } from '../shell/index.ts';
import { Button, Field, FormDialog, Input, openDialog } from '../ui/index.ts';
import { ReportFields } from './report-fields.tsx';
import styles from './schedules.module.css';
import { TimesFields } from './times-fields.tsx';
import { type TargetParts, type TargetRef, useTarget } from './use-target.ts';

export function newSchedule(target: TargetRef & { name: string }): void {
  const initial: ScheduleSettings = {
    name: target.name,
    cron: '0 9 * * 1-5',
    timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    params: {},
    notify: 'failure',
    query: null,
    inbox: true,
    emails: [],
    webhook: null,
  };
  const save = (settings: ScheduleSettings): Promise<Schedule> =>
    api.schedules.create({ [`${target.type}Id`]: target.id, ...settings });
  openDialog((close) => (
    <ScheduleDialog isNew target={target} initial={initial} save={save} onClose={close} />
  ));
}

export function editSchedule(schedule: Schedule): void {
  // Only what was changed is sent, so a setting that no longer fits the target does not hold up the rest.
  function save(settings: ScheduleSettings): Promise<Schedule> {
    const changed = Object.entries(settings).filter(
      ([key, value]) => value !== schedule[key as keyof Schedule],
    );
    return api.schedules.update({ id: schedule.id, ...Object.fromEntries(changed) });
  }
  openDialog((close) => (
    <ScheduleDialog target={schedule.target} initial={schedule} save={save} onClose={close} />
  ));
}

interface ScheduleDialogProps {
  isNew?: boolean;
  target: TargetRef;
  initial: ScheduleSettings;
  save(settings: ScheduleSettings): Promise<Schedule>;
  onClose(): void;
}

function ScheduleDialog({ isNew, target, initial, save, onClose }: ScheduleDialogProps): ReactElement {
  const navigate = useNavigate();
  const [draft, setDraft] = useState(initial);
  const change = (fields: Partial<ScheduleSettings>): void =>
    setDraft((before) => ({ ...before, ...fields }));
  const { parameters, queries } = useTarget(target);
  const saving = useAction(save, {
    inlineError: true,
    invalidates: [api.schedules.list, api.schedules.get, api.resources.get],
    onSuccess(schedule) {
      onClose();
      return isNew && navigate({ to: hrefOf(schedule) });
    },
  });
  return (
    <FormDialog
      title={isNew ? 'New schedule' : 'Edit schedule'}
      description="It runs as you. It follows your own edits, and asks before it takes anyone else's."
      size="lg"
      submitLabel={isNew ? 'Schedule' : 'Save'}
      onSubmit={() => saving.mutate(draft)}
      onClose={onClose}
      pending={saving.isPending}
      error={saving.error}
    >
      <Field label="Name">
        <Input required value={draft.name} onChange={(event) => change({ name: event.target.value })} />
      </Field>
      <TimesFields cron={draft.cron} timezone={draft.timezone} onChange={change} />
      <Overrides
        parameters={inZone(parameters, draft.timezone)}
        values={draft.params}
        onChange={(params) => change({ params })}
      />
      <ReportFields type={target.type} queries={queries} settings={draft} onChange={change} />
    </FormDialog>
  );
}

interface OverridesProps {
  parameters: TargetParts['parameters'];
  values: ParameterValues;
  onChange(values: ParameterValues): void;
}

function Overrides({ parameters, values, onChange }: OverridesProps): ReactNode {
  const hasOwn = Object.keys(values).length > 0;
  if (parameters.length === 0 && !hasOwn) return null;
  return (
    <fieldset className={styles.group}>
      <legend>Values</legend>
      <div className={styles.fields}>
        {parameters.map(({ control, ...definition }) => {
          const { name, label } = definition;
          const value = Object.hasOwn(values, name) ? (values[name] ?? null) : definition.value;
          const change = (next: ParameterValue): void => onChange({ ...values, [name]: next });
          return control ? (
            <ChoiceInput key={name} {...control} label={label || name} value={value} onChange={change} />
          ) : (
            <ParameterInput key={name} definition={{ ...definition, value }} onChange={change} />
          );
        })}
      </div>
      {hasOwn && (
        <Button size="sm" variant="ghost" icon={Undo2} className={styles.start} onClick={() => onChange({})}>
          Use the usual values
        </Button>
      )}
    </fieldset>
  );
}
