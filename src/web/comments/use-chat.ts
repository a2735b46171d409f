import type { UseQueryResult } from '@tanstack/react-query';
import type { ChatMessage, Unread } from '../../common/operations/comments.ts';
import { api, keyOf, queryClient } from '../api/index.ts';
import { merged, useFeed } from './use-feed.ts';

export interface Transcript extends Unread {
  /** Oldest first, and with no gap. */
  messages: ChatMessage[];
  revision: number;
  /** For the messages before these. */
  olderCursor: string | null;
}

const PAGE = 50;

function known(id: string): Transcript | undefined {
  return queryClient.getQueryData(keyOf(api.chat.list, { id }));
}

function withMessages(transcript: Transcript, fetched: ChatMessage[]): Transcript {
  if (fetched.length === 0) return transcript;
  return {
    ...transcript,
    messages: merged(transcript.messages, fetched).sort((a, b) => a.position - b.position),
  };
}

async function catchUp(id: string): Promise<Transcript> {
  const since = known(id)?.revision;
  const { items, nextCursor, ...counts } = await api.chat.list({ id, since, limit: PAGE });
  if (since === undefined) return { ...counts, messages: items.reverse(), olderCursor: nextCursor };
  for (let cursor = nextCursor; cursor; ) {
    const page = await api.chat.list({ id, since, cursor, limit: 500 });
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  const before = known(id);
  if (!before) return catchUp(id);
  const oldest = before.olderCursor ? (before.messages[0]?.position ?? 0) : 0;
  return withMessages(
    { ...before, ...counts },
    items.filter(({ position }) => position >= oldest),
  );
}

export function useChat(id: string): UseQueryResult<Transcript> {
  return useFeed(api.chat.list, id, () => catchUp(id));
}

export async function loadOlder(id: string): Promise<void> {
  const cursor = known(id)?.olderCursor;
  if (!cursor) return;
  const { items, nextCursor } = await api.chat.list({ id, cursor, limit: PAGE });
  queryClient.setQueryData<Transcript>(
    keyOf(api.chat.list, { id }),
    (transcript) => transcript && withMessages({ ...transcript, olderCursor: nextCursor }, items),
  );
}

/** Shows a message of one's own at once. Any that came before it follow with the next catching up. */
export function showSent(id: string, message: ChatMessage): void {
  queryClient.setQueryData<Transcript>(
    keyOf(api.chat.list, { id }),
    (transcript) => transcript && withMessages(transcript, [message]),
  );
}
