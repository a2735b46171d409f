// A room's head row describes the sitting under way. The edit that ends a sitting first keeps it as a version,
// in its own transaction, so history needs no timer and a crash costs it nothing.
import { MINUTE, type Platform, type Tx } from '../platform/index.ts';
import type { Impact } from './impact.ts';
import type { Head } from './log.ts';
import { queueIndexing } from './passages.ts';
import { keepVersion, withAuthors } from './versions.ts';

const PAUSE_MS = 10 * MINUTE;
const LONGEST_SITTING_MS = 30 * MINUTE;
/** How long edits gather before they are indexed: longer for a large room, whose indexing costs more. */
const SETTLE_MS = 2000;
const BYTES_PER_EXTRA_MS = 1000;

interface Edit {
  authorIds: string[];
  impacts: Impact[];
}

/** Call before the edit is appended. While people type, it writes once in a few seconds. */
export async function noteEdit(platform: Platform, tx: Tx, head: Head, edit: Edit): Promise<void> {
  const now = platform.now();
  const isNew = endsSitting(head, edit.impacts, now);
  const authors = withAuthors(isNew ? '[]' : head.authors, edit.authorIds);
  const sitting = sittingAfter(edit.impacts, isNew || head.sitting === 'removing');
  const isIndexingQueued = now < head.settles_at;
  if (!isNew && isIndexingQueued && authors === head.authors && sitting === head.sitting) return;

  if (isNew) await keepVersion(tx, head);
  const delayMs = SETTLE_MS + Math.floor(head.snapshot_bytes / BYTES_PER_EXTRA_MS);
  if (!isIndexingQueued) await queueIndexing(platform, tx, head.id, delayMs);
  await tx
    .updateTable('rooms')
    .set({
      sitting,
      authors,
      edited_at: now,
      sitting_at: isNew ? now : head.sitting_at,
      settles_at: isIndexingQueued ? head.settles_at : now + delayMs,
    })
    .where('id', '=', head.id)
    .execute();
}

function endsSitting(head: Head, impacts: Impact[], now: number): boolean {
  if (head.sitting === 'created' || head.sitting === 'restored' || impacts.includes('restore')) return true;
  if (now - head.edited_at > PAUSE_MS || now - head.sitting_at > LONGEST_SITTING_MS) return true;
  // After nothing but removals, the last version still holds whatever can be removed next.
  return head.sitting !== 'removing' && impacts.some((impact) => impact !== 'edit');
}

function sittingAfter(impacts: Impact[], hasOnlyRemoved: boolean): Head['sitting'] {
  if (impacts.includes('restore')) return 'restored';
  return hasOnlyRemoved && impacts.every((impact) => impact === 'removal') ? 'removing' : 'editing';
}
