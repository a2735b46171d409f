// What of a login file goes to a borrower's run, and what may come back from it.
import type { ProfileName } from './profiles.ts';

export const MAX_LOGIN_BYTES = 256 * 1024;

/** In memory, so that it is gone when the sandbox stops. */
const BORROWED = '/dev/shm/aether-login';

interface Lending {
  /** Where a borrowing run has the login, among links to the rest of the borrower's own folder. */
  folder: string;
  /** What makes the program look there. */
  env: Record<string, string>;
  /** Folders of the borrower's that must exist to be linked, so that conversations outlast the run. */
  folders: string[];
  /** The same for files, which a program creates through a link. */
  files?: string[];
  /** The part of the file that is the login, if it holds other things too. */
  only?: string[];
}

/** omp is missing: its login is in one database with its settings and history. */
export const LENDING: Partial<Record<ProfileName, Lending>> = {
  claude: {
    folder: BORROWED,
    env: { CLAUDE_CONFIG_DIR: BORROWED },
    folders: ['projects'],
    // The file also has the tokens of the lender's MCP servers.
    only: ['claudeAiOauth'],
  },
  codex: { folder: BORROWED, env: { CODEX_HOME: BORROWED }, folders: ['sessions'] },
  opencode: {
    folder: `${BORROWED}/opencode`,
    env: { XDG_DATA_HOME: BORROWED },
    folders: ['storage', 'snapshot', 'log'],
    files: ['opencode.db'],
  },
  pi: { folder: BORROWED, env: { PI_CODING_AGENT_DIR: BORROWED }, folders: ['sessions'] },
};

/** The fields that the programs change when they refresh a token. */
const RENEWABLE = /^((access|refresh|id)(_?token)?|(refreshToken)?expires(At)?|last_refresh)$/i;
const SECRET = /(^(access|refresh)|token|key)$/i;
/** pi runs a value that starts with `!` as a command, and Copilot's tokens have `;` and `=`. */
const TOKEN = /^\w[\w.~+/=:;,-]*$/;

type Fields = Record<string, unknown>;

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Undefined for what is no JSON object, such as a file that is half written. */
export function parseLogin(text: string | null): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text ?? '');
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The login in a file's text, or null if it has none. */
export function loginIn(profile: ProfileName, text: string | null): string | null {
  const only = LENDING[profile]?.only;
  const kept = Object.entries(parseLogin(text) ?? {}).filter(([key]) => !only || only.includes(key));
  return kept.length > 0 ? JSON.stringify(Object.fromEntries(kept)) : null;
}

/**
 * The lender's login with the tokens that a borrower's agent has refreshed. Nothing is added or removed, since
 * other fields can name a command to run or a server to trust.
 */
export function renewed(own: Fields, borrowed: Fields): Fields {
  const renew = (key: string, value: unknown): unknown => {
    const theirs = borrowed[key];
    if (isFields(value)) return isFields(theirs) ? renewed(value, theirs) : value;
    const isToken = typeof theirs === 'number' || (typeof theirs === 'string' && TOKEN.test(theirs));
    return RENEWABLE.test(key) && isToken && typeof theirs === typeof value ? theirs : value;
  };
  return Object.fromEntries(Object.entries(own).map(([key, value]) => [key, renew(key, value)]));
}

export function secretsIn(login: Fields): string[] {
  return Object.entries(login).flatMap(([key, value]) => {
    if (isFields(value)) return secretsIn(value);
    return typeof value === 'string' && SECRET.test(key) ? [value] : [];
  });
}
