import type { Context } from 'hono';
import { arrivalOf, type Gate, type HttpEnv, type Platform, type Registry } from '../platform/index.ts';

export interface McpParts {
  platform: Platform;
  gate: Gate;
  registry: Registry;
}

export type HttpContext = Context<HttpEnv>;

/** The address by which clients know this server. It is also the OAuth issuer. */
export function originOf({ config }: Platform, { env }: HttpContext): string {
  return arrivalOf(env.incoming, config).origin;
}
