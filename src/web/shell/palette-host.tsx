import { type ReactNode, useEffect, useState } from 'react';
import { createStore, toastError, useStore } from '../ui/index.ts';

const isOpen = createStore(false);

export function togglePalette(): void {
  isOpen.set(!isOpen.get());
}

/** An editor that uses the shortcut itself, to make a link, keeps it by preventing the default. */
function toggleOnShortcut(event: KeyboardEvent): void {
  const plain = !event.shiftKey && !event.altKey && !event.defaultPrevented;
  if (event.key !== 'k' || !(event.metaKey || event.ctrlKey) || !plain) return;
  event.preventDefault();
  togglePalette();
}

export function PaletteHost(): ReactNode {
  const [loaded, setLoaded] = useState<typeof import('./palette.tsx')>();
  useEffect(() => {
    // After the first paint, and before it is asked for, so that no key typed after the shortcut is lost.
    import('./palette.tsx').then(setLoaded, toastError);
    addEventListener('keydown', toggleOnShortcut);
    return () => removeEventListener('keydown', toggleOnShortcut);
  }, []);
  return useStore(isOpen) && loaded && <loaded.Palette onClose={togglePalette} />;
}
