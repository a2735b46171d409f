// What webhooks and MCP servers share: a guarded way out, approval, audit, and headers that stay secret.
import { AetherError, messageOf } from '../../../common/errors.ts';
import { shortened } from '../../../common/words.ts';
import { type AuditRecord, guardedFetch, type Platform } from '../../platform/index.ts';
import type { ToolContext } from '../../tools/index.ts';
import { needOf } from '../definitions/records.ts';
import type { Parts } from '../parts.ts';
import { type AddonRow, headersOf } from './records.ts';

const OPERATION = 'addons.call';
const SHORTEST_SECRET = 8;
const MAX_QUOTED_LENGTH = 500;

export interface Remote {
  url: URL;
  headers: Record<string, string>;
  fetch: typeof fetch;
  /** A peer may repeat what it was sent, and those who use an assistant must not learn its headers. */
  redacted(text: string): string;
}

export function remoteOf(platform: Platform, row: AddonRow): Remote {
  const headers = headersOf(platform, row);
  const secrets = Object.values(headers)
    .map((value) => value.replace(/^(bearer|basic|token) +/i, ''))
    .filter((value) => value.length >= SHORTEST_SECRET)
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]);
  return {
    url: new URL(JSON.parse(row.settings).url),
    headers,
    fetch: guardedFetch(platform.guard, { platformAdmin: row.set_by_platform_admin === 1 }),
    redacted: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, '(hidden)'), text),
  };
}

export function failureOf(remote: Remote, error: unknown): AetherError {
  if (error instanceof AetherError) return error;
  const { status, cause } = error as { status?: number; cause?: unknown };
  // The MCP client wraps what its fetch throws.
  if (cause instanceof AetherError) return cause;
  const said = shortened(remote.redacted(messageOf(error)), MAX_QUOTED_LENGTH);
  const message = `${remote.url.host} ${status ? `answered ${status}` : 'failed'}: ${said}`;
  const what = status === 401 || status === 403 ? 'headers' : 'address';
  return new AetherError('connection_failed', message, {
    remedy: `If this lasts, whoever may edit the assistant should check the ${what}.`,
  });
}

interface OutsideCall {
  row: AddonRow;
  remote: Remote;
  tool: string;
  summary: string;
  input: unknown;
  send(): Promise<string>;
}

/** The call is in the audit log before it leaves, so that no crash hides it. A failure adds a second entry. */
export async function callOutside(
  { platform: { store }, gate }: Parts,
  { row, remote, tool, summary, input, send }: OutsideCall,
  { caller, approve }: ToolContext,
): Promise<string> {
  await approve({ summary, detail: JSON.stringify(input, null, 2) });
  await gate.authorize(caller, [needOf('use', row.assistant_id)], OPERATION);
  const present = await store.db
    .selectFrom('assistant_addons')
    .selectAll()
    .where('id', '=', row.id)
    .executeTakeFirst();
  if (present?.settings !== row.settings || present.sealed_headers !== row.sealed_headers) {
    throw new AetherError(
      'conflict',
      `${row.name} was changed or removed during this turn, so it was not called.`,
      {
        remedy: 'A new message takes up the change.',
      },
    );
  }
  const audit = (outcome: AuditRecord['outcome']): Promise<void> => {
    const details = { tool, host: remote.url.host };
    const record = { actor: caller, operation: OPERATION, outcome, targetId: row.assistant_id, details };
    return store.transact((tx) => gate.audit(tx, record));
  };
  await audit('done');
  try {
    return remote.redacted(await send());
  } catch (error) {
    const failure = failureOf(remote, error);
    await audit(failure.status === 403 ? 'refused' : 'failed');
    throw failure;
  }
}
