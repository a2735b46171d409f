import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { clamp, offsetAt, ROW_HEIGHT, type Track } from './geometry.ts';

export interface Viewport {
  ref: RefObject<HTMLDivElement | null>;
  /** How many pixels of rows lie above the view. */
  offset: number;
  left: number;
  width: number;
  onScroll(): void;
  scrollTo(offset: number, left?: number): void;
}

/**
 * Follows the scrolling of a grid. Where one pixel of the track stands for several of rows, the scroll bar
 * cannot reach every row, so the wheel and the keys move the offset itself and the bar follows.
 */
export function useViewport(track: Track): Viewport {
  const ref = useRef<HTMLDivElement>(null);
  const [place, setPlace] = useState({ offset: 0, left: 0 });
  const [width, setWidth] = useState(0);
  const latest = useRef({ offset: 0, scrollTop: 0 });

  function scrollTo(offset: number, left?: number): void {
    const element = ref.current;
    if (!element) return;
    const target = clamp(offset, 0, track.maxOffset);
    element.scrollTo({ top: target / track.scale, left });
    latest.current = { offset: target, scrollTop: element.scrollTop };
    setPlace({ offset: target, left: element.scrollLeft });
  }

  function onScroll(): void {
    const { scrollTop = 0, scrollLeft = 0 } = ref.current ?? {};
    if (scrollTop !== latest.current.scrollTop)
      latest.current = { offset: offsetAt(track, scrollTop), scrollTop };
    setPlace({ offset: latest.current.offset, left: scrollLeft });
  }

  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    setWidth(element.clientWidth);
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    const element = ref.current;
    if (!element || track.scale === 1) return;
    const onWheel = (event: WheelEvent): void => {
      const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : ROW_HEIGHT;
      const target = clamp(latest.current.offset + event.deltaY * unit, 0, track.maxOffset);
      if (event.ctrlKey || event.shiftKey || target === latest.current.offset) return;
      event.preventDefault();
      scrollTo(target, element.scrollLeft + event.deltaX * unit);
    };
    element.addEventListener('wheel', onWheel, { passive: false });
    return () => element.removeEventListener('wheel', onWheel);
  });

  return {
    ref,
    offset: Math.min(place.offset, track.maxOffset),
    left: place.left,
    width,
    onScroll,
    scrollTo,
  };
}
