import { AetherError } from '../../common/errors.ts';
import type { Connection, ConnectionInput } from '../../common/operations/connectors.ts';

export interface Credentials extends Connection {
  password: string;
}

const DEFAULTS = {
  port: 5432,
  tls: 'prefer',
  caCertificate: '',
  readOnly: false,
  timeoutSeconds: 300,
  password: '',
} as const;

/** The settings that decide who receives the password. */
const TARGET_FIELDS = ['host', 'port', 'database', 'user', 'tls', 'caCertificate'] as const;

const TLS_OF_SSLMODE = new Map<string, Connection['tls']>([
  ['disable', 'disable'],
  ['allow', 'prefer'],
  ['prefer', 'prefer'],
  ['require', 'require'],
  ['verify-ca', 'verify-full'],
  ['verify-full', 'verify-full'],
]);

/** Others, such as `options`, would change what queries mean if they were passed over. */
const KNOWN_PARAMETERS = new Set([
  'sslmode',
  'user',
  'password',
  'application_name',
  'connect_timeout',
  'channel_binding',
  'pgbouncer',
]);

/** Never repeats the URL, which may hold a password. */
function badUrl(fault: string): AetherError {
  return new AetherError('invalid_input', `url: ${fault}.`, {
    remedy:
      'Write postgres://user:password@host:5432/database, with characters such as # / ? % in the password percent-encoded.',
  });
}

function decoded(part: string): string | undefined {
  try {
    const text = decodeURIComponent(part);
    if (!text.includes('\0')) return text || undefined;
  } catch {
    throw badUrl('has a % that is not followed by the code of a character');
  }
  throw badUrl('has a NUL character');
}

function fromUrl(text: string): Partial<Credentials> {
  if (!/^postgres(ql)?:\/\//i.test(text)) throw badUrl('must start with postgres:// or postgresql://');
  if (!URL.canParse(text)) throw badUrl('is not a valid URL');
  const url = new URL(text);
  if (!url.hostname || url.hash || url.pathname.includes('@'))
    throw badUrl('does not name a host where one is expected');
  const unknown = [...url.searchParams.keys()].find((key) => !KNOWN_PARAMETERS.has(key));
  if (unknown !== undefined)
    throw badUrl(`has a parameter that is not supported${/^\w+$/.test(unknown) ? `, ${unknown}` : ''}`);
  const sslmode = url.searchParams.get('sslmode');
  const tls = sslmode === null ? undefined : TLS_OF_SSLMODE.get(sslmode);
  if (sslmode !== null && !tls)
    throw badUrl(`sslmode must be one of ${[...TLS_OF_SSLMODE.keys()].join(', ')}`);
  const user = decoded(url.username) ?? url.searchParams.get('user') ?? undefined;
  return {
    host: url.hostname.replace(/^\[(.*)\]$/, '$1'),
    port: Number(url.port) || DEFAULTS.port,
    database: decoded(url.pathname.slice(1)) ?? user,
    user,
    password: decoded(url.password) ?? url.searchParams.get('password') ?? undefined,
    tls,
  };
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
  const { host, database, user, ...rest } = { ...DEFAULTS, ...saved, ...given };
  if (!host || !database || !user) {
    const missing = Object.entries({ host, database, user }).filter(([, value]) => !value);
    throw new AetherError(
      'invalid_input',
      `The connection has no ${missing.map(([field]) => field).join(' or ')}.`,
      {
        remedy: 'Give a URL such as postgres://user:password@host:5432/database, or each of those fields.',
      },
    );
  }
  const credentials = { host, database, user, ...rest };
  const changed = TARGET_FIELDS.find((field) => saved?.[field] !== credentials[field]);
  if (changed && saved?.password && given.password === undefined) {
    throw new AetherError('invalid_input', `password: must be given again when ${changed} changes.`, {
      remedy: 'A saved password is sent only where it was saved for.',
      details: { faults: [{ field: 'password', message: `must be given again when ${changed} changes` }] },
    });
  }
  return { credentials, isNewTarget: changed !== undefined };
}
