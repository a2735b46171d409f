import type { ReactElement } from 'react';
import { Dialog, Kbd, openDialog } from '../ui/index.ts';
import { SHORTCUTS, type Shortcut } from './keys.ts';
import styles from './notebook.module.css';

type Listed = Pick<Shortcut, 'keys' | 'label'>;

const EDITOR_KEYS: Listed[] = [
  { keys: ['Tab'], label: 'Take the suggestion, or indent' },
  { keys: ['Mod+/'], label: 'Comment the line out' },
  { keys: ['Mod+Z'], label: 'Undo your own typing' },
  { keys: ['Mod+Alt+M'], label: 'Start a thread on the cell' },
  { keys: ['Esc'], label: 'Stop editing' },
];

export function showShortcuts(): void {
  openDialog((close) => (
    <Dialog title="Keyboard shortcuts" onClose={close}>
      <Shortcuts title="In a cell" list={[...SHORTCUTS.filter((key) => key.whileEditing), ...EDITOR_KEYS]} />
      <Shortcuts title="After Esc" list={SHORTCUTS.filter((key) => !key.whileEditing)} />
    </Dialog>
  ));
}

function Shortcuts({ title, list }: { title: string; list: Listed[] }): ReactElement {
  return (
    <section className={styles.shortcuts}>
      <h3>{title}</h3>
      {list.map(({ keys, label }) => (
        <div key={label}>
          <span>{label}</span>
          {keys.map((key) => (
            <Kbd key={key} keys={key} />
          ))}
        </div>
      ))}
    </section>
  );
}
