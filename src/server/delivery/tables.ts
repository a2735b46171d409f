import type { CreateTableBuilder } from 'kysely';
import type { Delivery } from '../../common/operations/delivery.ts';
import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    webhooks: {
      id: string;
      user_id: string;
      org_id: string;
      name: string;
      host: string;
      /** JSON, sealed: its `url` and `secret`. */
      sealed_target: string;
      created_at: number;
    };
    deliveries: {
      id: string;
      user_id: string;
      org_id: string;
      /** What it tells of, as its feature names that. */
      about: string | null;
      recipient: string;
      subject: string;
      /** JSON, sealed: its destination and message. Null once it has been sent or given up. */
      sealed_parcel: string | null;
      state: Delivery['state'];
      error: string | null;
      created_at: number;
    };
    inbox_forwarding: { user_id: string; org_id: string; by_email: number; webhook_id: string | null };
  }
}

export const deliveryMigrations: Migration[] = [
  {
    name: 'delivery/1-deliveries',
    async up({ schema }): Promise<void> {
      const ofMember = (table: string): CreateTableBuilder<string, 'user_id' | 'org_id'> =>
        schema
          .createTable(table)
          .addColumn('user_id', 'text', ownedBy('users.id'))
          .addColumn('org_id', 'text', ownedBy('orgs.id'));
      await ofMember('webhooks')
        .addColumn('id', 'text', primary)
        .addColumn('name', 'text', required)
        .addColumn('host', 'text', required)
        .addColumn('sealed_target', 'text', required)
        .addColumn('created_at', 'bigint', required)
        .addUniqueConstraint('webhooks_by_name', ['user_id', 'org_id', 'name'])
        .execute();
      await ofMember('deliveries')
        .addColumn('id', 'text', primary)
        .addColumn('about', 'text')
        .addColumn('recipient', 'text', required)
        .addColumn('subject', 'text', required)
        .addColumn('sealed_parcel', 'text')
        .addColumn('state', 'text', required)
        .addColumn('error', 'text')
        .addColumn('created_at', 'bigint', required)
        .execute();
      await schema
        .createIndex('deliveries_by_member')
        .on('deliveries')
        .columns(['user_id', 'org_id', 'id'])
        .execute();
      await schema.createIndex('deliveries_by_topic').on('deliveries').column('about').execute();
      await ofMember('inbox_forwarding')
        .addColumn('by_email', 'integer', required)
        .addColumn('webhook_id', 'text', (column) => column.references('webhooks.id').onDelete('set null'))
        .addPrimaryKeyConstraint('inbox_forwarding_key', ['user_id', 'org_id'])
        .execute();
    },
  },
];
