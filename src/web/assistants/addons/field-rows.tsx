import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, Checkbox, IconButton, Input, Select } from '../../ui/index.ts';
import styles from '../assistants.module.css';

interface Argument<Type> {
  name: string;
  type: Type;
  description: string;
  required: boolean;
}

interface FieldRowsProps<Type> {
  word: 'Parameter' | 'Field';
  types: readonly [Type, ...Type[]];
  fields: Argument<Type>[];
  onChange(fields: Argument<Type>[]): void;
}

/** What the model fills in when it calls a tool. */
export function FieldRows<Type extends string>({
  word,
  types,
  fields,
  onChange,
}: FieldRowsProps<Type>): ReactElement {
  function rowOf(field: Argument<Type>, index: number): ReactElement {
    const label = `${word} ${index + 1}`;
    const change = (changes: Partial<Argument<Type>>): void =>
      onChange(fields.with(index, { ...field, ...changes }));
    return (
      <div key={label} className={styles.row}>
        <Input
          mono
          aria-label={`${label} name`}
          placeholder="name"
          value={field.name}
          onChange={(event) => change({ name: event.target.value })}
        />
        <Select
          aria-label={`${label} type`}
          value={field.type}
          onChange={(event) => change({ type: event.target.value as Type })}
        >
          {types.map((type) => (
            <option key={type}>{type}</option>
          ))}
        </Select>
        <Input
          aria-label={`${label} description`}
          placeholder="What it means"
          value={field.description}
          onChange={(event) => change({ description: event.target.value })}
        />
        <Checkbox label="Required" checked={field.required} onChange={(required) => change({ required })} />
        <IconButton
          icon={X}
          label={`Remove ${label.toLowerCase()}`}
          onClick={() => onChange(fields.toSpliced(index, 1))}
        />
      </div>
    );
  }
  return (
    <fieldset className={styles.group}>
      <legend>{word}s</legend>
      {fields.map(rowOf)}
      <Button
        size="sm"
        icon={Plus}
        onClick={() => onChange([...fields, { name: '', type: types[0], description: '', required: true }])}
      >
        Add {word.toLowerCase()}
      </Button>
    </fieldset>
  );
}
