import { type Migration, ownedBy, primary, required } from '../../platform/index.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    /** What has been heard from a run's agent. A run has a row from its first event on. */
    run_agents: {
      run_id: string;
      /** How far the sandbox's journal has been read, as JSON. */
      cursor: string | null;
      conversation_id: string | null;
      /** The member in whose home the agent keeps the conversation. */
      conversation_owner_id: string | null;
      /** What the conversation has cost, in millionths of a dollar. */
      conversation_micros: number;
      failure: string | null;
      transcript_length: number;
    };
    /** `events` is a JSON array. `start` is the length of all the run's earlier ones. */
    run_transcripts: { run_id: string; start: number; events: string };
  }
}

export const agentMigration: Migration = {
  name: 'runs/2-profiles',
  async up({ schema }): Promise<void> {
    for (const name of ['enhanced', 'profile', 'built_in']) {
      await schema.alterTable('agents').addColumn(name, 'text').execute();
    }
    await schema.alterTable('run_launches').addColumn('profile', 'text').execute();
    await schema
      .createTable('run_agents')
      .addColumn('run_id', 'text', (column) => primary(ownedBy('runs.id')(column)))
      .addColumn('cursor', 'text')
      .addColumn('conversation_id', 'text')
      .addColumn('conversation_owner_id', 'text')
      .addColumn('conversation_micros', 'bigint', required)
      .addColumn('failure', 'text')
      .addColumn('transcript_length', 'bigint', required)
      .execute();
    await schema
      .createTable('run_transcripts')
      .addColumn('run_id', 'text', ownedBy('runs.id'))
      .addColumn('start', 'bigint', required)
      .addColumn('events', 'text', required)
      .addPrimaryKeyConstraint('run_transcripts_key', ['run_id', 'start'])
      .execute();
  },
};
