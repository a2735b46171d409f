import { type RefObject, type UIEvent, useLayoutEffect, useRef, useState } from 'react';

const NEAR_END_PX = 48;

interface Following {
  ref: RefObject<HTMLElement | null>;
  isAtEnd: boolean;
  onScroll(event: UIEvent<HTMLElement>): void;
  toEnd(): void;
}

/** Keeps the end in view as `content` changes or the window shrinks, unless the reader has scrolled back. */
export function useFollowing(content: unknown): Following {
  const ref = useRef<HTMLElement>(null);
  const lastTop = useRef(0);
  const [isAtEnd, setIsAtEnd] = useState(true);
  useLayoutEffect(() => {
    const scroller = ref.current;
    if (!scroller || !isAtEnd || !content) return;
    const observer = new ResizeObserver(() => scroller.scrollTo({ top: scroller.scrollHeight }));
    observer.observe(scroller);
    return () => observer.disconnect();
  }, [content, isAtEnd]);
  return {
    ref,
    isAtEnd,
    onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) {
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) setIsAtEnd(true);
      else if (scrollTop < lastTop.current) setIsAtEnd(false);
      lastTop.current = scrollTop;
    },
    toEnd: () => setIsAtEnd(true),
  };
}
