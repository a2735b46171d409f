// About how many tokens a prompt takes. Tokenisers differ, so this counts bytes, and is corrected by what was charged.
import type { Estimate, EventOf } from '../../common/chats/events.ts';
import { BYTES_PER_TOKEN } from '../models/index.ts';
import type { Entry, History } from './history.ts';
import { wordsOf } from './prompt.ts';

const TOKENS_PER_IMAGE = 1500;

type Weight = Pick<Estimate, 'messages' | 'toolCalls' | 'toolResults'>;

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

function sum(counts: number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

export function totalOf(parts: Partial<Estimate>): number {
  return sum(Object.values(parts));
}

export function weightOf(entry: Entry): Weight {
  const none = { toolCalls: 0, toolResults: 0 };
  if ('note' in entry) return { ...none, messages: tokensIn(entry.note) };
  if ('message' in entry) {
    const { message } = entry;
    return { ...none, messages: tokensIn(wordsOf(message)) + message.images.length * TOKENS_PER_IMAGE };
  }
  const { parts } = entry.reply;
  return {
    messages: sum(parts.map((part) => (part.type === 'call' ? 0 : tokensIn(part.text)))),
    toolCalls: sum(parts.map((part) => (part.type === 'call' ? tokensIn(part.tool + part.input) : 0))),
    toolResults: sum([...entry.results.values()].map(({ text }) => tokensIn(text))),
  };
}

export function estimateOf(
  fixed: Pick<Estimate, 'instructions' | 'tools'>,
  { summary = '', entries }: History,
): Estimate {
  const weights = entries.map(weightOf);
  return {
    ...fixed,
    messages: tokensIn(summary) + sum(weights.map(({ messages }) => messages)),
    toolCalls: sum(weights.map(({ toolCalls }) => toolCalls)),
    toolResults: sum(weights.map(({ toolResults }) => toolResults)),
  };
}

/** The same shares, of the number of tokens that the provider counted. */
export function scaledTo(estimate: Estimate, inputTokens: number): Estimate {
  const factor = inputTokens / totalOf(estimate) || 1;
  const parts = Object.entries(estimate).map(([part, tokens]) => [part, Math.round(tokens * factor)]);
  return Object.fromEntries(parts);
}

function lastCounted({ entries }: History): Partial<Pick<EventOf<'reply'>, 'usage' | 'estimate'>> {
  const last = entries.findLast((entry) => 'reply' in entry && entry.reply.usage && entry.reply.estimate);
  return last && 'reply' in last ? last.reply : {};
}

/** How far under the provider's count the last estimate fell; never less than 1. */
export function shortfallOf(history: History): number {
  const { usage, estimate } = lastCounted(history);
  return usage && estimate ? Math.max(1, usage.inputTokens / totalOf(estimate)) : 1;
}

/** What a provider will count. One that has cached before is taken to have cached the last prompt. */
export function expectedOf(estimate: Estimate, history: History): { input: number; cached: number } {
  const { usage } = lastCounted(history);
  const input = totalOf(estimate) * shortfallOf(history);
  return { input, cached: usage?.cachedTokens ? Math.min(input, usage.inputTokens) : 0 };
}
