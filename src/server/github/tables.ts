import type { Selectable } from 'kysely';
import type { PullRequest } from '../../common/operations/github.ts';
import {
  type Migration,
  ownedBy,
  primary,
  replaceTable,
  required,
  type Tables,
  type Tx,
} from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    /** The server's copy of what connecting left in a member's home, so that it needs no sandbox to use it. */
    github_accounts: {
      home_id: string;
      /** The row counts only while the server's settings name this host. */
      host: string;
      login: string;
      sealed_token: string;
      /** In OpenSSH's format. */
      sealed_key: string;
      fingerprint: string;
      /** The addresses that GitHub takes to be theirs, as JSON. Null if the token may not list them. */
      emails: string | null;
      connected_at: number;
      /** GitHub has asked for no requests before this. */
      limited_until: number;
    };
    /** A device login that waits for the member, or the last one, if it failed. */
    github_logins: {
      home_id: string;
      id: string;
      code: string;
      url: string;
      expires_at: number;
      /** JSON, as in the API. */
      failure: string | null;
    };
    /** The latest pull request of a run or a mission. */
    github_pulls: {
      work_id: string;
      workspace_id: string;
      repository: string;
      number: number;
      url: string;
      title: string;
      state: PullRequest['state'];
      branch: string;
      base: string;
      /** The workspace's commit that it stands for, and its head on GitHub. */
      source_commit: string;
      head_commit: string;
      /** JSON, as in the API. */
      checks: string;
      problem: string | null;
      /** It is followed with their account. */
      publisher_id: string;
      published_at: number;
      checked_at: number;
      /** When to ask again. Null once it is merged or closed. */
      due_at: number | null;
    };
  }
}

export type AccountRow = Selectable<Tables['github_accounts']>;
export type LoginRow = Selectable<Tables['github_logins']>;
export type PullRow = Selectable<Tables['github_pulls']>;

export const githubMigrations: Migration[] = [
  {
    name: 'github/1-tables',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('github_accounts')
        .addColumn('user_id', 'text', (column) => primary(ownedBy('users.id')(column)))
        .addColumn('host', 'text', required)
        .addColumn('login', 'text', required)
        .addColumn('sealed_token', 'text', required)
        .addColumn('sealed_key', 'text', required)
        .addColumn('fingerprint', 'text', required)
        .addColumn('emails', 'text')
        .addColumn('connected_at', 'bigint', required)
        .addColumn('limited_until', 'bigint', required)
        .execute();
      await schema
        .createTable('github_logins')
        .addColumn('user_id', 'text', (column) => primary(ownedBy('users.id')(column)))
        .addColumn('id', 'text', required)
        .addColumn('code', 'text', required)
        .addColumn('url', 'text', required)
        .addColumn('expires_at', 'bigint', required)
        .addColumn('failure', 'text')
        .execute();
      await schema
        .createTable('github_pulls')
        .addColumn('work_id', 'text', (column) => primary(ownedBy('resources.id')(column)))
        .addColumn('workspace_id', 'text', ownedBy('workspaces.id'))
        .addColumn('repository', 'text', required)
        .addColumn('number', 'integer', required)
        .addColumn('url', 'text', required)
        .addColumn('title', 'text', required)
        .addColumn('state', 'text', required)
        .addColumn('branch', 'text', required)
        .addColumn('base', 'text', required)
        .addColumn('source_commit', 'text', required)
        .addColumn('head_commit', 'text', required)
        .addColumn('checks', 'text', required)
        .addColumn('problem', 'text')
        .addColumn('publisher_id', 'text', required)
        .addColumn('published_at', 'bigint', required)
        .addColumn('checked_at', 'bigint', required)
        .addColumn('due_at', 'bigint')
        .execute();
      await schema
        .createIndex('github_pulls_by_workspace')
        .on('github_pulls')
        .column('workspace_id')
        .execute();
      await schema.createIndex('github_pulls_by_due').on('github_pulls').column('due_at').execute();
    },
  },
  { name: 'github/2-by-home', up: keyByHome },
];

async function keyByHome(tx: Tx): Promise<void> {
  await tx.schema
    .createTable('github_accounts_by_home')
    .addColumn('home_id', 'text', (column) => primary(ownedBy('homes.id')(column)))
    .addColumn('host', 'text', required)
    .addColumn('login', 'text', required)
    .addColumn('sealed_token', 'text', required)
    .addColumn('sealed_key', 'text', required)
    .addColumn('fingerprint', 'text', required)
    .addColumn('emails', 'text')
    .addColumn('connected_at', 'bigint', required)
    .addColumn('limited_until', 'bigint', required)
    .execute();
  await replaceTable(tx, 'github_accounts', 'github_accounts_by_home');
  await tx.schema
    .createTable('github_logins_by_home')
    .addColumn('home_id', 'text', (column) => primary(ownedBy('homes.id')(column)))
    .addColumn('id', 'text', required)
    .addColumn('code', 'text', required)
    .addColumn('url', 'text', required)
    .addColumn('expires_at', 'bigint', required)
    .addColumn('failure', 'text')
    .execute();
  await replaceTable(tx, 'github_logins', 'github_logins_by_home');
}
