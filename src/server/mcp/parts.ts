import type { Context } from 'hono';
import type { Gate, HttpEnv, Platform, Registry } from '../platform/index.ts';

export interface McpParts {
  platform: Platform;
  gate: Gate;
  registry: Registry;
}

export type HttpContext = Context<HttpEnv>;

/** The address by which clients know this server. It is also the OAuth issuer. */
export function originOf({ config }: Platform, { req }: HttpContext): string {
  return config.publicUrl ?? new URL(req.url).origin;
}
