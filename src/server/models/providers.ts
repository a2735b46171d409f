// What differs between the providers' APIs.
import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAI } from '@ai-sdk/openai';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3Prompt,
  SharedV3ProviderMetadata,
} from '@ai-sdk/provider';
import type { ModelRequest } from './completion.ts';
import type { Endpoint } from './records.ts';

const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

const BETWEEN_RESULTS_AND_MESSAGE = 'I have these results, and will read your message before I go on.';

export function clientOf({ provider, baseUrl: baseURL, apiKey, model, fetch }: Endpoint): LanguageModelV3 {
  if (provider === 'openai')
    return createOpenAICompatible({ name: 'openai', baseURL, apiKey, fetch, includeUsage: true })(model);
  // Given no key, these libraries would take the one in the server's environment.
  const settings = { baseURL, apiKey: apiKey || 'none', fetch };
  return provider === 'anthropic'
    ? createAnthropic(settings)(model)
    : createOpenAI(settings).responses(model);
}

export function optionsFor(
  { provider }: Endpoint,
  { prompt, tools, effort }: ModelRequest,
): LanguageModelV3CallOptions {
  switch (provider) {
    case 'anthropic': {
      const anthropic = effort ? { effort, thinking: { type: 'adaptive', display: 'summarized' } } : {};
      return { prompt: withCacheMarks(prompt), tools, providerOptions: { anthropic } };
    }
    case 'openai':
      return { prompt: alternating(prompt), tools, providerOptions: { openai: { reasoningEffort: effort } } };
    case 'openai-responses': {
      // The library would drop the effort of a model whose name it does not know.
      const reasoning = effort ? { reasoningEffort: effort, forceReasoning: true } : {};
      // Left unsaid, `strict` is on, and makes every argument required.
      const lenient = tools.map((tool) => ({ ...tool, strict: false }));
      return { prompt, tools: lenient, providerOptions: { openai: { store: false, ...reasoning } } };
    }
  }
}

/** Anthropic caches up to a mark: here the instructions, and all that the next step will send again. Others need none. */
function withCacheMarks(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  return prompt.map((message, index) =>
    index === 0 || index === prompt.length - 1 ? { ...message, providerOptions: CACHED } : message,
  );
}

/** The templates of Mistral, Gemma and others refuse a person's message that does not follow the model's words. */
function alternating(prompt: LanguageModelV3Prompt): LanguageModelV3Prompt {
  const messages: LanguageModelV3Prompt = [];
  for (const message of prompt) {
    const last = messages.at(-1);
    if (message.role === 'user' && last?.role === 'tool')
      messages.push({ role: 'assistant', content: [{ type: 'text', text: BETWEEN_RESULTS_AND_MESSAGE }] });
    if (message.role === 'user' && last?.role === 'user')
      messages[messages.length - 1] = { role: 'user', content: [...last.content, ...message.content] };
    else messages.push(message);
  }
  return messages;
}

/** What is to be sent back with a part, under the keys by which the libraries look for it. */
export function toSendBack({
  anthropic,
  openai,
}: SharedV3ProviderMetadata = {}): SharedV3ProviderMetadata | undefined {
  if (anthropic) return { anthropic };
  // Not `itemId`: nothing is stored with OpenAI that it could name.
  const { thoughtSignature, reasoningEncryptedContent, phase } = openai ?? {};
  if (thoughtSignature) return { google: { thoughtSignature } };
  return reasoningEncryptedContent || phase ? { openai: { reasoningEncryptedContent, phase } } : undefined;
}
