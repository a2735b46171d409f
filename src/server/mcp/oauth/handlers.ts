// What a member does about apps: answers their requests, lists them and disconnects them.
import { AetherError, notFound } from '../../../common/errors.ts';
import { MCP_PATH } from '../../../common/mcp/paths.ts';
import { scopesIn } from '../../../common/mcp/scopes.ts';
import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import { expiryOfToken } from '../../access/index.ts';
import { type Call, type Handler, implement, iso, MEMBER, type Platform } from '../../platform/index.ts';
import { isLocal } from './addresses.ts';
import { type Authorization, readAuthorization, redirectOf } from './authorization.ts';
import { findClient } from './clients.ts';
import { createGrant } from './grants.ts';

const { apps } = operations;

export function appHandlers(platform: Platform): Handler[] {
  return [...consentHandlers(platform), ...connectionHandlers(platform)];
}

function consentHandlers({ config, store, now }: Platform): Handler[] {
  function requestOf({ input, origin }: Call<{ request: string }>): Promise<Authorization> {
    if (config.mcpOauthEnabled) return readAuthorization(store.db, input.request, origin);
    throw new AetherError('not_found', 'OAuth is off on this server.', {
      remedy: 'Use a personal token, or set AETHER_MCP_OAUTH_ENABLED to true.',
    });
  }

  return [
    implement(apps.inspect, {
      effect: 'read',
      needs: () => MEMBER,
      async run(call) {
        const { client, redirectUri, scopes } = await requestOf(call);
        return {
          name: client.name,
          returnsTo: new URL(redirectUri).href,
          isLocal: isLocal(redirectUri),
          scopes,
        };
      },
    }),

    implement(apps.answer, {
      effect: ({ scopes }) => (scopes.length > 0 ? 'write' : 'read'),
      needs: () => MEMBER,
      async run(call) {
        const { input, caller, origin } = call;
        const asked = await requestOf(call);
        const scopes = asked.scopes.filter((scope) => input.scopes.includes(scope));
        if (scopes.length === 0) return { redirectTo: redirectOf(asked, origin, { error: 'access_denied' }) };

        call.audit({ name: asked.client.name, allowed: scopes, returnsTo: asked.redirectUri });
        const code = await call.transact(async (tx) => {
          if (caller.via || (await expiryOfToken(tx, caller)) < Infinity) {
            throw new AetherError(
              'forbidden',
              'Neither an agent nor a token that expires can let an app in.',
              {
                remedy: 'Answer in the browser.',
              },
            );
          }
          return createGrant(tx, caller, { ...asked, scopes }, now());
        });
        return { redirectTo: redirectOf(asked, origin, { code }) };
      },
    }),
  ];
}

function connectionHandlers({ config, store, now }: Platform): Handler[] {
  return [
    implement(apps.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ caller, origin }) {
        const rows = await store.db
          .selectFrom('oauth_grants')
          .innerJoin('oauth_clients', 'oauth_clients.id', 'client_id')
          .selectAll('oauth_grants')
          .select('name')
          .where((where) => where.and({ org_id: caller.orgId, user_id: caller.userId }))
          .where('last_used_at', 'is not', null)
          .where('expires_at', '>', now())
          .orderBy('oauth_grants.id', 'desc')
          .execute();
        const items = rows.map((row) => ({
          id: row.id,
          name: row.name,
          returnsTo: new URL(row.redirect_uri).href,
          scopes: scopesIn(row.scopes),
          createdAt: iso(row.created_at),
          lastUsedAt: iso(row.last_used_at ?? row.created_at),
        }));
        return { items, mcpUrl: origin + MCP_PATH, oauth: config.mcpOauthEnabled };
      },
    }),

    implement(apps.revoke, {
      effect: 'destroy',
      needs: () => MEMBER,
      run: ({ input, caller, transact, audit }) =>
        transact(async (tx) => {
          const { client_id } = await tx
            .deleteFrom('oauth_grants')
            .where((where) => where.and({ id: input.id, org_id: caller.orgId, user_id: caller.userId }))
            .returning('client_id')
            .executeTakeFirstOrThrow(() => notFound('app'));
          audit({ name: (await findClient(tx, client_id)).name });
          return DONE;
        }),
    }),
  ];
}
