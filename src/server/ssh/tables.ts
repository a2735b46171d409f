import { type Migration, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    /** One person may have the same key in each of their orgs. No two people have the same. */
    ssh_keys: {
      id: string;
      org_id: string;
      user_id: string;
      name: string;
      /** The type and the key, as in `authorized_keys`. */
      public_key: string;
      fingerprint: string;
      created_at: number;
      last_used_at: number | null;
      expires_at: number | null;
    };
    /** The private key is PKCS #8 in PEM, sealed. */
    ssh_host_keys: { type: string; private_key: string };
  }
}

export const sshMigrations: Migration[] = [
  {
    name: 'ssh/1-keys',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('ssh_keys')
        .addColumn('id', 'text', primary)
        .addColumn('org_id', 'text', required)
        .addColumn('user_id', 'text', required)
        .addColumn('name', 'text', required)
        .addColumn('public_key', 'text', required)
        .addColumn('fingerprint', 'text', required)
        .addColumn('created_at', 'bigint', required)
        .addColumn('last_used_at', 'bigint')
        .addColumn('expires_at', 'bigint')
        .addUniqueConstraint('ssh_keys_once', ['fingerprint', 'org_id'])
        .addForeignKeyConstraint(
          'ssh_keys_member',
          ['org_id', 'user_id'],
          'members',
          ['org_id', 'user_id'],
          (key) => key.onDelete('cascade'),
        )
        .execute();
      await schema.createIndex('ssh_keys_by_member').on('ssh_keys').columns(['org_id', 'user_id']).execute();
      await schema
        .createTable('ssh_host_keys')
        .addColumn('type', 'text', primary)
        .addColumn('private_key', 'text', required)
        .execute();
    },
  },
];
