// One request to a model, streamed.
import { setTimeout as delay } from 'node:timers/promises';
import type {
  LanguageModelV3FunctionTool,
  LanguageModelV3Prompt,
  LanguageModelV3StreamPart,
} from '@ai-sdk/provider';
import type { EventOf, ReplyPart, Usage } from '../../common/chats/events.ts';
import type { AetherError } from '../../common/errors.ts';
import { newId } from '../../common/ids.ts';
import { BYTES_PER_TOKEN, type Counts, usageOf } from './cost.ts';
import { failureOf, type Refusal, refusalIn, waitAfter } from './failures.ts';
import { clientOf, optionsFor, toSendBack } from './providers.ts';
import type { Endpoint } from './records.ts';

const MAX_RETRIES = 5;

/** No model's longest reply comes near this, so an endpoint that passes it would never stop. */
const MAX_CHARACTERS_PER_TOKEN = 32;

/** The one form of id that every provider takes. Some give each call the same, so theirs are not used. */
const CALL_ID_LENGTH = 9;

export interface ModelRequest {
  prompt: LanguageModelV3Prompt;
  tools: LanguageModelV3FunctionTool[];
  effort?: string | undefined;
  /** About what the prompt takes. It is counted if the provider begins a reply, and never says. */
  expected?: Pick<Counts, 'input' | 'cached'>;
  signal: AbortSignal;
  onDelta?(delta: EventOf<'delta'>): void;
  /** Without it, nothing is tried twice. */
  onRetry?(retry: EventOf<'retry'>): unknown;
}

export interface Completion {
  /** Tool calls are among them only if the reply is whole, so that half of a plan is never carried out. */
  parts: ReplyPart[];
  usage?: Usage | undefined;
  /** Whether it reached the limit on tokens. */
  isCut: boolean;
  failure?: AetherError;
  /** What in the prompt the failure seems to be about. */
  refusal?: Refusal | undefined;
}

/** Never rejects, since what came before a failure is worth keeping. Look at `signal` to tell a stop from a failure. */
export async function complete(endpoint: Endpoint, request: ModelRequest): Promise<Completion> {
  for (let attempt = 0; ; attempt++) {
    const reply = new Reply(endpoint, request);
    try {
      await reply.read();
      return { parts: reply.isCut ? reply.words : reply.parts, usage: reply.usage, isCut: reply.isCut };
    } catch (error) {
      const failure = failureOf(endpoint, error);
      const refusal = reply.words.length === 0 ? refusalIn(error) : undefined;
      const mayRetry = request.onRetry && attempt < MAX_RETRIES && reply.words.length === 0 && !refusal;
      const waitMs = mayRetry && !request.signal.aborted ? waitAfter(error, attempt) : undefined;
      if (waitMs === undefined)
        return { parts: reply.words, usage: reply.usage, isCut: false, failure, refusal };
      await request.onRetry?.({ type: 'retry', reason: failure.message, waitMs });
      await Promise.allSettled([delay(waitMs, undefined, { signal: request.signal })]);
    }
  }
}

class Reply {
  readonly #endpoint: Endpoint;
  readonly #request: ModelRequest;
  readonly #parts: ReplyPart[] = [];
  #length = 0;
  #counts: Counts | undefined;
  isCut = false;

  constructor(endpoint: Endpoint, request: ModelRequest) {
    this.#endpoint = endpoint;
    this.#request = request;
  }

  get parts(): ReplyPart[] {
    return this.#parts.filter((part) => part.type === 'call' || part.text !== '' || 'metadata' in part);
  }

  get words(): ReplyPart[] {
    return this.#parts.filter((part) => part.type !== 'call' && part.text !== '');
  }

  get usage(): Usage | undefined {
    const counts = this.#counts;
    return counts && usageOf(this.#endpoint, { output: this.#length / BYTES_PER_TOKEN, ...counts });
  }

  async read(): Promise<void> {
    const { maxOutputTokens } = this.#endpoint;
    const { stream } = await clientOf(this.#endpoint).doStream({
      ...optionsFor(this.#endpoint, this.#request),
      maxOutputTokens,
      abortSignal: this.#request.signal,
    });
    this.#counts = this.#request.expected;
    let finish: string | undefined;
    for await (const part of stream as unknown as AsyncIterable<LanguageModelV3StreamPart>) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'finish') finish = this.#finish(part);
      else this.#take(part);
      if (this.#length > maxOutputTokens * MAX_CHARACTERS_PER_TOKEN) finish = 'length';
      if (finish === 'length') break;
    }
    if (finish === undefined || finish === 'error') throw new Error('the stream ended before the reply did.');
    if (finish === 'content-filter') throw new Error("the provider's filter stopped it.");
    this.isCut = finish === 'length';
  }

  /** Undefined if the library made this part up, at the end of a stream that gave no reason. */
  #finish({ finishReason, usage }: LanguageModelV3StreamPart & { type: 'finish' }): string | undefined {
    const { total: input, cacheRead: cached, cacheWrite: written } = usage.inputTokens;
    if (input !== undefined) this.#counts = { input, cached, written, output: usage.outputTokens.total };
    return finishReason.unified === 'other' && !finishReason.raw ? undefined : finishReason.unified;
  }

  #take(part: LanguageModelV3StreamPart): void {
    if ('delta' in part) this.#length += part.delta.length;
    const kept = 'providerMetadata' in part && toSendBack(part.providerMetadata);
    const metadata = kept && { metadata: kept };
    const kind = part.type.startsWith('text') ? 'text' : 'reasoning';
    switch (part.type) {
      case 'text-start':
      case 'reasoning-start':
        this.#parts.push({ type: kind, text: '', ...metadata });
        break;
      case 'text-delta':
      case 'reasoning-delta':
        Object.assign(this.#extend(kind, part.delta), metadata);
        break;
      case 'text-end':
      case 'reasoning-end':
        if (metadata) Object.assign(this.#extend(kind, ''), metadata);
        break;
      case 'tool-call': {
        const callId = newId().slice(-CALL_ID_LENGTH);
        this.#parts.push({ type: 'call', callId, tool: part.toolName, input: part.input, ...metadata });
      }
    }
  }

  #extend(kind: 'text' | 'reasoning', text: string): ReplyPart {
    const part = this.#parts.findLast(({ type }) => type === kind) as Exclude<ReplyPart, { type: 'call' }>;
    part.text += text;
    if (text !== '') this.#request.onDelta?.({ type: 'delta', kind, text });
    return part;
  }
}
