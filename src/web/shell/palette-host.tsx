import { type ReactNode, useEffect, useState } from 'react';
import { createStore, onShortcut, toastError, useStore } from '../ui/index.ts';

const isOpen = createStore(false);

export function togglePalette(): void {
  isOpen.set(!isOpen.get());
}

const toggleOnShortcut = onShortcut('k', () => togglePalette());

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
