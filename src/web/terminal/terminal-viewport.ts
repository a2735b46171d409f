import { type CSSProperties, useEffect, useState } from 'react';

/** Less than any on-screen keyboard, and more than a browser's sliding toolbars. */
const KEYBOARD_HEIGHT = 150;

/**
 * While an on-screen keyboard is up, the part of the window that it leaves. Phones lay it over the page,
 * and so over the terminal's last lines and its keys.
 */
export function useAreaAboveKeyboard(): CSSProperties | undefined {
  const [area, setArea] = useState<CSSProperties>();
  useEffect(() => {
    const leaving = new AbortController();
    function measure(): void {
      const { height, scale, offsetTop } = visualViewport as VisualViewport;
      const isUp = document.documentElement.clientHeight - height * scale > KEYBOARD_HEIGHT;
      setArea(isUp ? { top: offsetTop, height } : undefined);
    }
    for (const type of ['resize', 'scroll'])
      visualViewport?.addEventListener(type, measure, { signal: leaving.signal });
    return () => leaving.abort();
  }, []);
  return area;
}
