import { AetherError } from '../../common/errors.ts';
import type { Connection, ConnectionInput } from '../../common/operations/connectors.ts';
import {
  CONNECTOR_KINDS,
  type ConnectorKind,
  DEFAULT_CONNECTION,
  KINDS,
  kindOfUrl,
  usualPort,
} from '../../common/sql/connector-kinds.ts';

export interface Credentials extends Connection {
  password: string;
}

const DEFAULTS = { ...DEFAULT_CONNECTION, password: '' } as const;

/** The settings that decide who receives the password. */
const TARGET_FIELDS = ['kind', 'host', 'port', 'database', 'user', 'tls', 'caCertificate'] as const;

const SECURE: Record<string, Connection['tls']> = { true: 'verify-full', false: 'disable' };

/** How the URLs of each database's own clients ask for TLS. Any kind takes any of them. */
const TLS_PARAMETERS: Record<string, Record<string, Connection['tls']>> = {
  sslmode: {
    disable: 'disable',
    allow: 'prefer',
    prefer: 'prefer',
    require: 'require',
    'verify-ca': 'verify-full',
    'verify-full': 'verify-full',
  },
  'ssl-mode': {
    disabled: 'disable',
    preferred: 'prefer',
    required: 'require',
    verify_ca: 'verify-full',
    verify_identity: 'verify-full',
  },
  secure: SECURE,
  ssl: SECURE,
};

/** Others, such as `options`, would change what queries mean if they were passed over. */
const KNOWN_PARAMETERS = new Set([
  ...Object.keys(TLS_PARAMETERS),
  'user',
  'password',
  'application_name',
  'connect_timeout',
  'channel_binding',
  'pgbouncer',
]);

/** Never repeats the URL, which may hold a password. */
function badUrl(fault: string, kind: ConnectorKind = 'postgres'): AetherError {
  return new AetherError('invalid_input', `url: ${fault}.`, {
    remedy: `Write ${KINDS[kind].exampleUrl}, with characters such as # / ? % in the password percent-encoded.`,
  });
}

function decoded(part: string, kind: ConnectorKind): string | undefined {
  try {
    const text = decodeURIComponent(part);
    if (!text.includes('\0')) return text || undefined;
  } catch {
    throw badUrl('has a % that is not followed by the code of a character', kind);
  }
  throw badUrl('has a NUL character', kind);
}

function tlsOf(url: URL, kind: ConnectorKind): Connection['tls'] | undefined {
  const [asked, another] = Object.entries(TLS_PARAMETERS).filter(([key]) => url.searchParams.has(key));
  if (!asked) return undefined;
  const [key, modes] = asked;
  if (another) throw badUrl(`has both ${key} and ${another[0]}`, kind);
  const mode = url.searchParams.get(key)?.toLowerCase() ?? '';
  if (!Object.hasOwn(modes, mode))
    throw badUrl(`${key} must be one of ${Object.keys(modes).join(', ')}`, kind);
  return modes[mode];
}

function fromUrl(text: string): Partial<Credentials> {
  const kind = kindOfUrl(text);
  if (!kind) {
    const schemes = CONNECTOR_KINDS.flatMap((other) => KINDS[other].schemes);
    throw badUrl(`must start with one of ${schemes.map((scheme) => `${scheme}://`).join(', ')}`);
  }
  if (!URL.canParse(text)) throw badUrl('is not a valid URL', kind);
  const url = new URL(text);
  if (!url.hostname || url.hash || url.pathname.includes('@'))
    throw badUrl('does not name a host where one is expected', kind);
  const unknown = [...url.searchParams.keys()].find((key) => !KNOWN_PARAMETERS.has(key));
  if (unknown !== undefined)
    throw badUrl(`has a parameter that is not supported${/^\w+$/.test(unknown) ? `, ${unknown}` : ''}`, kind);
  const user = decoded(url.username, kind) ?? url.searchParams.get('user') ?? undefined;
  return {
    kind,
    host: url.hostname.replace(/^\[(.*)\]$/, '$1'),
    // 0 stands for the usual port, which can depend on a TLS setting given beside the URL.
    port: Number(url.port),
    database: decoded(url.pathname.slice(1), kind) ?? (kind === 'postgres' ? user : ''),
    user,
    password: decoded(url.password, kind) ?? url.searchParams.get('password') ?? undefined,
    tls: tlsOf(url, kind),
  };
}

function checkFields(connection: Connection): void {
  const { label, needs, exampleUrl, hasDatabases } = KINDS[connection.kind];
  const missing = needs.filter((field) => !connection[field]);
  if (missing.length > 0) {
    throw new AetherError('invalid_input', `The connection has no ${missing.join(' or ')}.`, {
      remedy: `Give a URL such as ${exampleUrl}, or each of those fields.`,
    });
  }
  if (connection.database && !hasDatabases)
    throw new AetherError('invalid_input', `${label} has no databases.`, { remedy: `Write ${exampleUrl}.` });
}

function withoutAbsent<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Partial<Fields>;
}

/** Applies input to what is saved, if anything is. A saved password is never carried over to another target. */
export function applyInput(
  { url, ...fields }: ConnectionInput,
  saved?: Credentials,
): { credentials: Credentials; isNewTarget: boolean } {
  const given = { ...(url && withoutAbsent(fromUrl(url.trim()))), ...withoutAbsent(fields) };
  const merged = { ...DEFAULTS, ...saved, ...given };
  const credentials = { ...merged, port: merged.port || usualPort(merged.kind, merged.tls) };
  checkFields(credentials);
  const changed = TARGET_FIELDS.find((field) => saved?.[field] !== credentials[field]);
  if (changed && saved?.password && given.password === undefined) {
    throw new AetherError('invalid_input', `password: must be given again when ${changed} changes.`, {
      remedy: 'A saved password is sent only where it was saved for.',
      details: { faults: [{ field: 'password', message: `must be given again when ${changed} changes` }] },
    });
  }
  return { credentials, isNewTarget: changed !== undefined };
}
