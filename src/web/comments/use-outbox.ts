import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { hasCode } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { api, useWatch } from '../api/index.ts';
import { bodyOf, type Draft } from './draft.ts';
import { useKept } from './kept.ts';
import { showSent } from './use-chat.ts';

interface Unsent {
  key: string;
  draft: Draft;
}

export interface Outbox {
  unsent: Unsent[];
  /** Why the first has not been sent. The others wait behind it, to keep their order. */
  error: unknown;
  add(draft: Draft): void;
  retry(): void;
  /** Takes them all back, as one draft. */
  takeBack(): Draft;
}

/** Chat messages that the server does not have yet. They outlive a reload, and go by themselves on reconnecting. */
export function useOutbox(id: string): Outbox {
  const [unsent, keeper] = useKept<Unsent[]>(`outbox:${id}`);
  const [error, setError] = useState<unknown>();
  const isSending = useRef(false);

  async function flush(): Promise<void> {
    if (isSending.current) return;
    isSending.current = true;
    setError(undefined);
    try {
      for (let next = keeper.get()?.[0]; next; next = keeper.get()?.[0]) {
        const { key, draft } = next;
        showSent(id, await api.chat.send({ id, key, body: bodyOf(draft) }));
        const rest = keeper.get()?.filter((each) => each.key !== key);
        keeper.set(rest?.length ? rest : null);
      }
    } catch (failure) {
      setError(failure);
    } finally {
      isSending.current = false;
    }
  }

  const resume = useEffectEvent(flush);
  useEffect(() => void resume(), []);
  useWatch(id, () => hasCode(error, 'unavailable') && flush());

  return {
    unsent: unsent ?? [],
    error,
    add(draft) {
      keeper.set([...(keeper.get() ?? []), { key: newId(), draft }]);
      void flush();
    },
    retry: () => void flush(),
    takeBack() {
      const drafts = keeper.get()?.map(({ draft }) => draft) ?? [];
      keeper.set(null);
      setError(undefined);
      return {
        text: drafts.map(({ text }) => text).join('\n'),
        picks: Object.assign({}, ...drafts.map(({ picks }) => picks)),
      };
    },
  };
}
