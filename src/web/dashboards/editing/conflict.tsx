import { type ReactElement, useEffect, useRef } from 'react';
import { Callout } from '../../ui/index.ts';
import styles from './editor.module.css';

const FIELD_NAMES: Record<string, string> = {
  sql: 'SQL',
  notebookId: 'notebook',
  cellId: 'cell',
  connectorId: 'connector',
  rowLimit: 'row limit',
  setsVariable: 'variable that a click sets',
  value: 'default',
  allowAll: '“All” choice',
  optionsFrom: 'query for options',
  timeZone: 'time zone',
};

interface ConflictProps {
  noun: 'widget' | 'variable';
  /** The fields that the other editor changed, as they left them; undefined if they deleted it. */
  theirs: object | undefined;
  by?: string | null | undefined;
}

/** What another editor did to the thing that is being edited here. */
export function Conflict({ noun, theirs, by }: ConflictProps): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => void element.current?.scrollIntoView({ block: 'nearest' }), []);
  const title = `${by ?? 'Someone'} ${theirs ? 'changed' : 'deleted'} this ${noun} while you were editing it`;
  return (
    <div ref={element} role="alert">
      <Callout tone="warning" title={title}>
        Yours is still here, and not saved.
        {Object.entries(theirs ?? {}).map(([field, value]) => {
          const text = field === 'optionsFrom' ? value?.sql : Array.isArray(value) ? value.join(', ') : value;
          const isShown = typeof text === 'string' && !field.endsWith('Id');
          return (
            <div key={field} className={styles.theirs}>
              They changed the {FIELD_NAMES[field] ?? field}
              {isShown ? ' to:' : '.'}
              {isShown && <pre>{text}</pre>}
            </div>
          );
        })}
      </Callout>
    </div>
  );
}
