// Running one tool call, within its time, to a result of bounded size.
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import type { Approval, ToolResult } from '../../common/chats/events.ts';
import { MAX_RESULT_LENGTH } from '../../common/chats/limits.ts';
import { AetherError } from '../../common/errors.ts';
import { shortened } from '../../common/words.ts';
import {
  type Answer,
  type Caller,
  MINUTE,
  type Platform,
  publicError,
  type Registry,
} from '../platform/index.ts';
import type { CallOperation, Tool, ToolContext } from './tool.ts';

const LONGEST_MS = 10 * MINUTE;

/** An edit that was being committed when the time ran out is still reported. */
const GRACE_MS = 1000;

export interface ToolParts {
  platform: Platform;
  registry: Registry;
}

export interface Attempt {
  /** With `via` set, so that the audit log names the agent. */
  caller: Caller;
  signal: AbortSignal;
  /** Resolves once the person has approved. Otherwise it throws `forbidden`. */
  approve(approval: Approval): Promise<void>;
  /** The time that configuration gives this tool. */
  timeoutMs?: number | undefined;
  /** The most that an argument may ask for; ten minutes unless given. */
  longestMs?: number | undefined;
  /** For a model that has no room for a result of the usual length. */
  roomLeft?: number;
}

/** Never rejects: whatever goes wrong is a result, which the model can act on. */
export async function performTool(
  parts: ToolParts,
  tool: Tool,
  given: unknown,
  attempt: Attempt,
): Promise<ToolResult> {
  const effects: Pick<ToolResult, 'edit' | 'links'> = {};
  const budget = new Budget();
  const signal = AbortSignal.any([attempt.signal, budget.signal]);
  try {
    const input = tool.parse(given);
    budget.start(budgetOf(parts, tool, input, attempt));
    const context: ToolContext = {
      caller: attempt.caller,
      signal,
      call: operationsAs(parts, { ...attempt.caller, readOnly: true }, signal),
      async approve(approval) {
        await budget.pausedFor(attempt.approve(approval));
        return operationsAs(parts, attempt.caller, signal);
      },
      cleanUp: operationsAs(parts, { ...attempt.caller, readOnly: true }, new AbortController().signal),
      edited: (edit) => Object.assign(effects, { edit }),
      link: (resource) => Object.assign(effects, { links: [...(effects.links ?? []), resource] }),
    };
    const output = await untilAborted(tool.run(input, context), signal);
    return {
      status: 'done',
      ...bounded(typeof output === 'string' ? output : JSON.stringify(output), attempt.roomLeft),
      ...effects,
    };
  } catch (error) {
    const unsure = tool.effect === 'read' ? '' : ' Some of it may have been done: look before you try again.';
    if (attempt.signal.aborted)
      return { status: 'cancelled', ...bounded(`It was stopped.${unsure}`), ...effects };
    if (!budget.signal.aborted) return { ...failed(publicError(error, parts.platform.log)), ...effects };
    const text = `${tool.name} timed out after ${budget.ms / 1000} s.${unsure}`;
    return { status: 'timed_out', ...bounded(text), ...effects };
  } finally {
    budget.end();
  }
}

function budgetOf(
  { platform }: ToolParts,
  tool: Tool,
  input: Record<string, unknown>,
  attempt: Attempt,
): number {
  const asked = typeof input.timeout_ms === 'number' ? input.timeout_ms : undefined;
  if (asked !== undefined) return Math.min(asked, attempt.longestMs ?? LONGEST_MS);
  return attempt.timeoutMs ?? tool.timeoutMs ?? platform.config.agentToolTimeoutDefault;
}

export function operationsAs(
  { platform, registry }: ToolParts,
  caller: Caller,
  signal: AbortSignal,
): CallOperation {
  const context = { signal, address: '', origin: platform.url, setSession(): void {} };
  return async (operation, input) => {
    signal.throwIfAborted();
    const answer = await registry.invoke(operation, input, caller, { ...context, upload: Readable.from([]) });
    return answer as Answer<typeof operation>;
  };
}

export function failed({ status, code, message, remedy, details }: AetherError): ToolResult {
  const isForModel = details && code !== 'invalid_input';
  const text = [message, remedy, isForModel && JSON.stringify(details)].filter(Boolean).join('\n');
  return { status: status === 403 ? 'refused' : 'failed', ...bounded(text) };
}

/** Providers refuse half a character, which an outside server may send. */
function bounded(given: string, room = Infinity): Pick<ToolResult, 'text' | 'cut'> {
  const text = given.toWellFormed();
  const length = Math.min(room, MAX_RESULT_LENGTH);
  if (text.length <= length) return { text, cut: false };
  const note = `[Cut: this is the first ${length} of ${text.length} characters. Ask for less at a time.]`;
  return { text: `${shortened(text, length)}\n${note}`, cut: true };
}

/** A tool that does not heed its signal must not hold up the turn. */
async function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  const over = new AbortController();
  const giveUp = async (): Promise<never> => {
    if (!signal.aborted) await once(signal, 'abort', { signal: over.signal });
    await delay(GRACE_MS, undefined, { signal: over.signal });
    throw new AetherError('cancelled', 'The tool was given up on.');
  };
  return Promise.race([work, giveUp()]).finally(() => over.abort());
}

class Budget {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  #timer: NodeJS.Timeout | undefined;
  ms = 0;

  start(ms: number): void {
    this.ms = ms;
    if (Number.isFinite(ms)) this.#timer = setTimeout(() => this.#controller.abort(), ms);
  }

  async pausedFor(waiting: Promise<void>): Promise<void> {
    this.end();
    await waiting;
    this.start(this.ms);
  }

  end(): void {
    clearTimeout(this.#timer);
  }
}
