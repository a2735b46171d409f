import type { Writing } from '../../common/operations/comments.ts';
import { shortened } from '../../common/words.ts';
import { holdersOf } from '../access/index.ts';
import { notify } from '../inbox/index.ts';
import type { Tx } from '../platform/index.ts';
import { textForAnyone } from './writings.ts';

const NOTE_LENGTH = 200;

export interface News {
  resourceId: string;
  place: string;
  writing: Writing;
  mentionedIds: string[];
  /** Who is told even without a mention. */
  followers?: { kind: 'commented' | 'replied'; ids: string[] };
}

export function noteOf(writing: Writing): string {
  return shortened(textForAnyone(writing), NOTE_LENGTH);
}

/** Puts an item in the Inbox of each who is concerned, and may view the resource. */
export async function tell(tx: Tx, news: News, now: number): Promise<void> {
  const { resourceId, place, writing, followers } = news;
  const actorId = writing.author.id;
  const kinds = new Map([
    ...(followers?.ids.map((id) => [id, followers.kind] as const) ?? []),
    ...news.mentionedIds.map((id) => [id, 'mentioned'] as const),
  ]);
  kinds.delete(actorId);
  if (kinds.size === 0) return;
  const holders = await holdersOf(tx, { id: resourceId, type: 'document' });
  for (const [userId, kind] of kinds) {
    if (!holders.get(userId)?.actions.includes('view')) continue;
    await notify(tx, { userId, kind, resourceId, actorId, place, note: noteOf(writing) }, now);
  }
}
