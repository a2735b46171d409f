import { type Migration, ownedBy, primary, required } from '../../platform/index.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    oauth_clients: {
      id: string;
      name: string;
      /** A JSON array. */
      redirect_uris: string;
      created_at: number;
      /** Null until a member has allowed it. */
      allowed_at: number | null;
    };
    /** One consent. Its code and every token that descends from that end with it. */
    oauth_grants: {
      id: string;
      client_id: string;
      org_id: string;
      user_id: string;
      scopes: string;
      audience: string;
      redirect_uri: string;
      code_challenge: string;
      created_at: number;
      /** Null until its code is redeemed. */
      last_used_at: number | null;
      expires_at: number;
    };
    oauth_secrets: {
      digest: string;
      grant_id: string;
      kind: 'code' | 'access' | 'refresh';
      scopes: string;
      expires_at: number;
      /** A spent code or refresh token is kept, so that its reuse is noticed. */
      spent_at: number | null;
    };
  }
}

export const mcpMigrations: Migration[] = [
  {
    name: 'mcp/1-oauth',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('oauth_clients')
        .addColumn('id', 'text', primary)
        .addColumn('name', 'text', required)
        .addColumn('redirect_uris', 'text', required)
        .addColumn('created_at', 'bigint', required)
        .addColumn('allowed_at', 'bigint')
        .execute();
      await schema
        .createTable('oauth_grants')
        .addColumn('id', 'text', primary)
        .addColumn('client_id', 'text', ownedBy('oauth_clients.id'))
        .addColumn('org_id', 'text', required)
        .addColumn('user_id', 'text', required)
        .addColumn('scopes', 'text', required)
        .addColumn('audience', 'text', required)
        .addColumn('redirect_uri', 'text', required)
        .addColumn('code_challenge', 'text', required)
        .addColumn('created_at', 'bigint', required)
        .addColumn('last_used_at', 'bigint')
        .addColumn('expires_at', 'bigint', required)
        .addForeignKeyConstraint(
          'oauth_grants_member',
          ['org_id', 'user_id'],
          'members',
          ['org_id', 'user_id'],
          (key) => key.onDelete('cascade'),
        )
        .execute();
      await schema
        .createIndex('oauth_grants_by_member')
        .on('oauth_grants')
        .columns(['org_id', 'user_id'])
        .execute();
      await schema.createIndex('oauth_grants_by_client').on('oauth_grants').column('client_id').execute();
      await schema
        .createTable('oauth_secrets')
        .addColumn('digest', 'text', primary)
        .addColumn('grant_id', 'text', ownedBy('oauth_grants.id'))
        .addColumn('kind', 'text', required)
        .addColumn('scopes', 'text', required)
        .addColumn('expires_at', 'bigint', required)
        .addColumn('spent_at', 'bigint')
        .execute();
      await schema.createIndex('oauth_secrets_by_grant').on('oauth_secrets').column('grant_id').execute();
    },
  },
];
