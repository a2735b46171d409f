import { randomBytes, type ScryptOptions, scrypt, timingSafeEqual } from 'node:crypto';
import { promisify } from 'node:util';
import { AetherError } from '../../../common/errors.ts';
import { HOUR, MINUTE, type Platform, type RateLimit, spend } from '../../platform/index.ts';

interface Cost {
  N: number;
  r: number;
  p: number;
}

const scryptAsync = promisify<string, Buffer, number, ScryptOptions, Buffer>(scrypt);
let lastDerivation: Promise<unknown> = Promise.resolve();

/** One at a time: a burst of sign-ins would otherwise take every thread that files and the store also need. */
function derive(password: string, salt: Buffer, cost: Cost): Promise<Buffer> {
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  const key = lastDerivation.then(() => scryptAsync(password.normalize('NFKC'), salt, 32, options));
  lastDerivation = Promise.allSettled([key]);
  return key;
}

export async function hashPassword({ passwordCost }: Platform, password: string): Promise<string> {
  const cost = { N: passwordCost, r: 8, p: 3 };
  const salt = randomBytes(16);
  const key = await derive(password, salt, cost);
  return ['scrypt', cost.N, cost.r, cost.p, salt.toString('base64url'), key.toString('base64url')].join('$');
}

async function matches(
  platform: Platform,
  password: string,
  hash: string | null | undefined,
): Promise<boolean> {
  // With no account the same work is done, so that timing does not tell who has one.
  if (!hash) return hashPassword(platform, password).then(() => false);
  const [, N, r, p, salt = '', key = ''] = hash.split('$');
  const derived = await derive(password, Buffer.from(salt, 'base64url'), {
    N: Number(N),
    r: Number(r),
    p: Number(p),
  });
  return timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}

interface Attempt {
  email: string;
  password: string;
  address: string;
}

/** The narrowest comes first, so that one guesser locks out neither the account's owner nor their neighbours. */
function limitsOn({ email, address }: Attempt): RateLimit[] {
  const of = 'failed sign-ins';
  return [
    { key: `sign-in:${address}:${email}`, most: 10, windowMs: 15 * MINUTE, of },
    { key: `sign-in-from:${address}`, most: 100, windowMs: 15 * MINUTE, of },
    { key: `sign-in-as:${email}`, most: 100, windowMs: HOUR, of },
  ];
}

export interface PasswordHolder {
  userId: string;
  /** The only org that the password opens, if an admin's link set it. */
  onlyOrgId: string | null;
}

export function passwordOfOneOrg(): AetherError {
  return new AetherError('forbidden', "This password was set by an admin's link, and opens only their org.", {
    remedy: 'Reset it by email, or ask the platform admin for a link.',
  });
}

/** The user with this email and password. Failures are rate-limited. */
export async function checkPassword(platform: Platform, attempt: Attempt): Promise<PasswordHolder> {
  const { store, counters } = platform;
  // Counted before the check and refunded after it, so that guesses sent all at once are counted too.
  const limits = limitsOn(attempt);
  for (const limit of limits) await spend(counters, limit);
  const user = await store.db
    .selectFrom('users')
    .select(['id', 'password_hash', 'password_org_id'])
    .where('email', '=', attempt.email)
    .executeTakeFirst();
  if (!(await matches(platform, attempt.password, user?.password_hash)) || !user) {
    throw new AetherError('invalid_credentials', 'The email or password is wrong.');
  }
  for (const limit of limits) await counters.add(limit.key, -1, limit.windowMs);
  return { userId: user.id, onlyOrgId: user.password_org_id };
}
