import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, type ReactElement, useState } from 'react';
import { IconButton, SearchInput } from '../ui/index.ts';
import styles from './terminal.module.css';
import type { TerminalScreen } from './terminal-screen.ts';

/** Searches from the newest output back. */
export function TerminalSearch({
  screen,
  onClose,
}: {
  screen: TerminalScreen;
  onClose(): void;
}): ReactElement {
  const [text, setText] = useState('');
  const [isMissing, setMissing] = useState(false);
  const find = (wanted: string, towards: 'older' | 'newer'): void =>
    setMissing(!screen.find(wanted, towards) && wanted !== '');

  function close(): void {
    screen.find('', 'older');
    screen.focus();
    onClose();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter') find(text, event.shiftKey ? 'newer' : 'older');
    if (event.key === 'Escape') close();
  }

  return (
    <search className={styles.search}>
      <SearchInput
        autoFocus
        label="Find in the terminal"
        value={text}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setText(target.value);
          find(target.value, 'older');
        }}
      />
      <span role="status">{isMissing && 'No match'}</span>
      <IconButton
        size="sm"
        icon={ChevronUp}
        label="Older match"
        shortcut="Enter"
        onClick={() => find(text, 'older')}
      />
      <IconButton
        size="sm"
        icon={ChevronDown}
        label="Newer match"
        shortcut="Shift+Enter"
        onClick={() => find(text, 'newer')}
      />
      <IconButton size="sm" icon={X} label="Close the search" onClick={close} />
    </search>
  );
}
