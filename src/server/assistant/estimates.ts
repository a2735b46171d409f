// About how many tokens a prompt takes. Tokenisers differ, so this counts bytes, and is corrected by what was charged.
import type { Estimate } from '../../common/chats/events.ts';
import type { Entry, History } from './history.ts';
import { wordsOf } from './prompt.ts';

export const BYTES_PER_TOKEN = 3.5;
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

/** How far under the provider's count the last estimate fell; never less than 1. */
export function shortfallOf({ entries }: History): number {
  const last = entries.findLast((entry) => 'reply' in entry && entry.reply.usage && entry.reply.estimate);
  const { usage, estimate } = last && 'reply' in last ? last.reply : {};
  return usage && estimate ? Math.max(1, usage.inputTokens / totalOf(estimate)) : 1;
}
