import { useEffect } from 'react';
import { createStore } from '../ui/index.ts';

interface PanelState {
  isOpen: boolean;
  /** None for a chat that is yet to begin. */
  chatId?: string | undefined;
}

const KEY = 'aether:assistant-panel';
/** An embed in another site's page may be denied storage. */
const kept = self === top && sessionStorage.getItem(KEY);

/** The panel is this tab's, not a page's: it stays through navigation and reloads. */
export const panel = createStore<PanelState>(JSON.parse(kept || '{"isOpen":false}'));

export function changePanel(change: Partial<PanelState>): void {
  panel.set({ ...panel.get(), ...change });
  sessionStorage.setItem(KEY, JSON.stringify(panel.get()));
}

/** Where the panel covers the page, a link to the page must close it. */
export function leavePanelOnPhone(): void {
  if (matchMedia('(max-width: 720px)').matches) changePanel({ isOpen: false });
}

export function togglePanel(): void {
  changePanel({ isOpen: !panel.get().isOpen });
}

export const selectedCell = createStore<{ id: string; label: string } | undefined>(undefined);

/** For a notebook to say which cell is current, so that a message can be about "this cell". */
export function useSelectedCell(id: string | undefined, label: string): void {
  useEffect(() => {
    selectedCell.set(id ? { id, label } : undefined);
    return () => selectedCell.set(undefined);
  }, [id, label]);
}
