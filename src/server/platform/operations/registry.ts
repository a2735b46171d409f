import { Readable } from 'node:stream';
import type * as z from 'zod';
import { AetherError } from '../../../common/errors.ts';
import type { InputOf, Operation } from '../../../common/operations/contract.ts';
import type { Store } from '../store/store.ts';
import type { Tx } from '../store/tables.ts';
import type { AuditRecord, Caller, Gate, Need } from './gate.ts';
import type { Answer, Call, CallContext, Handler, MemberHandler } from './handler.ts';
import { parseInput } from './input.ts';

/** Writes of the invoker's own, which commit with the operation's first transaction. */
type Alongside = (tx: Tx) => Promise<void>;

/** Runs at the end of the first transaction of each operation that writes, with what its audit entry names. */
type WrittenHook = (tx: Tx, caller: Caller, targetId: string) => Promise<void>;

/** Runs operations for every interface: parses the input, checks the needs, runs the handler and audits it. */
export class Registry {
  readonly #store: Store;
  readonly #gate: Gate;
  readonly #entries = new Map<string, { handler: Handler; input: z.ZodObject }>();
  readonly #writtenHooks: WrittenHook[] = [];

  constructor(store: Store, gate: Gate) {
    this.#store = store;
    this.#gate = gate;
  }

  add(handler: Handler): void {
    const { name, input } = handler.operation;
    if (this.#entries.has(name)) throw new Error(`${name} has two handlers.`);
    // A misspelt field is an error, not a silent default.
    this.#entries.set(name, { handler, input: input.strict() });
  }

  onWritten(hook: WrittenHook): void {
    this.#writtenHooks.push(hook);
  }

  get handlers(): Handler[] {
    return [...this.#entries.values()].map((entry) => entry.handler);
  }

  /** Calls one operation from inside another, as the same caller and with every check. */
  async callWithin<O extends Operation>(
    outer: Call,
    operation: O,
    input: InputOf<O>,
    upload: Readable = Readable.from([]),
  ): Promise<Answer<O>> {
    return (await this.invoke(operation, input, outer.caller, { ...outer, upload })) as Answer<O>;
  }

  async invoke(
    operation: Operation,
    rawInput: unknown,
    caller: Caller | undefined,
    { alongside, ...context }: CallContext & { alongside?: Alongside },
  ): Promise<unknown> {
    const entry = this.#entries.get(operation.name);
    if (!entry) throw new Error(`${operation.name} has no handler.`);
    const { handler } = entry;
    const input = parseInput(entry.input, rawInput);
    if (handler.isPublic) return handler.run({ ...context, input });
    if (!caller) throw new Error(`${operation.name} was invoked without a caller.`);

    const needs = [await handler.needs(input, caller)].flat().filter((need): need is Need => Boolean(need));
    await this.#gate.authorize(caller, needs, operation.name);
    return this.#runAudited(handler, { ...context, input, caller }, needs, alongside);
  }

  async #runAudited(
    handler: MemberHandler,
    call: Omit<Call<Record<string, unknown>>, 'transact' | 'audit'>,
    needs: Need[],
    alongside: Alongside | undefined,
  ): Promise<unknown> {
    const effect = typeof handler.effect === 'function' ? handler.effect(call.input) : handler.effect;
    const neededId = needs.find((need) => need.kind === 'resource')?.id;
    const alwaysAudited = effect !== 'read' || (call.caller.adminMode && neededId !== undefined);
    let noted: Parameters<Call['audit']>[0] | undefined;
    let recorded = false;

    const record = async (tx: Tx, outcome: AuditRecord['outcome'], result?: unknown): Promise<void> => {
      const { targetId = idIn(call.input) ?? idIn(result) ?? neededId, ...details } = noted ?? {};
      if (targetId && outcome === 'done' && effect !== 'read')
        for (const hook of this.#writtenHooks) await hook(tx, call.caller, targetId);
      await this.#gate.audit(tx, {
        actor: call.caller,
        operation: handler.operation.name,
        outcome,
        targetId,
        details,
      });
    };
    const isOwed = (): boolean => !recorded && (alwaysAudited || noted !== undefined);

    const transact: Call['transact'] = async (work) => {
      let recording = false;
      const result = await this.#store.transact(async (tx) => {
        const value = await work(tx);
        recording = isOwed();
        if (recording) await record(tx, 'done', value);
        if (recording) await alongside?.(tx);
        return value;
      });
      recorded ||= recording;
      return result;
    };
    const audit: Call['audit'] = (details) => {
      noted = { ...noted, ...details };
    };

    try {
      const answer = await handler.run({ ...call, transact, audit });
      if (isOwed()) await this.#store.transact((tx) => record(tx, 'done', answer));
      return answer;
    } catch (error) {
      const code = error instanceof AetherError ? error.code : 'internal';
      if (noted || code === 'forbidden' || code === 'address_refused') {
        audit({ error: code });
        await this.#store.transact((tx) => record(tx, isRefusal(error) ? 'refused' : 'failed'));
      }
      throw error;
    }
  }
}

function isRefusal(error: unknown): boolean {
  return error instanceof AetherError && error.status === 403;
}

function idIn(value: unknown): string | undefined {
  const id = (value as { id?: unknown } | null | undefined)?.id;
  return typeof id === 'string' ? id : undefined;
}
