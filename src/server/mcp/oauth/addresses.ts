// Where a client may be sent back to, and which address a token is for.
import { MCP_PATHS } from '../../../common/mcp/paths.ts';

const LOOPBACK = /^(http:\/\/(?:127\.0\.0\.1|\[::1\]|localhost))(?::\d{1,5})?(?=[/?]|$)/;

/** Schemes that a browser handles itself, or that wrap another address, so that no app can own them. */
const BROWSERS_OWN =
  /^(https?|javascript|vbscript|data|blob|file|filesystem|about|view-source|ftp|wss?|intent|mailto|chrome.*|.*-extension|microsoft-edge.*|googlechromes?|x-safari-.*):$/;

/** HTTPS, or as RFC 8252 gives native apps: HTTP to the device itself, or a scheme of the app's own. */
export function isRedirectUri(text: string): boolean {
  if (!/^[!-~]+$/.test(text) || /[#\\]/.test(text) || !URL.canParse(text)) return false;
  const { protocol, username, password } = new URL(text);
  if (username || password) return false;
  return text.startsWith('https://') || LOOPBACK.test(text) || !BROWSERS_OWN.test(protocol);
}

export function isLocal(redirectUri: string): boolean {
  return !redirectUri.startsWith('https://');
}

/** Exact, but for the port of a loopback address, which a native app learns only when it listens. */
export function matchesRedirect(registered: string, given: string): boolean {
  return isRedirectUri(given) && registered.replace(LOOPBACK, '$1') === given.replace(LOOPBACK, '$1');
}

/** The audience that a `resource` names (RFC 8707): one of the endpoint's paths, or the origin for both. */
export function audienceOf(resource: string, origin: string): string | undefined {
  const named = URL.canParse(resource) ? new URL(resource).href.replace(/\/$/, '') : undefined;
  return ['', ...MCP_PATHS].map((path) => origin + path).find((audience) => audience === named);
}
