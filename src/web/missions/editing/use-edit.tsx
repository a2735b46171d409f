import { type ReactNode, useState } from 'react';
import { changedFields, mergeEdits, withFields } from '../../../common/missions/merging.ts';
import { Callout, reveal } from '../../ui/index.ts';
import styles from '../missions.module.css';

interface Edit<Fields> {
  form: Fields;
  change(fields: Partial<Fields>): void;
  hasChanges: boolean;
  /** The form's changes on top of what is stored now. Undefined, once, if that would overwrite someone's. */
  onto(theirs: Fields): Fields | undefined;
  /** Shows what would be overwritten. */
  warning: ReactNode;
}

/** A form over fields that someone else may be changing too. `describe` gives a field's label and its value in words. */
export function useEdit<Fields extends object>(
  initial: Fields,
  describe: (fields: Fields, key: keyof Fields) => [string, string],
): Edit<Fields> {
  const [base, setBase] = useState(initial);
  const [form, setForm] = useState(initial);
  const [overwritten, setOverwritten] = useState<[string, string][]>([]);
  function onto(theirs: Fields): Fields | undefined {
    const { merged, contested } = mergeEdits(base, form, theirs);
    setOverwritten(contested.map((key) => describe(theirs, key)));
    setBase(withFields(base, theirs, contested));
    return contested.length === 0 ? merged : undefined;
  }
  const warning = overwritten.length > 0 && (
    <div ref={reveal}>
      <Callout tone="danger" title="Not saved: someone else has changed this meanwhile.">
        Save again to replace their version with yours.
        {overwritten.map(([label, text]) => (
          <p key={label} className={styles.written}>
            <strong>{label}:</strong> {text || 'none'}
          </p>
        ))}
      </Callout>
    </div>
  );
  const change = (fields: Partial<Fields>): void => setForm((present) => ({ ...present, ...fields }));
  return { form, change, hasChanges: changedFields(base, form).length > 0, onto, warning };
}
