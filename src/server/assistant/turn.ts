// One turn: ask the model, run the tools that it calls, and ask again until it has no more to do.
import type { ChatEvent, LoggedEvent, ToolCall, ToolResult } from '../../common/chats/events.ts';
import { MAX_STEPS } from '../../common/chats/limits.ts';
import { argumentsOf, callsOf, textOf } from '../../common/chats/replies.ts';
import { AetherError } from '../../common/errors.ts';
import { callerFor } from '../access/index.ts';
import { contentTypeOf } from '../attachments/index.ts';
import { type Completion, chooseModel, complete, type Endpoint } from '../models/index.ts';
import { type Caller, digestOf } from '../platform/index.ts';
import { failed, performTool } from '../tools/index.ts';
import { charge } from './charging.ts';
import type { Chats } from './chats.ts';
import { Concessions } from './concessions.ts';
import type { Deltas } from './deltas.ts';
import { awaitApproval, type Calling } from './dialogue.ts';
import type { Ending } from './ending.ts';
import { type Equipment, equip } from './equipment.ts';
import { estimateOf, expectedOf, scaledTo } from './estimates.ts';
import { type History, historyOf } from './history.ts';
import { append, type ChatRow, dropDeltas, readChat, readEvents, type Writer } from './log.ts';
import type { Parts } from './parts.ts';
import { type Image, promptOf } from './prompt.ts';
import {
  isNearlyFull,
  refuseOverflow,
  roomForResults,
  shrunkTo,
  summarise,
  summarisedCount,
} from './summarising.ts';

export interface TurnParts extends Parts {
  chats: Chats;
  deltas: Deltas;
}

export class Turn {
  readonly #parts: TurnParts;
  readonly #writer: Required<Writer>;
  readonly #signal: AbortSignal;
  readonly #log: LoggedEvent[] = [];
  readonly #images = new Map<string, Image | undefined>();
  readonly #concessions = new Concessions();
  #equipment: Equipment | undefined;
  #callId = '';
  #steps = 0;
  /** The last event that the model has seen. */
  through = 0;

  constructor(parts: TurnParts, writer: Required<Writer>, signal: AbortSignal) {
    this.#parts = parts;
    this.#writer = writer;
    this.#signal = signal;
  }

