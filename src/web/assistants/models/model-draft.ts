// A model's settings as the text of a form.
import type { GivenModel, Model } from '../../../common/operations/models.ts';

/** A preset fills in only where a provider is. Its models and prices change too often to be listed. */
export const PRESETS = [
  { value: 'anthropic', label: 'Anthropic', provider: 'anthropic', baseUrl: 'https://api.anthropic.com/v1' },
  { value: 'openai', label: 'OpenAI', provider: 'openai-responses', baseUrl: 'https://api.openai.com/v1' },
  { value: 'ollama', label: 'Ollama', provider: 'openai', baseUrl: 'http://localhost:11434/v1' },
  { value: 'vllm', label: 'vLLM', provider: 'openai', baseUrl: 'http://localhost:8000/v1' },
] as const;

const NUMBERS = ['contextTokens', 'maxOutputTokens', 'inputPrice', 'outputPrice', 'cachedPrice'] as const;

export type TextKey = (typeof NUMBERS)[number] | 'name' | 'baseUrl' | 'model' | 'apiKey' | 'efforts';

export interface ModelDraft extends Record<TextKey, string>, Pick<Model, 'provider' | 'images'> {
  dropsKey: boolean;
}

export function draftOf(saved: Model | undefined): ModelDraft {
  const numbers = Object.fromEntries(NUMBERS.map((key) => [key, String(saved?.[key] ?? '')]));
  return {
    ...(numbers as Record<(typeof NUMBERS)[number], string>),
    name: saved?.name ?? '',
    provider: saved?.provider ?? PRESETS[0].provider,
    baseUrl: saved?.baseUrl ?? PRESETS[0].baseUrl,
    model: saved?.model ?? '',
    apiKey: '',
    dropsKey: false,
    efforts: saved?.efforts.join(', ') ?? '',
    images: saved?.images ?? true,
  };
}

export function inputOf(draft: ModelDraft): GivenModel & Pick<Model, 'name' | 'provider' | 'model'> {
  const { provider, baseUrl, model, images } = draft;
  const given = NUMBERS.filter((key) => draft[key] !== '' || key.endsWith('Price'));
  return {
    ...Object.fromEntries(given.map((key) => [key, Number(draft[key])])),
    name: draft.name.trim() || model,
    provider,
    baseUrl,
    model,
    images,
    apiKey: draft.dropsKey ? '' : draft.apiKey || undefined,
    efforts: draft.efforts
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean),
  };
}
