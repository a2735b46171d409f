import { AetherError } from '../common/errors.ts';
import { type Api, createClient, type Server } from '../common/operations/client.ts';
import { VERSION, VERSION_HEADER } from '../common/version.ts';
import { authorityOf } from './authority.ts';
import { fetchTrusting } from './fetching.ts';
import { printable, say } from './output.ts';
import { currentLogin, type Login } from './saved-login.ts';

export interface Connection extends Login {
  api: Api;
}

let hasWarned = false;

function warnOfOtherRelease({ headers }: Response): void {
  const release = headers.get(VERSION_HEADER);
  if (hasWarned || release === null || release === VERSION) return;
  hasWarned = true;
  say(
    printable(
      `This command is Aether ${VERSION}, and the server is ${release}. Install that if something fails.`,
    ),
  );
}

/** What a WebSocket takes, too. */
type TrustedServer = Server & { ca: Buffer | undefined };

export function serverOf({ url, token }: { url: string; token?: string }): TrustedServer {
  if (token && /[^!-~]/.test(token.trim())) {
    throw new AetherError('invalid_input', 'The token holds a character that no token has.', {
      remedy: 'Copy it again, without quotes or spaces.',
    });
  }
  const ca = authorityOf(url);
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  return { url, ca, headers, fetch: fetchTrusting(ca), onAnswer: warnOfOtherRelease };
}

export async function apiOf(login: { url: string; token?: string }): Promise<Api> {
  const { ENDPOINTS } = await import('./catalog.ts');
  return createClient(serverOf(login), ENDPOINTS);
}

/** The typed client for the login in force. */
export async function connect(): Promise<Connection> {
  const login = await currentLogin();
  return { ...login, api: await apiOf(login) };
}
