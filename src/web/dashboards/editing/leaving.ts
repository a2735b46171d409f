import { useEffect } from 'react';
import { askToConfirm } from '../../ui/index.ts';

/** `close`, but asking first while there is work that it would lose. Closing the tab asks too. */
export function useCarefulClose(isDirty: boolean, close: () => void): () => void {
  useEffect(() => {
    if (!isDirty) return;
    const hold = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', hold);
    return () => removeEventListener('beforeunload', hold);
  }, [isDirty]);
  const question = {
    title: 'Leave without saving?',
    description: 'What you have changed here will be lost.',
    confirmLabel: 'Leave',
  };
  return async () => {
    if (!isDirty || (await askToConfirm(question))) close();
  };
}
