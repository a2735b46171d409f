// What went wrong with a request to a model, and whether to try it again.
import { APICallError } from '@ai-sdk/provider';
import { AetherError, hasCode, messageOf } from '../../common/errors.ts';
import type { Endpoint } from './records.ts';

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 60_000;
const MAX_QUOTED_LENGTH = 500;
const OVERFLOW = /prompt is too long|context[_ ](length|window|size)|maximum context/i;

const REFUSALS = {
  length: OVERFLOW,
  reasoning: /signature|encrypted.content|reasoning_content|thinking.{0,2} block/i,
  images: /image|multi-?modal|request_too_large|request exceeds the maximum/i,
};
export type Refusal = keyof typeof REFUSALS;

/** Ollama and llama.cpp answer 500 to an image that their model cannot see. */
const REFUSING_STATUSES = [400, 413, 422, 500];

/** What providers send inside a stream that has already answered 200. */
const PASSING_TYPES = ['overloaded_error', 'api_error', 'rate_limit_error', 'server_error'];

const REMEDIES: Record<number, string> = {
  400: 'If this happens in a new chat too, an org admin should test the model in Settings.',
  401: "An org admin should check the model's key in Settings.",
  403: "An org admin should check the model's key in Settings.",
  404: "An org admin should check the model's name, and its address, which usually ends in /v1.",
  429: 'Try again in a while. If this lasts, check the plan with the provider.',
};

function statusOf(error: unknown): number | undefined {
  return APICallError.isInstance(error) && error.statusCode !== 200 ? error.statusCode : undefined;
}

export function refusalIn(error: unknown): Refusal | undefined {
  if (!REFUSING_STATUSES.includes(statusOf(error) ?? 0)) return undefined;
  const said = saidIn(error);
  return (Object.keys(REFUSALS) as Refusal[]).find((refusal) => REFUSALS[refusal].test(said));
}

/** The libraries know one shape of error, and for any other give only the name of the status. */
function saidIn(error: unknown): string {
  const { data, responseBody = '' } = APICallError.isInstance(error) ? error : {};
  if (data === undefined && responseBody.startsWith('{')) return responseBody;
  return String((error as { message?: unknown } | null)?.message ?? messageOf(error));
}

/** Undefined if trying again would not help. */
export function waitAfter(error: unknown, attempt: number): number | undefined {
  const status = statusOf(error) ?? 0;
  const type = String((error as { type?: unknown } | null)?.type);
  const wasReset =
    hasCode(error, 'connection_failed') && (error.cause as { code?: string }).code === 'ECONNRESET';
  if (status !== 429 && status < 500 && !PASSING_TYPES.includes(type) && !wasReset) return undefined;
  const asked = Number((error as APICallError).responseHeaders?.['retry-after'] ?? Number.NaN) * 1000;
  const waitMs = asked >= 0 ? asked : FIRST_WAIT_MS * 2 ** attempt * (1 + Math.random() / 2);
  return waitMs <= LONGEST_WAIT_MS ? Math.round(waitMs) : undefined;
}

export function failureOf({ name, apiKey }: Endpoint, error: unknown): AetherError {
  if (error instanceof AetherError) return error;
  const status = statusOf(error);
  const said = saidIn(error);
  const quoted = (apiKey ? said.replaceAll(apiKey, '(the key)') : said).slice(0, MAX_QUOTED_LENGTH);
  if (status === undefined) {
    return new AetherError('connection_failed', `The reply of ${name} broke off: ${quoted}`, {
      remedy: 'Nothing in it was carried out. Ask it to go on.',
    });
  }
  const message = `${name} answered ${status}${quoted && `: ${quoted}`}`;
  return OVERFLOW.test(said)
    ? new AetherError('too_large', message, {
        remedy: "Start a new chat, or have an admin correct the model's context size.",
      })
    : new AetherError('connection_failed', message, { remedy: REMEDIES[status] ?? 'Try again in a while.' });
}
