// One HTTP request, to an address that the author fixed, with fields that the model fills in.
import { MAX_RESULT_LENGTH } from '../../../common/chats/limits.ts';
import { AetherError } from '../../../common/errors.ts';
import { shortened } from '../../../common/words.ts';
import type { Config } from '../../platform/index.ts';
import { defineTool, type Tool } from '../../tools/index.ts';
import type { Parts } from '../parts.ts';
import { inputOf } from './fields.ts';
import { callOutside, type Remote, remoteOf } from './outside.ts';
import type { Stored } from './records.ts';

/** Leaves room in a tool's result for the status and for saying that it was cut. */
const ANSWER_LENGTH = MAX_RESULT_LENGTH - 1000;

export function refuseUnlisted({ toolAllowedDomains }: Config, url: string): void {
  const { hostname } = new URL(url);
  if (toolAllowedDomains.some((host) => host.toLowerCase() === hostname)) return;
  throw new AetherError('address_refused', `This server does not let webhooks call ${hostname}.`, {
    remedy: 'Whoever runs it can add that host to AETHER_TOOL_ALLOWED_DOMAINS.',
  });
}

export function webhookTool(parts: Parts, { row, settings }: Stored<'webhook'>): Tool {
  const { name, description, url, method, fields, timeoutMs } = settings;
  const tool = `webhook_${name}`;
  return defineTool({
    name: tool,
    title: `Call ${name}`,
    description,
    effect: 'destroy',
    timeoutMs,
    input: inputOf(fields),
    async run(input, context) {
      refuseUnlisted(parts.platform.config, url);
      const remote = remoteOf(parts.platform, row);
      const summary = `Send a ${method} request to ${remote.url.host} (${name})`;
      const send = async (): Promise<string> =>
        answerOf(remote, await request(remote, method, input, context.signal));
      return callOutside(parts, { row, remote, tool, summary, input, send }, context);
    },
  });
}

function request(remote: Remote, method: string, input: object, signal: AbortSignal): Promise<Response> {
  const url = new URL(remote.url);
  const headers = new Headers(remote.headers);
  if (method === 'GET' || method === 'DELETE') {
    for (const [name, value] of Object.entries(input)) url.searchParams.append(name, String(value));
    return remote.fetch(url, { method, headers, signal });
  }
  if (!headers.has('content-type')) headers.set('content-type', 'application/json');
  return remote.fetch(url, { method, headers, signal, body: JSON.stringify(input) });
}

async function answerOf({ url, redacted }: Remote, { ok, status, body }: Response): Promise<string> {
  let text = '';
  // More is read than is kept, so that the cut cannot leave the start of a secret unrecognised.
  for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += piece;
    if (text.length > 2 * ANSWER_LENGTH) break;
  }
  const note = text.length > ANSWER_LENGTH ? '\n[Cut: this is only the start of the answer.]' : '';
  const answer = `${url.host} answered ${status}.\n${shortened(redacted(text), ANSWER_LENGTH)}${note}`.trim();
  if (ok) return answer;
  const remedy =
    status < 400 ? 'Redirects are not followed. The webhook needs the final address.' : undefined;
  throw new AetherError('connection_failed', answer, { remedy });
}
