import type { MouseEvent, ReactElement } from 'react';
import styles from './terminal.module.css';
import { KEYS, type Key, type Modifier } from './terminal-keys.ts';
import type { TerminalSession } from './terminal-session.ts';

/** If the focus left the terminal, the on-screen keyboard would close. */
function keepFocus(event: MouseEvent): void {
  event.preventDefault();
}

export function KeyBar({
  session,
  held,
}: {
  session: TerminalSession;
  held: Modifier | undefined;
}): ReactElement {
  const keyOf = ({ name, label, sends }: Key): ReactElement => (
    <button
      key={name}
      type="button"
      aria-label={name}
      onMouseDown={keepFocus}
      onClick={() => session.screen.press(sends)}
    >
      {label}
    </button>
  );
  const modifierOf = (modifier: Modifier): ReactElement => (
    <button
      type="button"
      aria-pressed={held === modifier}
      onMouseDown={keepFocus}
      onClick={() => session.hold(held === modifier ? undefined : modifier)}
    >
      {modifier}
    </button>
  );
  return (
    <div className={styles.keys} role="toolbar" aria-label="Keys">
      {KEYS.slice(0, 2).map(keyOf)}
      {modifierOf('Ctrl')}
      {KEYS.slice(2).map(keyOf)}
      {modifierOf('Alt')}
    </div>
  );
}
