// From a login in the member's environment to a connected account. Every step can be repeated.
import * as z from 'zod';
import { AetherError } from '../../common/errors.ts';
import { gitIdentityOf, type Membership, setGitIdentity } from '../access/index.ts';
import type { Tx } from '../platform/index.ts';
import { saveAccount } from './accounts.ts';
import { GitHubApi, isRefusal } from './api.ts';
import type { Home } from './home.ts';
import type { Parts } from './parts.ts';
import { fingerprintOf, KEY_FILE, readSigningKey, type SigningKey } from './signing-key.ts';

const KEYS = '/user/ssh_signing_keys';
const NEEDED_SCOPES = [['repo'], ['admin:ssh_signing_key', 'write:ssh_signing_key']];

const user = z.object({ id: z.int(), login: z.string().regex(/^[\w-]+$/) });
const listedKey = z.object({ key: z.string() });
const listedEmail = z.object({ email: z.string(), verified: z.boolean() });

export interface Login {
  token: string;
  api: GitHubApi;
  user: z.infer<typeof user>;
}

/** The login that gh has. Undefined if it has none, or one that is revoked or lacks a scope. */
export async function usableLogin(parts: Parts, home: Home, signal: AbortSignal): Promise<Login | undefined> {
  const token = await home.token();
  if (!token) return undefined;
  const api = new GitHubApi(parts, { token, signal });
  try {
    const { body, scopes } = await api.get('/user', user);
    const suffices = !scopes || NEEDED_SCOPES.every((anyOf) => anyOf.some((scope) => scopes.includes(scope)));
    return suffices ? { token, api, user: body } : undefined;
  } catch (error) {
    if (isRefusal(error, 401)) return undefined;
    throw error;
  }
}

/** Sets up the home and the account on GitHub. Gives what stores the outcome. */
export async function setUp(
  parts: Parts,
  home: Home,
  member: Membership,
  { token, api, user }: Login,
): Promise<(tx: Tx) => Promise<void>> {
  const privateKey = await home.ensureKey();
  const key = await readSigningKey(privateKey);
  await register(parts, api, key);

  const noReply = parts.site.noReplyAddressOf(user);
  const verified = await verifiedEmails(api);
  const present = await gitIdentityOf(parts.platform.store.db, member);
  // GitHub verifies a signature only if it knows the committer's address.
  const isUnknown = !present.chosen && !verified?.some((email) => email.toLowerCase() === present.email);
  const identity = isUnknown ? { name: present.name, email: noReply } : present;
  await home.setUpGit(identity);

  const account = { login: user.login, token, privateKey, fingerprint: key.fingerprint };
  return async (tx) => {
    if (isUnknown) await setGitIdentity(tx, member, identity);
    await saveAccount(parts, tx, member, { ...account, emails: verified && [noReply, ...verified] });
  };
}

async function register({ platform, site }: Parts, api: GitHubApi, key: SigningKey): Promise<void> {
  const isListed = async (): Promise<boolean> =>
    (await api.list(KEYS, z.array(listedKey))).some(
      (listed) => fingerprintOf(listed.key) === key.fingerprint,
    );
  if (await isListed()) return;
  const server = URL.parse(platform.config.publicUrl ?? '')?.host;
  let refusal = '';
  await api
    .post(KEYS, { title: server ? `Aether at ${server}` : 'Aether', key: key.publicKey }, listedKey)
    .catch((error: unknown) => {
      // It may have been added meanwhile, by this same member.
      if (!isRefusal(error, 422)) throw error;
      refusal = ` ${error.message}`;
    });
  if (await isListed()) return;
  throw new AetherError(
    'conflict',
    `The account does not list your signing key, ${key.fingerprint}.${refusal}`,
    {
      remedy: `If another account has it, remove it at ${site.url}/settings/keys, or delete ~/${KEY_FILE} to get a new one. Then connect again.`,
    },
  );
}

/** Null for a login that the member made by hand, without the scope for this. */
async function verifiedEmails(api: GitHubApi): Promise<string[] | null> {
  try {
    const emails = await api.list('/user/emails', z.array(listedEmail));
    return emails.filter(({ verified }) => verified).map(({ email }) => email);
  } catch (error) {
    if (isRefusal(error, 403, 404)) return null;
    throw error;
  }
}
