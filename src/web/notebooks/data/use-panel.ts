import { useState, useSyncExternalStore } from 'react';
import { useIsAssistantOpen } from '../../assistant/index.ts';

const STORAGE_KEY = 'aether.dataPanel';
/** Where the style sheet has room to put the panel beside the cells. */
const wide = matchMedia('(min-width: 1101px)');

function onWidthChange(listener: () => void): () => void {
  wide.addEventListener('change', listener);
  return () => wide.removeEventListener('change', listener);
}

/** Whether the Data panel is open. With room it stays as it was left; otherwise it opens only when asked. */
export function usePanel(startsOpen: boolean): [isOpen: boolean, toggle: () => void] {
  const isWide = useSyncExternalStore(onWidthChange, () => wide.matches);
  const hasRoom = !useIsAssistantOpen() && isWide;
  const [isBeside, setBeside] = useState(() => startsOpen && localStorage.getItem(STORAGE_KEY) !== 'closed');
  const [isOver, setOver] = useState(false);
  function toggleBeside(): void {
    localStorage.setItem(STORAGE_KEY, isBeside ? 'closed' : 'open');
    setBeside(!isBeside);
  }
  return hasRoom ? [isBeside, toggleBeside] : [isOver, () => setOver(!isOver)];
}
