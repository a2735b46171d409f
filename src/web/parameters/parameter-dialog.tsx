import { type ReactElement, useState } from 'react';
import type { ParameterDefinition } from '../../common/parameters/definition.ts';
import {
  MAX_CHOICE_LENGTH,
  MAX_CHOICES,
  MAX_LABEL_LENGTH,
  MAX_PARAMETER_NAME_LENGTH,
  PARAMETER_NAME_PATTERN,
  PARAMETER_NAME_RULE,
} from '../../common/parameters/limits.ts';
import { Button, Choice, Field, FormDialog, Input, optionsOf, Textarea } from '../ui/index.ts';
import { isDated, ownTimeZone, withFittingValue } from './new-parameter.ts';
import { timeZoneOptions } from './time-zones.ts';

type Type = ParameterDefinition['type'];

const TYPES: Record<Type, string> = {
  text: 'Text',
  number: 'Number',
  boolean: 'Yes or no',
  date: 'Date',
  date_range: 'Date range',
  choice: 'Single choice',
  multiple_choice: 'Multiple choice',
};

interface ParameterDialogProps {
  /** Undefined for a new one. */
  definition?: ParameterDefinition | undefined;
  otherNames: string[];
  onSave(definition: ParameterDefinition): void;
  onDelete?(): void;
  onClose(): void;
}

export function usageOf(name: string, type: Type): string {
  if (type === 'date_range') return `between {{${name}.start}} and {{${name}.end}}`;
  return type === 'multiple_choice' ? `in ({{${name}}})` : `{{${name}}}`;
}

export function nameFault(name: string, otherNames: string[], noun = 'parameter'): string | undefined {
  if (otherNames.includes(name)) return `Another ${noun} has this name.`;
  return name === '' || PARAMETER_NAME_PATTERN.test(name) ? undefined : `It ${PARAMETER_NAME_RULE}.`;
}

export function choicesIn(lines: string): string[] {
  return [...new Set(lines.split('\n').map((line) => line.trim()))].filter(Boolean);
}

export function choicesFault(choices: string[]): string | undefined {
  const fits = choices.length <= MAX_CHOICES && choices.every(({ length }) => length <= MAX_CHOICE_LENGTH);
  return fits ? undefined : `There can be ${MAX_CHOICES} choices, of ${MAX_CHOICE_LENGTH} characters each.`;
}

export function ParameterDialog({
  definition,
  otherNames,
  onSave,
  onDelete,
  onClose,
}: ParameterDialogProps): ReactElement {
  const [name, setName] = useState(definition?.name ?? '');
  const [label, setLabel] = useState(definition?.label ?? '');
  const [type, setType] = useState(definition?.type ?? 'text');
  const [lines, setLines] = useState(definition?.choices?.join('\n') ?? '');
  const [timeZone, setTimeZone] = useState(
    definition && isDated(definition.type) ? (definition.timeZone ?? 'UTC') : ownTimeZone(),
  );
  const choices = type.endsWith('choice') ? choicesIn(lines) : undefined;
  const faults = { name: nameFault(name, otherNames), choices: choices && choicesFault(choices) };

  function save(): void {
    const fields = {
      name,
      type,
      choices,
      label: label.trim() || undefined,
      value: definition?.value ?? null,
    };
    onSave(withFittingValue({ ...fields, timeZone: isDated(type) ? timeZone : undefined }));
    onClose();
  }

  return (
    <FormDialog
      title={definition ? 'Edit parameter' : 'Add a parameter'}
      size="sm"
      submitLabel={definition ? 'Save' : 'Add'}
      disabled={name === '' || choices?.length === 0 || Boolean(faults.name ?? faults.choices)}
      footer={
        onDelete && (
          <Button variant="ghost" onClick={onDelete}>
            Delete
          </Button>
        )
      }
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="Name" error={faults.name} hint={`In SQL: ${usageOf(name || 'name', type)}`}>
        <Input
          mono
          data-autofocus
          value={name}
          maxLength={MAX_PARAMETER_NAME_LENGTH}
          onChange={(event) => setName(event.target.value)}
        />
      </Field>
      <Field label="Label">
        <Input
          value={label}
          placeholder={name}
          maxLength={MAX_LABEL_LENGTH}
          onChange={(event) => setLabel(event.target.value)}
        />
      </Field>
      <TypeField type={type} onChange={setType} />
      {choices && (
        <Field label="Choices" hint="One on each line." error={faults.choices}>
          <Textarea rows={5} value={lines} onChange={(event) => setLines(event.target.value)} />
        </Field>
      )}
      {isDated(type) && <TimeZoneField timeZone={timeZone} onChange={setTimeZone} />}
    </FormDialog>
  );
}

export function TypeField({ type, onChange }: { type: Type; onChange(type: Type): void }): ReactElement {
  return <Choice label="Type" options={optionsOf(TYPES)} value={type} onChange={onChange} />;
}

export function TimeZoneField({
  timeZone,
  onChange,
}: {
  timeZone: string;
  onChange(timeZone: string): void;
}): ReactElement {
  return (
    <Choice
      label="Time zone"
      hint="It decides what day “today” is."
      options={timeZoneOptions(timeZone)}
      value={timeZone}
      onChange={onChange}
    />
  );
}
