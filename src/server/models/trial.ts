import { textOf } from '../../common/chats/replies.ts';
import { AetherError } from '../../common/errors.ts';
import { complete } from './completion.ts';
import type { Endpoint } from './records.ts';

/** A local model may first have to be loaded. */
const PATIENCE_MS = 120_000;

/** Asks as a chat would: streamed, with a tool, and at the first of the model's efforts. */
export async function tryModel(
  endpoint: Endpoint,
  signal: AbortSignal,
): Promise<{ callsTools: boolean; reply: string; durationMs: number }> {
  const startedAt = performance.now();
  const patience = AbortSignal.timeout(PATIENCE_MS);
  const { parts, failure } = await complete(endpoint, {
    prompt: [
      { role: 'system', content: 'This is a test of the connection.' },
      { role: 'user', content: [{ type: 'text', text: 'Call the tool `ready`.' }] },
    ],
    tools: [
      {
        type: 'function',
        name: 'ready',
        description: 'Says that you are ready.',
        inputSchema: { type: 'object', properties: {} },
      },
    ],
    effort: endpoint.efforts[0],
    signal: AbortSignal.any([signal, patience]),
  });
  if (patience.aborted) throw new AetherError('timed_out', `${endpoint.name} did not answer in two minutes.`);
  if (failure) throw failure;
  return {
    callsTools: parts.some(({ type }) => type === 'call'),
    reply: textOf(parts).slice(0, 200),
    durationMs: Math.round(performance.now() - startedAt),
  };
}
