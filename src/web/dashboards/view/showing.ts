// A dashboard on a wall, and on paper.
import { type RefObject, useEffect, useRef, useState } from 'react';
import { toastError } from '../../ui/index.ts';

/** The whole document goes full screen, since menus and dialogs are drawn outside the dashboard. */
export function useFullScreen(): [boolean, (isFull: boolean) => void] {
  const [isFull, setFull] = useState(false);
  useEffect(() => {
    const follow = (): void => setFull(document.fullscreenElement === document.documentElement);
    document.addEventListener('fullscreenchange', follow);
    return () => {
      document.removeEventListener('fullscreenchange', follow);
      if (document.fullscreenElement) void document.exitFullscreen();
    };
  }, []);
  return [
    isFull,
    (next) =>
      void (next ? document.documentElement.requestFullscreen() : document.exitFullscreen()).catch(
        toastError,
      ),
  ];
}

/** What both A4 and Letter have room for, on their sides, in pixels. */
const PAPER_WIDTH = 980;

/** Charts cannot be drawn again for the paper's width, so the element keeps its own and is scaled to fit. */
export function usePrintedWidth(): RefObject<HTMLDivElement | null> {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    function measure(): void {
      const { style, offsetWidth } = element.current as HTMLElement;
      style.setProperty('--screen-width', `${offsetWidth}px`);
      style.setProperty('--paper-zoom', String(Math.min(1, PAPER_WIDTH / offsetWidth)));
    }
    addEventListener('beforeprint', measure);
    return () => removeEventListener('beforeprint', measure);
  }, []);
  return element;
}
