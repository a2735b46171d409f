// One turn: ask the model, run the tools that it calls, and ask again until it has no more to do.
import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type {
  ChatEvent,
  Estimate,
  LoggedEvent,
  ToolCall,
  ToolResult,
  Usage,
} from '../../common/chats/events.ts';
import { MAX_STEPS } from '../../common/chats/limits.ts';
import { argumentsOf, callsOf } from '../../common/chats/replies.ts';
import { AetherError } from '../../common/errors.ts';
import { callerFor } from '../access/index.ts';
import { contentTypeOf } from '../attachments/index.ts';
import { type Completion, chooseModel, complete, type Endpoint, recordUsage } from '../models/index.ts';
import type { Caller, Tx } from '../platform/index.ts';
import { failed, performTool, type Tool } from '../tools/index.ts';
import type { Chats } from './chats.ts';
import type { Deltas } from './deltas.ts';
import { awaitApproval, type Calling, questionTool } from './dialogue.ts';
import type { Ending } from './ending.ts';
import { estimateOf, scaledTo, tokensIn } from './estimates.ts';
import { type History, historyOf } from './history.ts';
import { append, type ChatRow, dropDeltas, readChat, readEvents, type Writer } from './log.ts';
import type { Parts, Persona } from './parts.ts';
import { findPersona } from './personas.ts';
import { type Image, promptOf } from './prompt.ts';
import { GROUND_RULES, MISSING_TOOLS, SUBAGENT_RULES } from './prompts.ts';
import { subagentTool } from './subagents.ts';
import { isNearlyFull, summarise, summarisedCount } from './summarising.ts';

export interface TurnParts extends Parts {
  chats: Chats;
  deltas: Deltas;
}

/** What stays the same from step to step. */
interface Equipment {
  persona: Persona;
  instructions: string;
  tools: Map<string, Tool>;
  definitions: LanguageModelV3FunctionTool[];
  fixed: Pick<Estimate, 'instructions' | 'tools'>;
}

export class Turn {
  readonly #parts: TurnParts;
  readonly #writer: Required<Writer>;
  readonly #signal: AbortSignal;
  readonly #log: LoggedEvent[] = [];
  readonly #images = new Map<string, Image | undefined>();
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
      const { parts, isCut, failure } = await this.#ask();
      this.#signal.throwIfAborted();
      if (failure) throw failure;
      if (isCut) return { outcome: 'cut' };
      const calls = callsOf(parts);
      if (calls.length === 0) return { outcome: 'done' };
      for (const call of calls) {
        const result = { type: 'result', callId: call.callId, ...(await this.#perform(call)) } as const;
        await this.#record(result, call === calls.at(-1) && this.#steps < MAX_STEPS);
        this.#signal.throwIfAborted();
      }
    }
    return { outcome: 'step_limit' };
  }

  async #ask(): Promise<Completion> {
    const { platform, deltas } = this.#parts;
    const chat = await readChat(platform.store.db, this.#writer.chatId);
    this.#equipment ??= await this.#equip(chat, await this.#callerOf(chat));
    const { persona, instructions, tools, definitions, fixed } = this.#equipment;
    const model = await chooseModel(platform, chat.org_id, [chat.model_id, persona.modelId]);
    const history = await this.#historyThatFits(chat, model, fixed);
    const isBegun = this.#log.at(-1)?.event.type === 'step';
    const stepSeq = isBegun ? this.through : await this.#append({ type: 'step', through: this.through });
    const completion = await complete(model, {
      prompt: await promptOf(instructions, history, model, (name) => this.#image(name)),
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
    const estimate = estimateOf(fixed, history);
    await platform.store.transact(async (tx) => {
      const set = { estimate: JSON.stringify(scaledTo(estimate, usage?.inputTokens ?? 0)) };
      await append(
        platform,
        tx,
        this.#writer,
        [{ type: 'reply', parts, modelId: model.id, usage, estimate }],
        { set },
      );
      await dropDeltas(tx, chat.id, stepSeq);
      await this.#charge(tx, chat, model, usage);
    });
    return completion;
  }

  async #equip(chat: ChatRow, caller: Caller): Promise<Equipment> {
    const persona = await findPersona(this.#parts, caller, {
      id: chat.parent_id ?? chat.id,
      assistantId: chat.assistant_id,
    });
    const isSubagent = chat.parent_id !== null;
    const own = await persona.tools(this.#signal);
    const outside = chat.listed ? await persona.outsideTools?.(this.#signal) : undefined;
    this.#signal.throwIfAborted();
    for (const text of outside?.notes ?? []) await this.#append({ type: 'note', text });
    const calling = (): Calling => this.#calling();
    const tools = isSubagent
      ? own.filter(({ effect }) => effect === 'read')
      : [
          ...own,
          ...(outside?.tools ?? []),
          ...(persona.mayAsk ? [questionTool(this.#parts, calling)] : []),
          ...(persona.mayDelegate ? [subagentTool(this.#parts, this.#parts.chats, calling)] : []),
        ];
    const instructions = [
      GROUND_RULES,
      persona.prompt,
      ...(isSubagent ? [SUBAGENT_RULES] : []),
      ...(outside?.notes.length ? [MISSING_TOOLS] : []),
    ].join('\n\n');
    const definitions = tools.map(({ name, description, inputSchema }) => ({
      type: 'function' as const,
      name,
      description,
      inputSchema: inputSchema(),
    }));
    const fixed = { instructions: tokensIn(instructions), tools: tokensIn(JSON.stringify(definitions)) };
    return {
      persona,
      instructions,
      definitions,
      fixed,
      tools: new Map(tools.map((tool) => [tool.name, tool])),
    };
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
    const count = isNearlyFull(estimateOf(fixed, history), history, model)
      ? summarisedCount(history, model)
      : 0;
    if (count <= 0) return history;
    const onRetry = (retry: ChatEvent): Promise<number> => this.#append(retry);
    const { event, usage } = await summarise(history, count, model, { signal: this.#signal, onRetry });
    await platform.store.transact(async (tx) => {
      await append(platform, tx, this.#writer, [event]);
      await this.#charge(tx, chat, model, usage);
    });
    return this.#history();
  }

  async #perform(call: ToolCall): Promise<ToolResult> {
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
    return performTool(this.#parts, tool, input, {
      caller: await this.#callerOf(await readChat(this.#parts.platform.store.db, this.#writer.chatId)),
      signal: this.#signal,
      approve: (approval) => awaitApproval(this.#parts, this.#calling(), approval),
      timeoutMs: persona.timeouts?.[tool.name],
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
    return { ...this.#writer, callId: this.#callId, signal: this.#signal };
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

  /** A subagent's usage counts for the chat that started it too. */
  async #charge(tx: Tx, chat: ChatRow, model: Endpoint, usage: Usage | undefined): Promise<void> {
    if (!usage) return;
    await tx
      .updateTable('chats')
      .set((column) => ({
        input_tokens: column('input_tokens', '+', usage.inputTokens),
        cached_tokens: column('cached_tokens', '+', usage.cachedTokens),
        output_tokens: column('output_tokens', '+', usage.outputTokens),
        cost: column('cost', '+', usage.cost),
      }))
      .where('id', 'in', [chat.id, chat.parent_id ?? chat.id])
      .execute();
    const spender = {
      orgId: chat.org_id,
      userId: chat.owner_id,
      model: model.name,
      assistant: chat.assistant_name,
    };
    await recordUsage(tx, spender, usage, this.#parts.platform.now());
  }
}
