import { sql } from 'kysely';
import { type Migration, ownedBy, primary, required, type Tx } from '../platform/index.ts';
import './tables.ts';
import { loginMigration } from './accounts/browser-login.ts';
import { gitIdentityMigration } from './accounts/git-identities.ts';
import { homeMigration } from './accounts/homes.ts';
import { identityMigration } from './accounts/identities.ts';
import { slugMigration } from './accounts/slugs.ts';
import { ticketMigration } from './accounts/tickets.ts';
import { steeringMigration } from './resources/steering.ts';

export const accessMigrations: Migration[] = [
  { name: 'access/1-people', up: createPeople },
  { name: 'access/2-credentials', up: createCredentials },
  { name: 'access/3-resources', up: createResources },
  { name: 'access/4-audit', up: createAudit },
  { name: 'access/5-editors-comment', up: letEditorsComment },
  steeringMigration,
  gitIdentityMigration,
  { name: 'access/7-assistants', up: addAssistants },
  {
    name: 'access/8-locks',
    up: ({ schema }) => schema.alterTable('resources').addColumn('locked_because', 'text').execute(),
  },
  {
    name: 'access/9-unlisted',
    up: ({ schema }) =>
      schema
        .alterTable('resources')
        .addColumn('is_unlisted', 'integer', (column) => required(column).defaultTo(0))
        .execute(),
  },
  { name: 'access/11-staged-members', up: createStagedMembers },
  { name: 'access/12-audit-retention', up: createAuditRetention },
  { name: 'access/13-custody', up: addCustody },
  identityMigration,
  slugMigration,
  ticketMigration,
  loginMigration,
  {
    name: 'access/17-sign-in-addresses',
    up: ({ schema }) => schema.alterTable('credentials').addColumn('address', 'text').execute(),
  },
  homeMigration,
  {
    name: 'access/19-finding',
    async up(tx, { textIndexes }): Promise<void> {
      const indexes = {
        resources_by_owner: ['owner_id'],
        resources_by_type_and_name: ['org_id', 'type', 'tier', 'name_key', 'id'],
        resources_by_type_and_update: ['org_id', 'type', 'updated_at', 'id'],
      };
      for (const [name, columns] of Object.entries(indexes))
        await tx.schema.createIndex(name).on('resources').columns(columns).execute();
      await textIndexes.create(tx, { table: 'resources', column: 'name_key', id: 'id' });
    },
  },
];

async function createPeople({ schema }: Tx): Promise<void> {
  await schema
    .createTable('orgs')
    .addColumn('id', 'text', primary)
    .addColumn('name', 'text', required)
    .addColumn('created_at', 'bigint', required)
    .execute();
  await schema
    .createTable('users')
    .addColumn('id', 'text', primary)
    .addColumn('email', 'text', (column) => required(column).unique())
    .addColumn('name', 'text', required)
    .addColumn('password_hash', 'text')
    .addColumn('platform_admin', 'integer', required)
    .addColumn('created_at', 'bigint', required)
    .execute();
  await schema
    .createTable('members')
    .addColumn('org_id', 'text', ownedBy('orgs.id'))
    .addColumn('user_id', 'text', ownedBy('users.id'))
    .addColumn('role', 'text', required)
    .addColumn('home_folder_id', 'text', required)
    .addColumn('joined_at', 'bigint', required)
    .addPrimaryKeyConstraint('members_key', ['org_id', 'user_id'])
    .execute();
  await schema.createIndex('members_by_user').on('members').column('user_id').execute();
  await schema
    .createTable('groups')
    .addColumn('id', 'text', primary)
    .addColumn('org_id', 'text', ownedBy('orgs.id'))
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', required)
    .addColumn('source', 'text', required)
    .addUniqueConstraint('groups_by_name', ['org_id', 'name_key'])
    .execute();
  await schema
    .createTable('group_members')
    .addColumn('group_id', 'text', ownedBy('groups.id'))
    .addColumn('user_id', 'text', ownedBy('users.id'))
    .addPrimaryKeyConstraint('group_members_key', ['user_id', 'group_id'])
    .execute();
  await schema.createIndex('group_members_by_group').on('group_members').column('group_id').execute();
}

