import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    /** An org without a row has links off. */
    link_policies: { org_id: string; allowed: number };
    /** Revoking a link, or trashing its resource, deletes its row. */
    public_links: {
      id: string;
      org_id: string;
      resource_id: string;
      /** The cell or widget of an embed. */
      chart_id: string | null;
      chart_title: string | null;
      token_digest: string;
      /** So that those who may share can copy the link again. */
      sealed_token: string;
      created_by: string;
      created_at: number;
      expires_at: number | null;
    };
  }
}

export const linkMigrations: Migration[] = [
  {
    name: 'links/1-tables',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('link_policies')
        .addColumn('org_id', 'text', (column) => ownedBy('orgs.id')(column).primaryKey())
        .addColumn('allowed', 'integer', required)
        .execute();
      await schema
        .createTable('public_links')
        .addColumn('id', 'text', primary)
        .addColumn('org_id', 'text', ownedBy('orgs.id'))
        .addColumn('resource_id', 'text', ownedBy('resources.id'))
        .addColumn('chart_id', 'text')
        .addColumn('chart_title', 'text')
        .addColumn('token_digest', 'text', (column) => required(column).unique())
        .addColumn('sealed_token', 'text', required)
        .addColumn('created_by', 'text', ownedBy('users.id'))
        .addColumn('created_at', 'bigint', required)
        .addColumn('expires_at', 'bigint')
        .execute();
      await schema.createIndex('public_links_by_resource').on('public_links').column('resource_id').execute();
      await schema.createIndex('public_links_by_org').on('public_links').columns(['org_id', 'id']).execute();
    },
  },
];
