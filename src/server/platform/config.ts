import { isIP, isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import ipaddr from 'ipaddr.js';
import * as z from 'zod';
import { AetherError } from '../../common/errors.ts';
import { ATTACHMENT_CEILING_BYTES } from '../../common/operations/attachments.ts';
import { imageName, RUNTIME_NAMES } from '../../common/operations/sandboxes.ts';

const port = z
  .string()
  .refine((text) => /^\d+$/.test(text) && Number(text) <= 65535, 'must be a port number, from 0 to 65535')
  .transform(Number);

const byteCount = z
  .string()
  .regex(/^\d{1,15}$/, 'must be a number of bytes')
  .transform(Number);

const BYTE_UNITS = ['', 'k', 'm', 'g', 't'];
const SIZE = /^(\d{1,15}(?:\.\d+)?) ?([kmgt]?)(?:i?b)?$/i;

const size = z
  .string()
  .regex(SIZE, 'must be a size, such as 500M or 5G')
  .transform((text) => {
    const [, amount, unit = ''] = text.match(SIZE) ?? [];
    return Number(amount) * 1024 ** BYTE_UNITS.indexOf(unit.toLowerCase());
  });

function wholeNumber(least: number, most: number): z.ZodType<number, string> {
  const fits = (text: string): boolean => /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most;
  return z.string().refine(fits, `must be a whole number, from ${least} to ${most}`).transform(Number);
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000 };

const NOT_A_TIME = 'must be a time such as 90s or 5m';

const duration = z
  .string()
  .regex(/^\d{1,4}[sm]$/, NOT_A_TIME)
  .transform((text) => Number.parseInt(text, 10) * (UNIT_MS[text.slice(-1)] as number));

export function isHostOrRange(host: string): boolean {
  return /^[\w.-]+$/.test(host) || ipaddr.isValid(host) || ipaddr.isValidCIDR(host);
}

const hostList = z
  .string()
  .transform((text) => text.split(/[\s,]+/).filter(Boolean))
  .refine(
    (hosts) => hosts.every(isHostOrRange),
    'must be host names, addresses or CIDR ranges, with no scheme, port or wildcard',
  );

const networkList = z
  .string()
  .transform((text) => text.split(/[\s,]+/).filter(Boolean))
  .transform((items) =>
    items.map((item) => (item.includes('/') ? item : `${item}/${isIPv6(item) ? 128 : 32}`)),
  )
  .refine(
    (ranges) => ranges.every((range) => isIP(range.split('/')[0] ?? '') && ipaddr.isValidCIDR(range)),
    'must be addresses or CIDR ranges, such as 127.0.0.1 or 10.0.0.0/8',
  )
  .transform((ranges) => ranges.map((range) => ipaddr.parseCIDR(range)));

function url(protocol: RegExp, example: string): z.ZodURL {
  return z.url({ protocol, error: `must be a URL such as ${example}` });
}

const origin = url(/^https?$/, 'https://aether.example.com')
  .pipe(z.string().refine((text) => new URL(text).pathname === '/', 'must not have a path'))
  .transform((text) => new URL(text).origin);

const settings = z.object({
  dataDir: z
    .string()
    .prefault(() => join(homedir(), '.local', 'share', 'aether'))
    .transform((path) => resolve(path)),
  host: z.string().default('127.0.0.1'),
  port: port.default(8088),
  sshPort: z.union([z.literal('off'), port], 'must be a port number, or off').optional(),
  sshAddress: z
    .string()
    .refine(
      (text) => /^[\w.:[\]-]+$/.test(text) && URL.canParse(`ssh://${text}`),
      'must be a host, or a host and a port, such as ssh.example.com:2222',
    )
    .optional(),
  publicUrl: origin.optional(),
  tlsCert: z.string().optional(),
  tlsKey: z.string().optional(),
  trustedProxies: networkList.default([]),
  baseDomain: z
    .string()
    .toLowerCase()
    .regex(/^([a-z0-9-]+\.)*[a-z][a-z0-9-]*$/, 'must be a domain, such as aether.example.com')
    .optional(),
  databaseUrl: url(/^postgres(ql)?$/, 'postgres://user:password@host/database').optional(),
  redisUrl: url(/^rediss?$/, 'redis://host:6379').optional(),
  storageBackend: z.enum(['local', 's3'], 'must be local or s3').default('local'),
  s3Bucket: z.string().optional(),
  s3Endpoint: url(/^https?$/, 'https://s3.example.com').optional(),
  s3Region: z.string().default('us-east-1'),
  s3AccessKey: z.string().optional(),
  s3SecretKey: z.string().optional(),
  s3CacheSize: size.default(10 * 2 ** 30),
  drainDelay: duration.optional(),
  drainTimeout: duration.default(20_000),
  metricsToken: z.string().min(16, 'must have at least 16 characters').optional(),
  masterKey: z.string().min(32, 'must have at least 32 characters').optional(),
  smtpUrl: url(/^smtps?$/, 'smtp://user:password@host:587').optional(),
  smtpFrom: z
    .string()
    .regex(/^[^\p{Cc}]*\S@\S[^\p{Cc}]*$/u, 'must be an email address')
    .optional(),
  platformAdminEmail: z.string().trim().toLowerCase().pipe(z.email('must be an email address')).optional(),
  allowedHosts: hostList.default([]),
  outputLimitsMaxBytes: byteCount.default(2 ** 34),
  maxAttachmentBytes: wholeNumber(1, ATTACHMENT_CEILING_BYTES).default(10 * 2 ** 20),
  workers: wholeNumber(2, 256).default(8),
  workerMemoryBytes: wholeNumber(2 ** 29, 2 ** 40).default(2 ** 31),
  queryTimeoutSeconds: wholeNumber(1, 86_400).default(300),
  runtime: z.enum(RUNTIME_NAMES, `must be one of ${RUNTIME_NAMES.join(', ')}`).optional(),
  dockerSocket: z.string().startsWith('/', 'must be the whole path of a Unix socket').optional(),
  kubeconfig: z.string().optional(),
  maxRuns: wholeNumber(1, 100_000).default(128),
  maxRunsPerMember: wholeNumber(1, 100_000).default(64),
  baseImage: imageName.default('node:24-trixie-slim'),
  githubUrl: origin.default('https://github.com'),
  githubApiUrl: url(/^https?$/, 'https://github.example.com/api/v3').optional(),
  tailscaleSocket: z.string().startsWith('/', 'must be the whole path of a Unix socket').optional(),
  minFreeDisk: size.default(2 ** 30),
  checkoutTtlHours: wholeNumber(0, 8760).default(24),
  agent: z.enum(['on', 'off'], 'must be on or off').default('on'),
  agentToolTimeoutDefault: duration.refine((ms) => ms > 0, NOT_A_TIME).default(120_000),
  toolAllowedDomains: hostList
    .refine((hosts) => hosts.every((host) => !/[/:]/.test(host)), 'must be host names')
    .default([]),
  chTablePermissions: z.stringbool('must be true or false').default(false),
  mcpOauthEnabled: z.stringbool('must be true or false').default(false),
  mcpSqlTimeoutMs: wholeNumber(1000, 86_400_000).default(600_000),
  logLevel: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
});

/** The embedded store's file, in the data directory. */
export const STORE_FILE = 'aether.db';

export type Config = z.output<typeof settings>;
type Setting = keyof Config;

/** Command-line options, which override the environment. */
export interface ConfigOptions {
  data?: string;
  host?: string;
  port?: string;
  minFreeDisk?: string;
}

const OPTION_OF: Partial<Record<Setting, keyof ConfigOptions>> = {
  dataDir: 'data',
  host: 'host',
  port: 'port',
  minFreeDisk: 'minFreeDisk',
};

const SETTINGS = Object.keys(settings.shape) as Setting[];

function variableOf(setting: Setting): string {
  return `AETHER_${setting.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

export const VARIABLES = SETTINGS.map(variableOf);

/** Reads the settings. A bad value is named, but never repeated: it may hold a password. */
export function loadConfig(env: NodeJS.ProcessEnv, options: ConfigOptions = {}): Config {
  const sources = SETTINGS.map((setting) => {
    const option = OPTION_OF[setting];
    return option && options[option]
      ? { setting, label: `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}`, text: options[option] }
      : { setting, label: variableOf(setting), text: env[variableOf(setting)] || undefined };
  });
  const parsed = settings.safeParse(Object.fromEntries(sources.map(({ setting, text }) => [setting, text])));
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(
    (issue) => `${sources.find(({ setting }) => setting === issue.path[0])?.label}: ${issue.message}`,
  );
  throw new AetherError('bad_config', `${faults.join('; ')}.`, { remedy: 'Correct it, or leave it unset.' });
}
