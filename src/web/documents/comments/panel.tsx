import { type ReactElement, useCallback } from 'react';
import { inReadingOrder } from '../../../common/comments/places.ts';
import type { Thread } from '../../../common/operations/comments.ts';
import { CommentsPanel } from '../../comments/comments-panel.tsx';
import type { OpenDocument } from '../additions.ts';

export function DocumentComments({ resource, room, editor }: OpenDocument): ReactElement {
  const { doc, canEdit, whenSaved } = room;
  const arrange = useCallback((threads: Thread[]) => inReadingOrder(doc, threads), [doc]);
  // On a narrow screen the panel covers the text.
  const refocus = (): unknown => canEdit && matchMedia('(min-width: 1101px)').matches && editor.view.focus();
  return <CommentsPanel resource={resource} arrange={arrange} whenSaved={whenSaved} onDone={refocus} />;
}
