// What differs between the providers' APIs.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Prompt,
  LanguageModelV3Usage,
} from '@ai-sdk/provider';
import type { Usage } from '../../common/chats/events.ts';
import type { Endpoint } from './records.ts';

/** Anthropic charges this much more for the input that it puts in its cache. */
const CACHE_WRITE_FACTOR = 1.25;
const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

export function clientOf({ provider, baseUrl: baseURL, apiKey, model, fetch }: Endpoint): LanguageModelV3 {
  // Given no key, the library would take the one in the server's environment.
  if (provider === 'anthropic') return createAnthropic({ baseURL, apiKey: apiKey || 'none', fetch })(model);
  const isOpenAi = /(^|\.)openai\.(azure\.)?com$/.test(new URL(baseURL).hostname);
  return createOpenAICompatible({
    name: 'openai',
    baseURL,
    apiKey,
    fetch,
    includeUsage: true,
    // OpenAI's reasoning models refuse the name that every compatible server knows.
    transformRequestBody: isOpenAi
      ? ({ max_tokens, ...body }) => ({ ...body, max_completion_tokens: max_tokens })
      : undefined,
  })(model);
}

/** Anthropic caches up to a mark: here the instructions, and all that the next step will send again. Others need none. */
export function withCacheMarks(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  return prompt.map((message, index) =>
    index === 0 || index === prompt.length - 1 ? { ...message, providerOptions: CACHED } : message,
  );
}

export function effortOptions(effort: string | undefined): LanguageModelV3CallOptions['providerOptions'] {
  if (effort === undefined) return undefined;
  return { anthropic: { effort, thinking: { type: 'adaptive' } }, openai: { reasoningEffort: effort } };
}

export function usageOf(endpoint: Endpoint, { inputTokens, outputTokens }: LanguageModelV3Usage): Usage {
  const [input, cached, written, output] = [
    inputTokens.total,
    inputTokens.cacheRead,
    inputTokens.cacheWrite,
    outputTokens.total,
  ].map((count = 0) => Math.max(0, Math.round(count))) as [number, number, number, number];
  const uncached = Math.max(0, input - cached) + written * (CACHE_WRITE_FACTOR - 1);
  const cost = uncached * endpoint.inputPrice + cached * endpoint.cachedPrice + output * endpoint.outputPrice;
  return { inputTokens: input, cachedTokens: cached, outputTokens: output, cost: cost / 1e6 };
}
