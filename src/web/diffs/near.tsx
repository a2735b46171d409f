import { type ReactElement, type ReactNode, type RefCallback, useCallback, useState } from 'react';

const LINE_HEIGHT = 20;
/** `scrollMargin` reaches into a pane that scrolls inside the page. */
const AHEAD = { rootMargin: '600px', scrollMargin: '600px' };

/** Whether an element has come near the screen, and the ref that watches it. */
export function useApproached(): [boolean, RefCallback<HTMLElement>] {
  const [approached, setApproached] = useState(false);
  const watch = useCallback((element: HTMLElement) => {
    const observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) setApproached(true);
    }, AHEAD);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [approached, watch];
}

export function Placeholder({ lines }: { lines: number }): ReactElement {
  return <div style={{ height: lines * LINE_HEIGHT }} />;
}

/** Holds the room of some lines, and draws them once they come near the screen. */
export function WhenNear({ lines, children }: { lines: number; children(): ReactNode }): ReactElement {
  const [approached, watch] = useApproached();
  return <div ref={watch}>{approached ? children() : <Placeholder lines={lines} />}</div>;
}