async function createCredentials({ schema }: Tx): Promise<void> {
  await schema
    .createTable('credentials')
    .addColumn('id', 'text', primary)
    .addColumn('kind', 'text', required)
    .addColumn('secret_digest', 'text', (column) => required(column).unique())
    .addColumn('org_id', 'text', required)
    .addColumn('user_id', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('created_at', 'bigint', required)
    .addColumn('last_used_at', 'bigint')
    .addColumn('expires_at', 'bigint')
    .addColumn('admin_mode_until', 'bigint', required)
    .addForeignKeyConstraint(
      'credentials_member',
      ['org_id', 'user_id'],
      'members',
      ['org_id', 'user_id'],
      (key) => key.onDelete('cascade'),
    )
    .execute();
  await schema
    .createIndex('credentials_by_member')
    .on('credentials')
    .columns(['org_id', 'user_id'])
    .execute();
  await schema
    .createTable('invites')
    .addColumn('id', 'text', primary)
    .addColumn('secret_digest', 'text', (column) => required(column).unique())
    .addColumn('org_id', 'text', (column) => column.references('orgs.id').onDelete('cascade'))
    .addColumn('role', 'text', required)
    .addColumn('email', 'text')
    .addColumn('uses', 'integer', required)
    .addColumn('max_uses', 'integer', required)
    .addColumn('created_by', 'text')
    .addColumn('created_at', 'bigint', required)
    .addColumn('expires_at', 'bigint', required)
    .execute();
}

async function createResources({ schema }: Tx): Promise<void> {
  await schema
    .createTable('resources')
    .addColumn('id', 'text', primary)
    .addColumn('org_id', 'text', ownedBy('orgs.id'))
    .addColumn('type', 'text', required)
    .addColumn('parent_id', 'text', (column) => column.references('resources.id').onDelete('cascade'))
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', required)
    .addColumn('tier', 'integer', required)
    .addColumn('owner_id', 'text', (column) => required(column).references('users.id'))
    .addColumn('is_home', 'integer', required)
    .addColumn('version', 'bigint', required)
    .addColumn('created_at', 'bigint', required)
    .addColumn('updated_at', 'bigint', required)
    .addColumn('trashed_at', 'bigint')
    .addColumn('trashed_with', 'text')
    .execute();
  const indexes = {
    resources_by_parent: ['parent_id', 'tier', 'name_key', 'id'],
    resources_by_name: ['org_id', 'tier', 'name_key', 'id'],
    resources_by_type: ['org_id', 'type', 'name_key'],
    resources_by_update: ['org_id', 'updated_at', 'id'],
    resources_by_trashing: ['trashed_at', 'id'],
  };
  for (const [name, columns] of Object.entries(indexes)) {
    await schema.createIndex(name).on('resources').columns(columns).execute();
  }
  await schema
    .createTable('resource_ancestors')
    .addColumn('resource_id', 'text', ownedBy('resources.id'))
    .addColumn('ancestor_id', 'text', ownedBy('resources.id'))
    .addColumn('depth', 'integer', required)
    .addPrimaryKeyConstraint('resource_ancestors_key', ['resource_id', 'depth'])
    .execute();
  await schema.createIndex('resource_descendants').on('resource_ancestors').column('ancestor_id').execute();
  await schema
    .createTable('grants')
    .addColumn('resource_id', 'text', ownedBy('resources.id'))
    .addColumn('subject_id', 'text', required)
    .addColumn('precedence', 'integer', required)
    .addColumn('actions', 'integer', required)
    .addPrimaryKeyConstraint('grants_key', ['resource_id', 'subject_id'])
    .execute();
  await schema.createIndex('grants_by_subject').on('grants').column('subject_id').execute();
}

async function createAudit({ schema }: Tx): Promise<void> {
  await schema
    .createTable('audit_entries')
    .addColumn('id', 'text', primary)
    .addColumn('org_id', 'text', ownedBy('orgs.id'))
    .addColumn('at', 'bigint', required)
    .addColumn('actor_id', 'text', required)
    .addColumn('admin_mode', 'integer', required)
    .addColumn('operation', 'text', required)
    .addColumn('outcome', 'text', required)
    .addColumn('target_id', 'text')
    .addColumn('target_name', 'text')
    .addColumn('details', 'text', required)
    .execute();
  await schema.createIndex('audit_by_org').on('audit_entries').columns(['org_id', 'id']).execute();
}

async function letEditorsComment(tx: Tx): Promise<void> {
  const [edit, comment] = [sql.lit(1 << 1), sql.lit(1 << 10)];
  await sql`update grants set actions = actions | ${comment} where (actions & ${edit}) <> 0
    and resource_id in (select id from resources where type in ('folder', 'notebook', 'document'))`.execute(
    tx,
  );
}

async function addAssistants({ schema }: Tx): Promise<void> {
  await schema
    .alterTable('resources')
    .addColumn('follows_id', 'text', (column) => column.references('resources.id').onDelete('set null'))
    .execute();
  await schema.createIndex('resources_by_followed').on('resources').column('follows_id').execute();
  await schema.alterTable('audit_entries').addColumn('via', 'text').execute();
}

async function createStagedMembers({ schema }: Tx): Promise<void> {
  await schema.alterTable('group_members').addColumn('synced_by', 'text').execute();
  await schema
    .createTable('staged_members')
    .addColumn('group_id', 'text', ownedBy('groups.id'))
    .addColumn('email', 'text', required)
    .addPrimaryKeyConstraint('staged_members_key', ['group_id', 'email'])
    .execute();
}

async function createAuditRetention({ schema }: Tx): Promise<void> {
  await schema
    .createTable('audit_retention')
    .addColumn('org_id', 'text', (column) => ownedBy('orgs.id')(column).primaryKey())
    .addColumn('days', 'integer', required)
    .execute();
  await schema.createIndex('audit_by_actor').on('audit_entries').columns(['actor_id', 'id']).execute();
  await schema.createIndex('audit_by_target').on('audit_entries').columns(['target_id', 'id']).execute();
}

async function addCustody({ schema }: Tx): Promise<void> {
  await schema.alterTable('users').addColumn('email_proven_at', 'bigint').execute();
  await schema.alterTable('users').addColumn('password_org_id', 'text').execute();
  const flags = [
    ['users', 'entered_by_org'],
    ['credentials', 'bound_to_org'],
  ] as const;
  for (const [table, flag] of flags) {
    await schema
      .alterTable(table)
      .addColumn(flag, 'integer', (column) => required(column).defaultTo(0))
      .execute();
  }
}
