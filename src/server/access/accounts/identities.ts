// Outside identities that open an account. Like its password, they end when the account changes hands.
import { type Migration, ownedBy, primary, required } from '../../platform/index.ts';

/** A realm is who controls a provider: an org, by its id, or with this the platform. */
export const SHARED = 'shared';

declare module '../../platform/index.ts' {
  interface Tables {
    /** What one realm's provider says counts in no other realm. A row outlives its provider. */
    identities: {
      id: string;
      realm: string;
      issuer: string;
      subject: string;
      user_id: string;
      provider_name: string;
      label: string;
      last_used_at: number;
    };
  }
}

export const identityMigration: Migration = {
  name: 'access/15-identities',
  up: ({ schema }) =>
    schema
      .createTable('identities')
      .addColumn('id', 'text', primary)
      .addColumn('realm', 'text', required)
      .addColumn('issuer', 'text', required)
      .addColumn('subject', 'text', required)
      .addColumn('user_id', 'text', ownedBy('users.id'))
      .addColumn('provider_name', 'text', required)
      .addColumn('label', 'text', required)
      .addColumn('last_used_at', 'bigint', required)
      .addUniqueConstraint('identities_by_subject', ['realm', 'issuer', 'subject'])
      .addUniqueConstraint('identities_by_user', ['user_id', 'realm', 'issuer'])
      .execute(),
};
