import { X } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, Picker } from '../../ui/index.ts';
import styles from './editing.module.css';

export interface Option {
  id: string;
  text: string;
}

interface Props {
  label: string;
  prompt: string;
  /** Undefined while they load. */
  options: Option[] | undefined;
  picked: string[];
  onChange(picked: string[]): void;
  error?: string;
}

const SHOWN_LENGTH = 160;

/** Some of a set of things, chosen by searching. */
export function PickedList({ label, prompt, options, picked, onChange, error }: Props): ReactElement {
  const textOf = (id: string): string =>
    options
      ? (options.find((option) => option.id === id)?.text.slice(0, SHOWN_LENGTH) ?? 'No longer there')
      : '…';
  return (
    <fieldset className={styles.picked}>
      <legend>{label}</legend>
      {picked.map((id) => (
        <div key={id} className={styles.pick}>
          <span>{textOf(id)}</span>
          <Button
            size="sm"
            variant="ghost"
            icon={X}
            aria-label={`Remove ${textOf(id)}`}
            onClick={() => onChange(picked.filter((other) => other !== id))}
          />
        </div>
      ))}
      <Picker
        upward
        label={prompt}
        options={options?.filter(({ id }) => !picked.includes(id)) ?? []}
        textOf={({ text }) => text}
        render={({ text }) => <div className={styles.oneLine}>{text.slice(0, SHOWN_LENGTH)}</div>}
        onPick={({ id }) => onChange([...picked, id])}
      />
      {error && <p role="alert">{error}</p>}
    </fieldset>
  );
}
