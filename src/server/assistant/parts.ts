import type { Outcome } from '../../common/chats/events.ts';
import type { Resources } from '../access/index.ts';
import type { Attachments } from '../attachments/index.ts';
import type { Caller, Gate, Platform, Registry, Tx } from '../platform/index.ts';
import type { Tool } from '../tools/index.ts';

export interface OutsideTools {
  tools: Tool[];
  /** What is missing and why, for the person. */
  notes: string[];
}

/** An assistant as the loop needs it. */
export interface Persona {
  name: string;
  /** The same from turn to turn, so that providers can cache it. */
  prompt: string;
  modelId?: string | null | undefined;
  /** Time budgets in milliseconds, by the tool's name. */
  timeouts?: Record<string, number>;
  /** Called once a turn. Whatever it opens must close when `signal` aborts, as it does at the turn's end. */
  tools(signal: AbortSignal): Promise<Tool[]>;
  /** Like `tools`, for webhooks and outside MCP servers. Only for a listed chat, where a person can approve: never a subagent's. */
  outsideTools?(signal: AbortSignal): Promise<OutsideTools>;
  mayAsk: boolean;
  mayDelegate: boolean;
  /** Whether others read along without the member's say, so that its tools get no personal results. */
  sharedOnly?: boolean;
}

/** Undefined for an assistant that is not of its kind. Throws if the member may not use it. Called for each turn. */
export type PersonaSource = (
  caller: Caller,
  chat: { id: string; assistantId: string },
) => Promise<Persona | undefined>;

/** Runs in the transaction that ends a turn, however it ended. */
export type TurnHook = (tx: Tx, ended: { chatId: string; outcome: Outcome }) => Promise<void>;

/** What the files of this folder work with. */
export interface Parts {
  platform: Platform;
  gate: Gate;
  registry: Registry;
  resources: Resources;
  attachments: Attachments;
  personas: PersonaSource[];
  turnHooks: TurnHook[];
}
