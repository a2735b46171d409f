import { type ReactElement, useState } from 'react';
import type { Pin } from '../../common/operations/evidence.ts';
import { api, useApi } from '../api/index.ts';
import { Dialog, Field, Loaded, Select } from '../ui/index.ts';
import { Changes } from './changes.tsx';
import styles from './evidence.module.css';
import { PinnedResult } from './pinned-result.tsx';

interface PinsDialogProps {
  target: { id: string; evidenceId: string };
  title: string;
  onClose(): void;
}

/** Every result that a card has shown, each with how it differed from the one before. */
export function PinsDialog({ target, title, onClose }: PinsDialogProps): ReactElement {
  const pins = useApi(api.evidence.pins, target, { watch: target.id });
  return (
    <Dialog size="lg" title={`What changed in ${title}`} onClose={onClose}>
      <Loaded query={pins}>{({ items }) => <Pins pins={items} />}</Loaded>
    </Dialog>
  );
}

function Pins({ pins }: { pins: Pin[] }): ReactElement {
  const [chosenId, setChosenId] = useState<string>();
  const pin = pins.find(({ id }) => id === chosenId) ?? (pins[0] as Pin);
  return (
    <>
      <Field label="Result">
        <Select value={pin.id} onChange={({ target }) => setChosenId(target.value)}>
          {pins.map(({ id, changes, pinnedBy, pinnedAt }) => (
            <option key={id} value={id}>
              {changes ? 'Refreshed' : 'First pinned'} by {pinnedBy.name},{' '}
              {new Date(pinnedAt).toLocaleString()}
            </option>
          ))}
        </Select>
      </Field>
      {pin.changes && <Changes key={pin.id} changes={pin.changes} />}
      {pin !== pins[0] && (
        <section className={styles.card} aria-label="As it was shown">
          <code className={styles.sql}>{pin.sql}</code>
          <PinnedResult key={pin.id} {...pin} />
        </section>
      )}
    </>
  );
}
