// Members' keys: who has which, and whom a key stands for.
import type { Selectable } from 'kysely';
import { AetherError, notFound } from '../../common/errors.ts';
import { ID_PATTERN, newId } from '../../common/ids.ts';
import { DONE, MAX_NAME_LENGTH } from '../../common/operations/fields.ts';
import { type SshKey, sshOperations } from '../../common/operations/ssh.ts';
import { environmentUserIn, SSH_USERS } from '../../common/ssh/names.ts';
import { parsePublicKey } from '../../common/ssh/public-keys.ts';
import { callerFor, expiryOfToken, recheckAccess } from '../access/index.ts';
import {
  type Caller,
  type Handler,
  implement,
  iso,
  MEMBER,
  type Platform,
  type Tables,
  type Tx,
} from '../platform/index.ts';

export type KeyRow = Selectable<Tables['ssh_keys']>;

const { ssh } = sshOperations;
const MAX_KEYS = 100;

/**
 * The key's row in the org that a user name or a resource's id leads to, or else its oldest. Undefined if nobody has
 * the key, or if it is not in the org whose environment is named.
 */
export async function findKey(
  { store, now }: Platform,
  fingerprint: string,
  target: string,
): Promise<KeyRow | undefined> {
  const all = await store.db
    .selectFrom('ssh_keys')
    .selectAll()
    .where('fingerprint', '=', fingerprint)
    .orderBy('id')
    .execute();
  const rows = all.filter((row) => (row.expires_at ?? Infinity) > now());
  if (target.startsWith(environmentUserIn('')))
    return rows.find((row) => environmentUserIn(row.org_id) === target);
  if (rows.length < 2 || !ID_PATTERN.test(target)) return rows[0];
  const resource = await store.db
    .selectFrom('resources')
    .select('org_id')
    .where('id', '=', target)
    .executeTakeFirst();
  return rows.find((row) => row.org_id === resource?.org_id) ?? rows[0];
}

/** With one org there is nothing to choose. */
export async function environmentUserOf({ store }: Platform, { userId, orgId }: Caller): Promise<string> {
  const orgs = await store.db.selectFrom('members').select('org_id').where('user_id', '=', userId).execute();
  return orgs.length > 1 ? environmentUserIn(orgId) : SSH_USERS.environment;
}

/** The key's member as they stand now, never in admin mode. Throws once the key or the member has gone. */
export async function holderOf({ store, now }: Platform, key: KeyRow): Promise<Caller> {
  const kept = await store.db
    .selectFrom('ssh_keys')
    .select('expires_at')
    .where('id', '=', key.id)
    .executeTakeFirst();
  const isValid = kept && (kept.expires_at ?? Infinity) > now();
  const caller = isValid && (await callerFor(store.db, { userId: key.user_id, orgId: key.org_id }));
  if (!caller) throw new AetherError('unauthenticated', 'Your key or your membership has been removed.');
  return caller;
}

export function keyHandlers(platform: Platform): Handler[] {
  const { store, now } = platform;
  return [
    implement(ssh.listKeys, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ caller }) {
        const own = store.db.selectFrom('ssh_keys').where((where) => where.and(ownerOf(caller)));
        return { items: (await own.selectAll().orderBy('id', 'desc').execute()).map(keyOf) };
      },
    }),

    implement(ssh.addKey, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input, caller, transact, audit }) {
        const { type, line, fingerprint, comment } = parsePublicKey(input.key);
        const name =
          input.name ??
          (comment
            .replace(/\p{Cc}/gu, ' ')
            .trim()
            .slice(0, MAX_NAME_LENGTH) ||
            type);
        audit({ name, fingerprint });
        return transact(async (tx) => {
          await store.lock(tx, 'ssh-keys');
          await makeRoom(tx, caller, fingerprint, now());
          const expiry = await expiryOfToken(tx, caller);
          const row: KeyRow = {
            ...ownerOf(caller),
            id: newId(now()),
            name,
            public_key: line,
            fingerprint,
            created_at: now(),
            last_used_at: null,
            expires_at: expiry < Infinity ? expiry : null,
          };
          await tx.insertInto('ssh_keys').values(row).execute();
          return keyOf(row);
        });
      },
    }),

    implement(ssh.removeKey, {
      effect: 'destroy',
      needs: () => MEMBER,
      run: ({ input, caller, transact, audit }) =>
        transact(async (tx) => {
          const removed = await tx
            .deleteFrom('ssh_keys')
            .where((where) => where.and({ id: input.id, ...ownerOf(caller) }))
            .returning(['name', 'fingerprint'])
            .executeTakeFirstOrThrow(() => notFound('key'));
          audit(removed);
          recheckAccess(platform, tx, caller.orgId);
          return DONE;
        }),
    }),
  ];
}

function ownerOf({ orgId, userId }: Caller): Pick<KeyRow, 'org_id' | 'user_id'> {
  return { org_id: orgId, user_id: userId };
}

/** An expired copy of the key makes way. Anything else in the way is refused. */
async function makeRoom(tx: Tx, caller: Caller, fingerprint: string, now: number): Promise<void> {
  await tx
    .deleteFrom('ssh_keys')
    .where('fingerprint', '=', fingerprint)
    .where('expires_at', '<=', now)
    .execute();
  const rows = await tx
    .selectFrom('ssh_keys')
    .selectAll()
    .where((where) => where.or([where('fingerprint', '=', fingerprint), where.and(ownerOf(caller))]))
    .execute();
  if (rows.some((row) => row.user_id !== caller.userId))
    throw new AetherError('conflict', 'Someone else uses this key.', { remedy: 'Make one of your own.' });
  const own = rows.filter((row) => row.org_id === caller.orgId);
  const same = own.find((row) => row.fingerprint === fingerprint);
  if (same) throw new AetherError('conflict', `You have added this key already, as "${same.name}".`);
  if (own.length >= MAX_KEYS)
    throw new AetherError('conflict', `You can have ${MAX_KEYS} keys.`, { remedy: 'Remove one first.' });
}

function keyOf(row: KeyRow): SshKey {
  return {
    id: row.id,
    name: row.name,
    type: row.public_key.slice(0, row.public_key.indexOf(' ')),
    fingerprint: row.fingerprint,
    createdAt: iso(row.created_at),
    lastUsedAt: iso(row.last_used_at),
    expiresAt: iso(row.expires_at),
  };
}
