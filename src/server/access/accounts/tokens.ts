import { notFound } from '../../../common/errors.ts';
import type { Token } from '../../../common/operations/accounts.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import { DAY, type Handler, implement, iso, MEMBER, type Platform } from '../../platform/index.ts';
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

export function tokenHandlers(platform: Platform): Handler[] {
  const { store, now } = platform;
  return [
    implement(operations.tokens.create, {
      effect: 'write',
      needs: () => MEMBER,
      async run({ input: { name, expiresInDays }, caller, transact, audit }) {
        audit({ name });
        const lifeMs = expiresInDays && expiresInDays * DAY;
        const credential = await transact((tx) =>
          issueCredential(tx, caller, { kind: 'token', name, lifeMs }, now()),
        );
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
