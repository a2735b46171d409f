// A tool is a few of the registry's operations, described for a model. Assistants and MCP clients share them.
import * as z from 'zod';
import type { Approval, Edit, ResourceLink } from '../../common/chats/events.ts';
import type { InputOf, Operation } from '../../common/operations/contract.ts';
import type { Answer, Caller, Effect } from '../platform/index.ts';

export type CallOperation = <O extends Operation>(operation: O, input: InputOf<O>) => Promise<Answer<O>>;

export interface ToolContext {
  caller: Caller;
  /** Aborts when the time is up, or the turn is stopped. */
  signal: AbortSignal;
  /** Calls an operation as the member, with every check. All SQL that this leads to is read-only. */
  call: CallOperation;
  /**
   * Waits for the person, off the clock, and throws if they refuse. Writing SQL, deleting, sharing, launching runs
   * and calling outside tools all come after it. Show exactly what will be done. What it gives may run SQL that writes.
   */
  approve(approval: Approval): Promise<CallOperation>;
  /** Like `call`, but it still works once `signal` has aborted: for stopping what the tool has started. */
  cleanUp: CallOperation;
  /** Say so as soon as an edit is made: it is then shown, and can be undone, even if the tool fails later. */
  edited(edit: Edit): void;
  /** Offers the person a link to something that the tool made or worked on. */
  link(resource: ResourceLink): void;
}

interface Description {
  name: string;
  /** A few words for people. */
  title: string;
  description: string;
  /** The most that it can do. */
  effect: Effect;
  /** Of one that writes: it overwrites and removes nobody's work. MCP clients are told that the rest are destructive. */
  losesNothing?: true;
  /** Whether it runs SQL, or reads rows. */
  readsData?: true;
  /** Its own time budget. `Infinity` for one that waits on a person or on other chats. */
  timeoutMs?: number;
}

export interface Tool extends Description {
  /** Throws `invalid_input`, or gives what `run` takes. */
  parse(input: unknown): Record<string, unknown>;
  inputSchema(): Record<string, unknown>;
  /** Text goes to the model as it is, and anything else as JSON. */
  run(input: Record<string, unknown>, context: ToolContext): Promise<unknown>;
}

export interface ToolDefinition<Input extends z.ZodObject> extends Description {
  input: Input;
  run(input: z.output<Input>, context: ToolContext): Promise<unknown>;
}

/** A field for tools that can take long. `perform` reads it. */
export const timeoutField = {
  timeout_ms: z.int().min(1).optional().describe('How long to wait, if longer or shorter than usual'),
};
