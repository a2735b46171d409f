import { type Migration, ownedBy, primary, required } from '../../platform/index.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    /** A device is a sign-in, so signing out deletes its row. */
    push_subscriptions: {
      credential_id: string;
      endpoint_digest: string;
      /** The endpoint and its keys, as sealed JSON. */
      target: string;
      /** The contact that the push service is given. */
      sender: string;
    };
  }
}

export const pushMigration: Migration = {
  name: 'inbox/2-push-subscriptions',
  async up({ schema }): Promise<void> {
    await schema
      .createTable('push_subscriptions')
      .addColumn('credential_id', 'text', (column) => primary(ownedBy('credentials.id')(column)))
      .addColumn('endpoint_digest', 'text', (column) => required(column).unique())
      .addColumn('target', 'text', required)
      .addColumn('sender', 'text', required)
      .execute();
  },
};
