import type * as Y from 'yjs';
import type { ResourceType } from '../../common/access/actions.ts';
import type { Caller, Tx } from '../platform/index.ts';

/** Writes to records in the transaction that stores an edit of the room `id`. */
export type FollowUp = (tx: Tx, id: string) => Promise<void>;

/** Sees each edit while the text that it deleted can still be read. It runs for every keystroke, so it must be quick. */
export type Follower = (transaction: Y.Transaction) => FollowUp | undefined;

/** Someone whose edit is being stored, and the agent that made it for them, if one did. */
export type Hand = Pick<Caller, 'userId' | 'via'>;

/** Runs in the transaction that stores each commit, with the document as it now is, which it must not change. */
export type EditHook = (tx: Tx, edit: { id: string; doc: Y.Doc; editors: Hand[] }) => Promise<void>;

/** What a feature says about the Yjs documents of its resources. */
export interface RoomKind {
  type: ResourceType;
  /** A client that states another is sent away to reload, since it could drop what it does not know. */
  schemaVersion: number;
  /** Called before a copy is first made: the place to load a heavy library. */
  load?(): Promise<void>;
  /** Called on each empty copy. Get the root types here, so that `inspect` sees them as what they are. */
  open?(doc: Y.Doc): void;
  /**
   * Called once `transaction` has been applied, with the edits of one sender or of several. Look only at
   * what it touched. Throw an AetherError to refuse it; edit `doc` to repair what merging left over.
   */
  inspect(doc: Y.Doc, transaction: Y.Transaction): void;
  /** Whether `transaction` removed a whole part, however short, so that history keeps what came before. */
  removesPart?(doc: Y.Doc, transaction: Y.Transaction): boolean;
  /** Given by `rooms.follow`. */
  followers?: Follower[];
  /** Given by `rooms.onEdit`. */
  editHooks?: EditHook[];
  /** The text that search looks in. */
  text(doc: Y.Doc): string;
}
