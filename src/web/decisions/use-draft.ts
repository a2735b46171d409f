import { useCallback, useMemo, useSyncExternalStore } from 'react';
import type * as Y from 'yjs';
import type { Answer, Choosable } from '../../common/decisions/answers.ts';
import { draftsOf, readDraft } from '../../common/decisions/drafts.ts';

export function useDraft(doc: Y.Doc, question: Choosable): Answer {
  const subscribe = useCallback(
    (onChange: () => void) => {
      draftsOf(doc).observeDeep(onChange);
      return () => draftsOf(doc).unobserveDeep(onChange);
    },
    [doc],
  );
  const json = useSyncExternalStore(subscribe, () => JSON.stringify(readDraft(doc, question)));
  return useMemo(() => JSON.parse(json), [json]);
}