  /** Can be called again after `done`, for a message that came at the last moment. */
  async run(): Promise<Ending> {
    while (this.#steps++ < MAX_STEPS) {
      const { model, ...completion } = await this.#ask();
      this.#signal.throwIfAborted();
      if (await this.#concede(completion)) continue;
      const { parts, isCut, failure } = completion;
      if (failure) throw failure;
      if (isCut) return { outcome: 'cut' };
      const calls = callsOf(parts);
      if (calls.length === 0 && this.#steps === 1 && textOf(parts).trim() === '')
        throw new AetherError('connection_failed', `${model.name} answered with nothing.`, {
          remedy: 'Try again, or choose another model.',
        });
      if (calls.length === 0) return { outcome: 'done' };
      const room = roomForResults(model, calls.length);
      for (const call of calls) {
        const result = { type: 'result', callId: call.callId, ...(await this.#perform(call, room)) } as const;
        await this.#record(result, call === calls.at(-1) && this.#steps < MAX_STEPS);
        this.#signal.throwIfAborted();
      }
    }
    return { outcome: 'step_limit' };
  }

  async #ask(): Promise<Completion & { model: Endpoint }> {
    const { platform, deltas } = this.#parts;
    const chat = await readChat(platform.store.db, this.#writer.chatId);
    this.#equipment ??= await this.#equip(chat);
    const { persona, instructions, tools, definitions, fixed, digest } = this.#equipment;
    const model = await chooseModel(platform, chat.org_id, [chat.model_id, persona.modelId]);
    const history = await this.#historyThatFits(chat, model, fixed);
    const estimate = estimateOf(fixed, history);
    refuseOverflow(estimate, model);
    const basis = digestOf([model.id, model.model, model.images, digest].join()).slice(0, 16);
    const isBegun = this.#log.at(-1)?.event.type === 'step';
    const stepSeq = isBegun ? this.through : await this.#append({ type: 'step', through: this.through });
    const completion = await complete(model, {
      prompt: await promptOf(instructions, history, {
        image: async (name, seq) =>
          model.images && seq > this.#concessions.imagesAfter ? this.#image(name) : undefined,
        basis: this.#concessions.sendsReasoning ? basis : undefined,
      }),
      expected: expectedOf(estimate, history),
      tools: definitions,
      effort: model.efforts.find((effort) => effort === chat.effort),
      signal: this.#signal,
      onDelta: (delta) => deltas.add(this.#writer, delta),
      onRetry: (retry) => this.#append(retry),
    });
    await deltas.forget(this.#writer);
    const { usage } = completion;
    const parts = completion.parts.map((part) =>
      part.type === 'call' ? { ...part, title: tools.get(part.tool)?.title } : part,
    );
    await platform.store.transact(async (tx) => {
      const set = { estimate: JSON.stringify(scaledTo(estimate, usage?.inputTokens ?? 0)) };
      await append(
        platform,
        tx,
        this.#writer,
        [{ type: 'reply', parts, modelId: model.id, basis, usage, estimate }],
        { set },
      );
      await dropDeltas(tx, chat.id, stepSeq);
      await charge(platform, tx, chat, model, usage);
    });
    return { ...completion, model };
  }

  /** Whether to ask again, without what the provider refused. */
  async #concede({ refusal, failure }: Completion): Promise<boolean> {
    if (!failure) this.#concessions.isOverfull = false;
    if (!refusal || !this.#concessions.make(refusal, historyOf(this.#log))) return false;
    if (refusal === 'images')
      await this.#append({ type: 'note', text: `Images are left out of this turn. ${failure?.message}` });
    return true;
  }

  async #equip(chat: ChatRow): Promise<Equipment> {
    const turn = { signal: this.#signal, calling: (): Calling => this.#calling() };
    const equipment = await equip(this.#parts, chat, await this.#callerOf(chat), turn);
    for (const text of equipment.notes) await this.#append({ type: 'note', text });
    return equipment;
  }

  async #history(): Promise<History> {
    this.#log.push(
      ...(await readEvents(this.#parts.platform.store.db, this.#writer.chatId, { after: this.through })),
    );
    this.through = this.#log.at(-1)?.seq ?? 0;
    return historyOf(this.#log);
  }

  async #historyThatFits(chat: ChatRow, model: Endpoint, fixed: Equipment['fixed']): Promise<History> {
    const { platform } = this.#parts;
    const history = await this.#history();
    const { isOverfull } = this.#concessions;
    if (!isOverfull && !isNearlyFull(estimateOf(fixed, history), history, model)) return history;
    const assumed = isOverfull ? shrunkTo(estimateOf(fixed, history), model) : model;
    const count = summarisedCount(history, assumed);
    if (count <= 0) return history;
    const onRetry = (retry: ChatEvent): Promise<number> => this.#append(retry);
    const { summary, usage } = await summarise(history, count, assumed, { signal: this.#signal, onRetry });
    await platform.store.transact(async (tx) => {
      if (!(summary instanceof AetherError)) await append(platform, tx, this.#writer, [summary]);
      await charge(platform, tx, chat, model, usage);
    });
    if (summary instanceof AetherError) throw summary;
    return this.#history();
  }

  async #perform(call: ToolCall, roomLeft: number): Promise<ToolResult> {
    const { tools, persona } = this.#equipment as Equipment;
    const tool = tools.get(call.tool);
    if (!tool) {
      const remedy = `The tools are: ${[...tools.keys()].join(', ')}.`;
      return failed(new AetherError('not_found', `There is no tool ${call.tool}.`, { remedy }));
    }
    const input = argumentsOf(call);
    if (!input) {
      const remedy = 'Call it again with arguments that follow its schema.';
      return failed(
        new AetherError('malformed_json', 'The arguments were not a JSON object, so nothing was done.', {
          remedy,
        }),
      );
    }
    this.#callId = call.callId;
    const caller = await this.#callerOf(await readChat(this.#parts.platform.store.db, this.#writer.chatId));
    return performTool(this.#parts, tool, input, {
      caller: { ...caller, sharedOnly: persona.sharedOnly },
      signal: this.#signal,
      approve: (approval) => awaitApproval(this.#parts, this.#calling(), approval),
      timeoutMs: persona.timeouts?.[tool.name],
      roomLeft,
    });
  }

  /** Commits are most of what a step costs, so the next one begins in that of the last result. */
  #record(result: ChatEvent, beginsStep: boolean): Promise<void> {
    const { platform } = this.#parts;
    return platform.store.transact(async (tx) => {
      const through = await append(platform, tx, this.#writer, [result]);
      if (beginsStep && !this.#signal.aborted)
        await append(platform, tx, this.#writer, [{ type: 'step', through }]);
    });
  }

  #calling(): Calling {
    return { ...this.#writer, callId: this.#callId, through: this.through, signal: this.#signal };
  }

  /** Looked up each time: the member may have left, or lost a role, since the turn began. */
  async #callerOf(chat: ChatRow): Promise<Caller> {
    const caller = await callerFor(this.#parts.platform.store.db, {
      userId: chat.owner_id,
      orgId: chat.org_id,
    });
    if (!caller) throw new AetherError('forbidden', "The chat's owner has left the org.");
    return { ...caller, via: { name: chat.assistant_name, chatId: chat.id } };
  }

  async #image(name: string): Promise<Image | undefined> {
    if (!this.#images.has(name)) {
      const data = await this.#parts.attachments.read(this.#writer.chatId, name);
      this.#images.set(name, data && { data, mediaType: contentTypeOf(name) });
    }
    return this.#images.get(name);
  }

  #append(event: ChatEvent): Promise<number> {
    const { platform } = this.#parts;
    return platform.store.transact((tx) => append(platform, tx, this.#writer, [event]));
  }
}
