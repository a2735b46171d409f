// Making room in a long chat: the older part is replaced by the model's own summary of it. The log keeps everything.
import type { Estimate, EventOf, Usage } from '../../common/chats/events.ts';
import { textOf } from '../../common/chats/replies.ts';
import { AetherError } from '../../common/errors.ts';
import { shortened } from '../../common/words.ts';
import { BYTES_PER_TOKEN, complete, type Endpoint } from '../models/index.ts';
import { shortfallOf, tokensIn, totalOf, weightOf } from './estimates.ts';
import type { Entry, History } from './history.ts';
import { wordsOf } from './prompt.ts';
import { SUMMARY_PROMPT } from './prompts.ts';

/** Shares of the room that a prompt has. */
const FULL = 0.85;
const KEPT = 0.25;
const SUMMARISED = 0.7;
const RESULTS = 0.4;

function roomOf({ contextTokens, maxOutputTokens }: Endpoint): number {
  return contextTokens - maxOutputTokens;
}

export function isNearlyFull(estimate: Estimate, history: History, model: Endpoint): boolean {
  return totalOf(estimate) * shortfallOf(history) > roomOf(model) * FULL;
}

/** The model as it must be, if it has found this prompt too long. */
export function shrunkTo(refused: Estimate, model: Endpoint): Endpoint {
  return { ...model, contextTokens: Math.min(model.contextTokens, totalOf(refused) + model.maxOutputTokens) };
}

/** How many characters each result of one reply may take. They are kept whole until the model has seen them. */
export function roomForResults(model: Endpoint, count: number): number {
  return Math.floor((roomOf(model) * RESULTS * BYTES_PER_TOKEN) / count);
}

/** Some servers would not refuse it, but drop its start, with the instructions. */
export function refuseOverflow(estimate: Estimate, { name, contextTokens }: Endpoint): void {
  const [total, fixed] = [totalOf(estimate), estimate.instructions + estimate.tools];
  if (total <= contextTokens) return;
  const [what, remedy] =
    fixed > contextTokens * FULL
      ? ["The assistant's instructions and tools take", 'Use an assistant with fewer tools']
      : ['With its last message, this chat takes', 'Send less at a time'];
  const [needed, held] = [total, contextTokens].map((tokens) => tokens.toLocaleString('en'));
  throw new AetherError('too_large', `${what} about ${needed} tokens, and ${name} holds ${held}.`, {
    remedy: `${remedy}, or choose a model with a larger context.`,
  });
}

/** How many of the first entries to summarise. The last is always kept whole. */
export function summarisedCount(history: History, model: Endpoint): number {
  let left = (roomOf(model) * KEPT) / shortfallOf(history);
  const { entries } = history;
  const firstTooOld = entries.findLastIndex((entry) => {
    left -= totalOf(weightOf(entry));
    return left < 0;
  });
  return Math.min(firstTooOld + 1, entries.length - 1);
}

/** A failure is returned, since it may have cost something too. */
export async function summarise(
  history: History,
  count: number,
  model: Endpoint,
  { signal, onRetry }: { signal: AbortSignal; onRetry(retry: EventOf<'retry'>): unknown },
): Promise<{ summary: EventOf<'summary'> | AetherError; usage: Usage | undefined }> {
  const passages = history.entries.slice(0, count).flatMap(passagesOf);
  if (history.summary) passages.unshift(`Summary of what came before: ${history.summary}`);
  const bytes = (roomOf(model) * SUMMARISED * BYTES_PER_TOKEN) / shortfallOf(history);
  const text = `<transcript>\n${fitted(passages, bytes).join('\n\n')}\n</transcript>`;
  const { parts, usage, failure } = await complete(model, {
    prompt: [
      { role: 'system', content: SUMMARY_PROMPT },
      { role: 'user', content: [{ type: 'text', text }] },
    ],
    tools: [],
    expected: { input: tokensIn(SUMMARY_PROMPT + text) },
    signal,
    onRetry,
  });
  if (failure) return { summary: failure, usage };
  if (textOf(parts).trim() === '') {
    const message = `This chat is too long, and ${model.name} gave no summary of it.`;
    const remedy = 'Try again, or start a new chat.';
    return { summary: new AetherError('connection_failed', message, { remedy }), usage };
  }
  const from = (history.entries[count] as Entry).seq;
  return { summary: { type: 'summary', text: textOf(parts), from }, usage };
}

function passagesOf(entry: Entry): string[] {
  if ('note' in entry) return [`Note: ${entry.note}`];
  if ('message' in entry) return [`Person: ${wordsOf(entry.message)}`];
  return entry.reply.parts.flatMap((part) => {
    if (part.type !== 'call') return part.type === 'text' ? [`Assistant: ${part.text}`] : [];
    return [
      `Assistant called ${part.tool}: ${part.input}`,
      `Result: ${entry.results.get(part.callId)?.text}`,
    ];
  });
}

/** Shortens the longest passages until all fit. */
function fitted(passages: string[], bytes: number): string[] {
  for (let longest = Math.floor(bytes); ; longest = Math.floor(longest * 0.8)) {
    const short = passages.map((passage) => shortened(passage, longest));
    if (longest === 0 || Buffer.byteLength(short.join('')) <= bytes) return short;
  }
}
