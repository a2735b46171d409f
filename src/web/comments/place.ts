import { useNavigate, useSearch } from '@tanstack/react-router';
import { useCallback } from 'react';

interface ThreadPlace {
  isOpen: boolean;
  threadId: string | undefined;
  /** A comment in it, which a link points at. */
  commentId: string | undefined;
  /** Opens the Comments panel, on a thread if one is given. */
  show(threadId?: string): void;
}

/** What the address says about comments. */
export function useThreadPlace(): ThreadPlace {
  const navigate = useNavigate();
  const search: { panel?: string; thread?: string; comment?: string } = useSearch({ strict: false });
  const isOpen = search.panel === 'comments';
  const show = useCallback(
    (thread?: string): void =>
      void navigate({ to: '.', search: { panel: 'comments', thread }, replace: isOpen, resetScroll: false }),
    [navigate, isOpen],
  );
  return { isOpen, threadId: search.thread, commentId: search.comment, show };
}
