import { type Migration, ownedBy, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    models: {
      id: string;
      org_id: string;
      name_key: string;
      /** JSON: `ModelSettings`. */
      settings: string;
      sealed_key: string | null;
      /** Whether the platform admin chose its address, which may then be a private one. */
      set_by_platform_admin: number;
      /** When it was last made the default, or 0. The latest is the default, and else the oldest model. */
      preferred_at: number;
    };
    /** Added to as each reply is stored. Models and assistants go by name, so that the rows outlast them. */
    model_usage: {
      org_id: string;
      hour: number;
      model: string;
      assistant: string;
      user_id: string;
      requests: number;
      input_tokens: number;
      cached_tokens: number;
      output_tokens: number;
      cost: number;
    };
  }
}

export const modelMigrations: Migration[] = [
  {
    name: 'models/1-tables',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('models')
        .addColumn('id', 'text', primary)
        .addColumn('org_id', 'text', ownedBy('orgs.id'))
        .addColumn('name_key', 'text', required)
        .addColumn('settings', 'text', required)
        .addColumn('sealed_key', 'text')
        .addColumn('set_by_platform_admin', 'integer', required)
        .addColumn('preferred_at', 'bigint', required)
        .addUniqueConstraint('models_by_name', ['org_id', 'name_key'])
        .execute();
      await schema
        .createTable('model_usage')
        .addColumn('org_id', 'text', ownedBy('orgs.id'))
        .addColumn('hour', 'bigint', required)
        .addColumn('model', 'text', required)
        .addColumn('assistant', 'text', required)
        .addColumn('user_id', 'text', (column) => required(column).references('users.id'))
        .addColumn('requests', 'integer', required)
        .addColumn('input_tokens', 'bigint', required)
        .addColumn('cached_tokens', 'bigint', required)
        .addColumn('output_tokens', 'bigint', required)
        .addColumn('cost', 'double precision', required)
        .addPrimaryKeyConstraint('model_usage_key', ['org_id', 'hour', 'model', 'assistant', 'user_id'])
        .execute();
    },
  },
];
