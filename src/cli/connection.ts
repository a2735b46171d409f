import { type Api, createClient, type Server } from '../common/operations/client.ts';
import { routesOf } from '../common/operations/contract.ts';
import { VERSION, VERSION_HEADER } from '../common/version.ts';
import { authorityOf } from './authority.ts';
import { printable, say } from './output.ts';
import { currentLogin, type Login } from './saved-login.ts';

export interface Connection extends Login {
  api: Api;
}

/**
 * Node's `fetch` gives up on an answer after five minutes, which a query or an import may rightly pass. Its settings for
 * that, and for whom it trusts, are on the dispatcher, which exists once something has touched `Headers`.
 */
function setUpFetch(ca: Buffer | undefined): void {
  const key = Symbol.for('undici.globalDispatcher.1');
  new Headers();
  const Dispatcher = Reflect.get(globalThis, key)?.constructor;
  if (Dispatcher?.name === 'Agent')
    Reflect.set(globalThis, key, new Dispatcher({ headersTimeout: 0, bodyTimeout: 0, connect: { ca } }));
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
  const ca = authorityOf(url);
  setUpFetch(ca);
  const headers = token ? { authorization: `Bearer ${token}` } : undefined;
  return { url, ca, headers, onAnswer: warnOfOtherRelease };
}

export async function apiOf(login: { url: string; token?: string }): Promise<Api> {
  const { operations } = await import('../common/operations/index.ts');
  return createClient(serverOf(login), routesOf(operations));
}

/** The typed client for the login in force. */
export async function connect(): Promise<Connection> {
  const login = await currentLogin();
  return { ...login, api: await apiOf(login) };
}
