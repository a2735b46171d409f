import { existsSync, readFileSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { AetherError } from '../common/errors.ts';

export interface Login {
  /** The server's origin, with no slash at the end. */
  url: string;
  token: string;
}

const DEFAULT_URL = 'http://127.0.0.1:8088';

function loginFile(): string {
  return join(process.env.AETHER_CONFIG_DIR || join(homedir(), '.config', 'aether'), 'login.json');
}

export function savedLogin(): (Login & { caFile?: string }) | undefined {
  if (!existsSync(loginFile())) return undefined;
  try {
    return JSON.parse(readFileSync(loginFile(), 'utf8'));
  } catch (cause) {
    throw new AetherError('bad_config', `Cannot read the saved login in ${loginFile()}.`, {
      remedy: 'Remove that file and run `aether login`.',
      cause,
    });
  }
}

export async function saveLogin(login: Login): Promise<void> {
  const saved = { ...login, caFile: caFileOf(login.url) };
  await mkdir(dirname(loginFile()), { recursive: true, mode: 0o700 });
  await writeFile(`${loginFile()}.new`, `${JSON.stringify(saved, null, 2)}\n`, { mode: 0o600 });
  await rename(`${loginFile()}.new`, loginFile());
}

/** The file of the authority that vouches for a server: `AETHER_CA_FILE`, or what that was at the login to it. */
export function caFileOf(url: string): string | undefined {
  if (!url.startsWith('https:')) return undefined;
  if (process.env.AETHER_CA_FILE) return resolve(process.env.AETHER_CA_FILE);
  const saved = savedLogin();
  return saved?.url === url ? saved.caFile : undefined;
}

export function forgetLogin(): Promise<void> {
  return rm(loginFile(), { force: true });
}

/** The server to talk to: the one given, else `AETHER_URL`, else the saved one, else the one on this machine. */
export async function serverUrl(given?: string): Promise<string> {
  const text = given || process.env.AETHER_URL || savedLogin()?.url || DEFAULT_URL;
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return new URL(text).origin;
  throw new AetherError(
    'bad_config',
    `${given ? text : 'AETHER_URL'} is not an address such as ${DEFAULT_URL}.`,
  );
}

/** The server and token in force. A saved token is only ever sent to the server that gave it out. */
export async function currentLogin(): Promise<Login> {
  const url = await serverUrl();
  const fromEnvironment = process.env.AETHER_TOKEN?.trim();
  if (fromEnvironment) return { url, token: fromEnvironment };
  const saved = savedLogin();
  if (saved?.url === url) return saved;
  throw new AetherError('unauthenticated', `You are not logged in to ${url}.`, {
    remedy: `Run \`aether login ${url}\`, or set AETHER_TOKEN.`,
  });
}
