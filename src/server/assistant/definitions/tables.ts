import type { AddonKind } from '../../../common/operations/addons.ts';
import { type Migration, ownedBy, primary, required } from '../../platform/index.ts';

declare module '../../platform/index.ts' {
  interface Tables {
    /** A built-in one has a row once it is changed, and no resource. */
    assistants: {
      org_id: string;
      id: string;
      resource_id: string | null;
      /** JSON: those of `AssistantSettings` that differ from its defaults. */
      settings: string;
    };
    assistant_addons: {
      id: string;
      org_id: string;
      assistant_id: string;
      name: string;
      kind: AddonKind;
      /** JSON: `AddonSettings` of its kind. */
      settings: string;
      sealed_headers: string | null;
      /** Whether the platform admin chose its address, which may then be a private one. */
      set_by_platform_admin: number;
    };
  }
}

export const definitionMigrations: Migration[] = [
  {
    name: 'assistants/1-tables',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('assistants')
        .addColumn('org_id', 'text', ownedBy('orgs.id'))
        .addColumn('id', 'text', required)
        .addColumn('resource_id', 'text', (column) =>
          column.unique().references('resources.id').onDelete('cascade'),
        )
        .addColumn('settings', 'text', required)
        .addPrimaryKeyConstraint('assistants_key', ['org_id', 'id'])
        .execute();
      await schema
        .createTable('assistant_addons')
        .addColumn('id', 'text', primary)
        .addColumn('org_id', 'text', required)
        .addColumn('assistant_id', 'text', required)
        .addColumn('name', 'text', required)
        .addColumn('kind', 'text', required)
        .addColumn('settings', 'text', required)
        .addColumn('sealed_headers', 'text')
        .addColumn('set_by_platform_admin', 'integer', required)
        .addUniqueConstraint('assistant_addons_by_name', ['org_id', 'assistant_id', 'name'])
        .addForeignKeyConstraint(
          'assistant_addons_owner',
          ['org_id', 'assistant_id'],
          'assistants',
          ['org_id', 'id'],
          (key) => key.onDelete('cascade'),
        )
        .execute();
    },
  },
];
