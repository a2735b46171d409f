import { notFound } from '../../../common/errors.ts';
import type { Token } from '../../../common/operations/accounts.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import {
  type Caller,
  DAY,
  type Handler,
  implement,
  iso,
  MEMBER,
  type Platform,
  type Tx,
} from '../../platform/index.ts';
import { recheckAccess } from '../recheck.ts';
import { type Credential, issueCredential } from './credentials.ts';

export function tokenOf(credential: Credential): Token {
  return {
    id: credential.id,
    name: credential.name,
    createdAt: iso(credential.created_at),
    lastUsedAt: iso(credential.last_used_at),
    expiresAt: iso(credential.expires_at),
  };
}

/** A token that expires must not be a way to one that lasts longer. */
export async function expiryOfToken(tx: Tx, { credentialId }: Caller): Promise<number> {
  const token = await tx
    .selectFrom('credentials')
    .select('expires_at')
    .where('id', '=', credentialId)
    .where('kind', '=', 'token')
    .executeTakeFirst();
  return token?.expires_at ?? Infinity;
}

export function tokenHandlers(platform: Platform): Handler[] {
  const { store, now } = platform;
  return [
    implement(operations.tokens.create, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input: { name, expiresInDays }, caller, transact, audit }) {
        audit({ name });
        const credential = await transact(async (tx) => {
          const lifeMs = Math.min(
            (expiresInDays ?? Infinity) * DAY,
            (await expiryOfToken(tx, caller)) - now(),
          );
          return issueCredential(
            tx,
            caller,
            { kind: 'token', name, lifeMs: lifeMs < Infinity ? lifeMs : undefined },
            now(),
          );
        });
        return { ...tokenOf(credential), token: credential.secret };
      },
    }),

    implement(operations.tokens.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ caller }) {
        const rows = await store.db
          .selectFrom('credentials')
          .selectAll()
          .where((where) => where.and({ kind: 'token', org_id: caller.orgId, user_id: caller.userId }))
          .orderBy('id', 'desc')
          .execute();
        return { items: rows.map(tokenOf) };
      },
    }),

    implement(operations.tokens.revoke, {
      effect: 'destroy',
      needs: () => MEMBER,
      run: ({ input, caller, transact, audit }) =>
        transact(async (tx) => {
          const revoked = await tx
            .deleteFrom('credentials')
            .where((where) =>
              where.and({ id: input.id, kind: 'token', org_id: caller.orgId, user_id: caller.userId }),
            )
            .returning('name')
            .executeTakeFirstOrThrow(() => notFound('token'));
          audit(revoked);
          recheckAccess(platform, tx, caller.orgId);
          return DONE;
        }),
    }),
  ];
}
