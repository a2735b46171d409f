import { useEffect, useEffectEvent } from 'react';

export const COMMENT_KEYS = 'Mod+Alt+M';

/** It listens to the whole page, since text that cannot be edited never has the focus. */
export function useCommentKeys(onPress: (() => void) | undefined): void {
  const listen = useEffectEvent((event: KeyboardEvent) => {
    // Some keyboards type a character with Ctrl+Alt+M, and a Mac names the key after the one that Alt would.
    const isPressed =
      event.altKey && (event.metaKey ? event.code === 'KeyM' : event.ctrlKey && event.key === 'm');
    if (!isPressed || !onPress) return;
    event.preventDefault();
    event.stopPropagation();
    onPress();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => listen(event);
    addEventListener('keydown', listener, true);
    return () => removeEventListener('keydown', listener, true);
  }, []);
}
