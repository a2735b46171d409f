import type { ProfileName } from '../../../../common/agents/profiles.ts';
import { type Migration, ownedBy, primary, replaceTable, required } from '../../../platform/index.ts';

declare module '../../../platform/index.ts' {
  interface Tables {
    /** A member's latest install or update of an agent. It is `running` only while its lease is held. */
    agent_installations: {
      home_id: string;
      profile: ProfileName;
      state: 'running' | 'done' | 'failed';
      is_update: number;
      started_at: number;
      output: string;
      problem: string | null;
    };
    /** A loan is deleted when it is revoked, and when either member leaves the org. */
    agent_loans: {
      id: string;
      org_id: string;
      profile: ProfileName;
      lender_id: string;
      borrower_id: string;
      created_at: number;
    };
    /** The runs that were launched on a lent login. It applies only while the borrower owns the run. */
    run_loans: { run_id: string; profile: ProfileName; lender_id: string; borrower_id: string };
  }
}

export const agentSetupMigration: Migration = {
  name: 'runs/6-agent-setup',
  async up({ schema }): Promise<void> {
    await schema
      .createTable('agent_installations')
      .addColumn('user_id', 'text', ownedBy('users.id'))
      .addColumn('profile', 'text', required)
      .addColumn('state', 'text', required)
      .addColumn('is_update', 'integer', required)
      .addColumn('started_at', 'bigint', required)
      .addColumn('output', 'text', required)
      .addColumn('problem', 'text')
      .addPrimaryKeyConstraint('agent_installations_key', ['user_id', 'profile'])
      .execute();
    let loans = schema
      .createTable('agent_loans')
      .addColumn('id', 'text', primary)
      .addColumn('org_id', 'text', required)
      .addColumn('profile', 'text', required)
      .addColumn('lender_id', 'text', required)
      .addColumn('borrower_id', 'text', required)
      .addColumn('created_at', 'bigint', required)
      .addUniqueConstraint('agent_loans_once', ['org_id', 'borrower_id', 'lender_id', 'profile']);
    for (const column of ['lender_id', 'borrower_id'] as const) {
      loans = loans.addForeignKeyConstraint(
        `agent_loans_${column}`,
        ['org_id', column],
        'members',
        ['org_id', 'user_id'],
        (key) => key.onDelete('cascade'),
      );
    }
    await loans.execute();
    await schema
      .createTable('run_loans')
      .addColumn('run_id', 'text', (column) => primary(ownedBy('runs.id')(column)))
      .addColumn('profile', 'text', required)
      .addColumn('lender_id', 'text', required)
      .addColumn('borrower_id', 'text', required)
      .execute();
  },
};

export const installationsByHomeMigration: Migration = {
  name: 'runs/installations-by-home',
  async up(tx): Promise<void> {
    await tx.schema
      .createTable('installations_by_home')
      .addColumn('home_id', 'text', ownedBy('homes.id'))
      .addColumn('profile', 'text', required)
      .addColumn('state', 'text', required)
      .addColumn('is_update', 'integer', required)
      .addColumn('started_at', 'bigint', required)
      .addColumn('output', 'text', required)
      .addColumn('problem', 'text')
      .addPrimaryKeyConstraint('installations_by_home_key', ['home_id', 'profile'])
      .execute();
    await replaceTable(tx, 'agent_installations', 'installations_by_home');
  },
};
