import type { Selectable } from 'kysely';
import type { ProviderKind } from '../../common/operations/sso.ts';
import { type Migration, ownedBy, primary, required, type Tables, type Tx } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    sso_providers: {
      id: string;
      /** Its org's id, or `SHARED`. */
      realm: string;
      kind: ProviderKind;
      name: string;
      name_key: string;
      issuer: string;
      client_id: string;
      sealed_secret: string;
      scopes: string;
      groups_claim: string;
      /** Whether its issuer may be on a private network. */
      by_platform_admin: number;
    };
    /** `rules` is the rest of the admission, as JSON. */
    sso_admissions: { provider_id: string; org_id: string; enabled: number; rules: string };
    /** A browser that is away at a provider. `intent` is JSON. */
    sso_attempts: {
      state_digest: string;
      secret_digest: string;
      provider_id: string;
      intent: string;
      expires_at: number;
    };
    sso_leavers: { user_id: string; org_id: string; email: string };
    /** `person` is what the provider said of them, as JSON. */
    sso_newcomers: {
      id: string;
      org_id: string;
      provider_id: string;
      subject: string;
      person: string;
      asked_at: number;
    };
  }
}

export type ProviderRow = Selectable<Tables['sso_providers']>;

export const ssoMigrations: Migration[] = [
  { name: 'sso/1-providers', up: createProviders },
  { name: 'sso/2-newcomers', up: createNewcomers },
  { name: 'sso/3-leavers', up: createLeavers },
];

async function createProviders({ schema }: Tx): Promise<void> {
  await schema
    .createTable('sso_providers')
    .addColumn('id', 'text', primary)
    .addColumn('realm', 'text', required)
    .addColumn('kind', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', required)
    .addColumn('issuer', 'text', required)
    .addColumn('client_id', 'text', required)
    .addColumn('sealed_secret', 'text', required)
    .addColumn('scopes', 'text', required)
    .addColumn('groups_claim', 'text', required)
    .addColumn('by_platform_admin', 'integer', required)
    .addUniqueConstraint('sso_providers_by_name', ['realm', 'name_key'])
    .execute();
  await schema
    .createTable('sso_admissions')
    .addColumn('provider_id', 'text', ownedBy('sso_providers.id'))
    .addColumn('org_id', 'text', ownedBy('orgs.id'))
    .addColumn('enabled', 'integer', required)
    .addColumn('rules', 'text', required)
    .addPrimaryKeyConstraint('sso_admissions_key', ['provider_id', 'org_id'])
    .execute();
  await schema.createIndex('sso_admissions_by_org').on('sso_admissions').column('org_id').execute();
  await schema
    .createTable('sso_attempts')
    .addColumn('state_digest', 'text', primary)
    .addColumn('secret_digest', 'text', required)
    .addColumn('provider_id', 'text', ownedBy('sso_providers.id'))
    .addColumn('intent', 'text', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
  await schema.createIndex('sso_attempts_by_provider').on('sso_attempts').column('provider_id').execute();
}

async function createNewcomers({ schema }: Tx): Promise<void> {
  await schema
    .createTable('sso_newcomers')
    .addColumn('id', 'text', primary)
    .addColumn('org_id', 'text', ownedBy('orgs.id'))
    .addColumn('provider_id', 'text', ownedBy('sso_providers.id'))
    .addColumn('subject', 'text', required)
    .addColumn('person', 'text', required)
    .addColumn('asked_at', 'bigint', required)
    .addUniqueConstraint('sso_newcomers_by_subject', ['provider_id', 'org_id', 'subject'])
    .execute();
  await schema.createIndex('sso_newcomers_by_org').on('sso_newcomers').column('org_id').execute();
}

async function createLeavers({ schema }: Tx): Promise<void> {
  await schema
    .createTable('sso_leavers')
    .addColumn('user_id', 'text', ownedBy('users.id'))
    .addColumn('org_id', 'text', ownedBy('orgs.id'))
    .addColumn('email', 'text', required)
    .addPrimaryKeyConstraint('sso_leavers_key', ['user_id', 'org_id'])
    .execute();
  await schema.createIndex('sso_leavers_by_email').on('sso_leavers').column('email').execute();
  await schema.createIndex('sso_leavers_by_org').on('sso_leavers').column('org_id').execute();
}
