import { Plus, X } from 'lucide-react';
import type { ReactElement } from 'react';
import { Button, IconButton, Input } from '../../ui/index.ts';
import styles from '../assistants.module.css';

/** Undefined while the saved ones are to stay. */
export type HeaderDraft = [name: string, value: string][] | undefined;

export function headersOf(draft: HeaderDraft): Record<string, string> | undefined {
  return (
    draft &&
    Object.fromEntries(draft.filter((row) => row.some(Boolean)).map(([name, value]) => [name.trim(), value]))
  );
}

interface HeaderRowsProps {
  savedNames: string[] | undefined;
  rows: HeaderDraft;
  onChange(rows: HeaderDraft): void;
}

export function HeaderRows({ savedNames = [], rows: draft, onChange }: HeaderRowsProps): ReactElement {
  const rows = draft ?? [];
  function rowOf([name, value]: [string, string], index: number): ReactElement {
    const label = `Header ${index + 1}`;
    return (
      <div key={label} className={styles.row}>
        <Input
          mono
          aria-label={`${label} name`}
          placeholder="Authorization"
          value={name}
          onChange={(event) => onChange(rows.with(index, [event.target.value, value]))}
        />
        <Input
          mono
          type="password"
          autoComplete="new-password"
          required={name !== ''}
          aria-label={`${label} value`}
          placeholder="Bearer …"
          value={value}
          onChange={(event) => onChange(rows.with(index, [name, event.target.value]))}
        />
        <IconButton
          icon={X}
          label={`Remove ${label.toLowerCase()}`}
          onClick={() => onChange(rows.toSpliced(index, 1))}
        />
      </div>
    );
  }
  return (
    <fieldset className={styles.group}>
      <legend>Headers</legend>
      {rows.map(rowOf)}
      {!draft && savedNames.length > 0 ? (
        <div className={styles.row}>
          <code>{savedNames.join(', ')}</code>
          <Button size="sm" onClick={() => onChange(savedNames.map((name) => [name, '']))}>
            Replace
          </Button>
        </div>
      ) : (
        <Button size="sm" icon={Plus} onClick={() => onChange([...rows, ['', '']])}>
          Add header
        </Button>
      )}
      <p>
        Stored encrypted and never shown again, but sent with the calls of everyone who may use this
        assistant. A new address needs them again.
      </p>
    </fieldset>
  );
}
