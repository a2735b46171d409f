import type { Selectable } from 'kysely';
import { type Migration, ownedBy, replaceTable, required, type Tables } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    /** Written before the sandbox is made. That has its home's id. */
    environments: {
      home_id: string;
      runtime_id: string;
      /** Unless this is `stopped`, the sandbox may have processes. */
      state: 'starting' | 'running' | 'stopped';
      /** How far the image is, while it starts. */
      detail: string | null;
      used_at: number;
      /** The saved system that the member's runs start from. */
      saved_id: string | null;
      /** Of the last save or reset. */
      saved_at: number | null;
    };
  }
}

export type EnvironmentRow = Selectable<Tables['environments']>;

export const homeMigrations: Migration[] = [
  {
    name: 'homes/1-environments',
    up: ({ schema }) =>
      schema
        .createTable('environments')
        .addColumn('user_id', 'text', ownedBy('users.id'))
        .addColumn('runtime_id', 'text', required)
        .addColumn('state', 'text', required)
        .addColumn('detail', 'text')
        .addColumn('used_at', 'bigint', required)
        .addColumn('saved_id', 'text')
        .addColumn('saved_at', 'bigint')
        .addPrimaryKeyConstraint('environments_key', ['user_id', 'runtime_id'])
        .execute(),
  },
  {
    name: 'homes/2-by-home',
    async up(tx): Promise<void> {
      await tx.schema
        .createTable('environments_by_home')
        .addColumn('home_id', 'text', ownedBy('homes.id'))
        .addColumn('runtime_id', 'text', required)
        .addColumn('state', 'text', required)
        .addColumn('detail', 'text')
        .addColumn('used_at', 'bigint', required)
        .addColumn('saved_id', 'text')
        .addColumn('saved_at', 'bigint')
        .addPrimaryKeyConstraint('environments_by_home_key', ['home_id', 'runtime_id'])
        .execute();
      await replaceTable(tx, 'environments', 'environments_by_home');
    },
  },
];
