// A member's own identities: listing, linking and unlinking them.
import { AetherError, notFound } from '../../common/errors.ts';
import { DONE } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import { isGovernedBy, SHARED } from '../access/index.ts';
import { type Caller, type Db, type Handler, implement, iso, MEMBER } from '../platform/index.ts';
import { attach, hasIdentityAt, linkedUserId, ungoverned, type Visitor } from './accounts.ts';
import { providersOn } from './admissions.ts';
import { depart, type Intent } from './attempts.ts';
import type { Parts } from './parts.ts';
import type { ProviderRow } from './tables.ts';

const { identities } = operations;

export function identityHandlers({ platform }: Parts): Handler[] {
  const { db } = platform.store;
  return [
    implement(identities.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ caller }) {
        const rows = await db
          .selectFrom('identities')
          .select(['id', 'provider_name as provider', 'issuer', 'label', 'last_used_at'])
          .where('user_id', '=', caller.userId)
          .orderBy('id')
          .execute();
        const linkable = [];
        for (const provider of await providersOn(db, caller.orgId)) {
          const { id, name, kind } = provider;
          if (!(await obstacleToLink(db, caller, provider))) linkable.push({ id, name, kind });
        }
        return {
          items: rows.map(({ last_used_at, ...row }) => ({ ...row, lastUsedAt: iso(last_used_at) })),
          linkable,
        };
      },
    }),

    implement(identities.link, {
      // It is audited when the browser comes back.
      effect: 'read',
      needs: () => MEMBER,
      async run({ input, caller, origin, orgSlug }) {
        const { userId, orgId, credentialId } = caller;
        const provider = (await providersOn(db, orgId)).find(({ id }) => id === input.providerId);
        if (!provider || !credentialId) throw notFound('provider');
        const obstacle = await obstacleToLink(db, caller, provider);
        if (obstacle) throw obstacle;
        return depart(platform, provider, origin, {
          orgId,
          returnTo: '/settings',
          isAtOrgHost: orgSlug !== undefined,
          link: { userId, credentialId },
        });
      },
    }),

    implement(identities.unlink, {
      effect: 'destroy',
      needs: () => MEMBER,
      run: ({ input, caller, transact, audit }) =>
        transact(async (tx) => {
          await platform.store.lock(tx, `identities:${caller.userId}`);
          const gone = await tx
            .deleteFrom('identities')
            .where((where) => where.and({ id: input.id, user_id: caller.userId }))
            .returning(['realm', 'provider_name'])
            .executeTakeFirstOrThrow(() => notFound('identity'));
          audit({ name: gone.provider_name });
          if (caller.boundToOrg && gone.realm === SHARED) throw boundSignIn();
          if (await hasWayIn(tx, caller.userId)) return DONE;
          throw new AetherError('conflict', 'This is your only way to sign in.', {
            remedy: 'Set a password or link another provider first.',
          });
        }),
    }),
  ];
}

async function obstacleToLink(
  db: Db,
  member: Pick<Caller, 'userId' | 'orgId' | 'boundToOrg'>,
  provider: ProviderRow,
): Promise<AetherError | undefined> {
  // Whoever controls the org could otherwise leave themselves a way in that is not bound to it.
  if (provider.realm === SHARED && member.boundToOrg) return boundSignIn();
  if (provider.realm !== SHARED && !(await isGovernedBy(db, member))) return ungoverned(provider);
  if (!(await hasIdentityAt(db, provider, member.userId))) return undefined;
  return new AetherError('conflict', `You have already linked an identity at ${provider.name}.`, {
    remedy: 'Unlink it first.',
  });
}

function boundSignIn(): AetherError {
  return new AetherError(
    'forbidden',
    "This sign-in is bound to one org, and a shared provider is the whole server's.",
    {
      remedy: 'Sign in with a shared provider, or with a password that no admin had a hand in.',
    },
  );
}

async function hasWayIn(db: Db, userId: string): Promise<boolean> {
  const usable = db
    .selectFrom('identities')
    .innerJoin('sso_providers', (join) =>
      join
        .onRef('sso_providers.realm', '=', 'identities.realm')
        .onRef('sso_providers.issuer', '=', 'identities.issuer'),
    )
    .select('identities.id')
    .where('user_id', '=', userId);
  const user = await db
    .selectFrom('users')
    .select('id')
    .where('id', '=', userId)
    .where((where) => where.or([where('password_hash', 'is not', null), where.exists(usable)]))
    .executeTakeFirst();
  return user !== undefined;
}

export function finishLink(
  { platform, gate }: Parts,
  visitor: Visitor,
  { userId, credentialId }: NonNullable<Intent['link']>,
): Promise<void> {
  const { provider, person } = visitor;
  const signedOut = (): AetherError =>
    new AetherError('link_expired', 'You were signed out meanwhile.', {
      remedy: 'Sign in, and link it again.',
    });
  return platform.store.transact(async (tx) => {
    const { orgId, email } = await tx
      .selectFrom('credentials')
      .innerJoin('users', 'users.id', 'user_id')
      .select(['org_id as orgId', 'email'])
      .where('credentials.id', '=', credentialId)
      .executeTakeFirstOrThrow(signedOut);
    const obstacle = await obstacleToLink(tx, { userId, orgId }, provider);
    if (obstacle) throw obstacle;
    if (await linkedUserId(tx, visitor))
      throw new AetherError('conflict', `${person.label} at ${provider.name} is linked to another account.`, {
        remedy: 'Sign in with it and unlink it there, or link another identity.',
      });
    await attach(platform, tx, visitor, { userId, email, isContested: false });
    const details = { provider: provider.name, as: person.label };
    const actor = { userId, orgId, adminMode: false };
    await gate.audit(tx, { actor, operation: identities.link.name, outcome: 'done', details });
  });
}
