import type { Resources } from '../access/index.ts';
import type { Chats } from '../assistant/index.ts';
import type { Chat } from '../comments/index.ts';
import type { Gate, Platform, Registry } from '../platform/index.ts';

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  gate: Gate;
  registry: Registry;
  resources: Resources;
  chats: Chats;
  /** Documents' chats. */
  talk: Chat;
}
