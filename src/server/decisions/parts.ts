import type { Resources } from '../access/index.ts';
import type { Caller, Platform, Tx } from '../platform/index.ts';
import type { Rooms } from '../rooms/index.ts';

/** Runs in the transaction in which a question is answered or withdrawn, or a document's comment accepted. */
export type SettledHook = (
  tx: Tx,
  settled: {
    documentId: string;
    source: 'question' | 'comment';
    sourceId: string;
    subject: string;
    by: Caller;
  },
) => Promise<void>;

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  resources: Resources;
  rooms: Rooms;
  settledHooks: SettledHook[];
}
