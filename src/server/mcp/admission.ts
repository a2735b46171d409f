// Who is calling the MCP endpoint, and how much they were allowed.
import { AetherError, hasCode } from '../../common/errors.ts';
import { SCOPES, type Scope } from '../../common/mcp/scopes.ts';
import type { Caller } from '../platform/index.ts';
import { holderOf } from './oauth/grants.ts';
import { type HttpContext, type McpParts, originOf } from './parts.ts';

const PERSONAL_TOKEN = 'aether_tok_';

export interface Admitted {
  caller: Caller;
  scopes: readonly Scope[];
  /** The id of the personal token, or of the OAuth grant. */
  accessId: string;
  /** The name under which the member allowed it, if it came through OAuth. */
  appName?: string;
}

/** Only a bearer token counts. A browser would send its cookie without the person's knowing. */
function bearerOf({ req }: HttpContext): string | undefined {
  return req.header('authorization')?.match(/^bearer +(\S+)$/i)?.[1];
}

export async function admit(
  { platform, gate }: McpParts,
  context: HttpContext,
): Promise<Admitted | undefined> {
  const token = bearerOf(context);
  if (token === undefined) return undefined;
  if (!token.startsWith(PERSONAL_TOKEN)) {
    const at = { origin: originOf(platform, context), path: context.req.path };
    return platform.config.mcpOauthEnabled ? holderOf(platform, token, at) : undefined;
  }
  try {
    const caller = await gate.authenticate(token, context.env.incoming);
    return { caller: { ...caller, adminMode: false }, scopes: SCOPES, accessId: String(caller.credentialId) };
  } catch (error) {
    if (hasCode(error, 'unauthenticated')) return undefined;
    throw error;
  }
}

/** The 401 from which a client learns where to sign in (RFC 9728). */
export function challenge({ platform }: McpParts, context: HttpContext): AetherError {
  const hasToken = bearerOf(context) !== undefined;
  const metadata = `${originOf(platform, context)}/.well-known/oauth-protected-resource${context.req.path}`;
  const fields = [
    'realm="Aether"',
    ...(hasToken ? ['error="invalid_token"'] : []),
    ...(platform.config.mcpOauthEnabled
      ? [`resource_metadata="${metadata}"`, `scope="${SCOPES.join(' ')}"`]
      : []),
  ];
  context.header('www-authenticate', `Bearer ${fields.join(', ')}`);
  return new AetherError(
    'unauthenticated',
    hasToken ? 'This token is unknown, expired, revoked or meant for another address.' : 'MCP needs a token.',
    { remedy: 'Make a personal token in Settings, and send it as `Authorization: Bearer`.' },
  );
}
