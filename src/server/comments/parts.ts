import type { Person } from '../../common/operations/fields.ts';
import type { Resources } from '../access/index.ts';
import type { Caller, Platform, Tx } from '../platform/index.ts';
import type { Rooms } from '../rooms/index.ts';

/** A thread at the moment when it is accepted, or reopened after that. All who may view the resource may see it. */
export interface SettledThread {
  id: string;
  resourceId: string;
  resourceType: 'document' | 'notebook';
  /** Who accepted or reopened it. */
  by: Caller;
  quote: string;
  /** Oldest first, with members' names spelled out. */
  comments: { author: Person; text: string }[];
}

/** Each runs in the transaction that changes the thread, while the room is held, and may throw to refuse. */
export interface ThreadHooks {
  onAccepted?(tx: Tx, thread: SettledThread): Promise<void>;
  /** Only for a thread that had been accepted. */
  onReopened?(tx: Tx, thread: SettledThread): Promise<void>;
}

export interface CommentParts extends ThreadHooks {
  platform: Platform;
  resources: Resources;
  rooms: Rooms;
}
