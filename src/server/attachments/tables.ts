import { type Migration, primary, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    /** The row comes before its blob and goes after it, so a crash leaves no blob that nothing knows of. */
    attachments: {
      id: string;
      /** Null until it is attached, and once it is deleted or its resource is purged. */
      resource_id: string | null;
      name: string;
      byte_size: number;
      created_at: number;
      /** Without a resource, it is collected from this moment on. */
      held_until: number;
    };
  }
}

export const attachmentMigrations: Migration[] = [
  {
    name: 'attachments/1-attachments',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('attachments')
        .addColumn('id', 'text', primary)
        .addColumn('resource_id', 'text', (column) => column.references('resources.id').onDelete('set null'))
        .addColumn('name', 'text', required)
        .addColumn('byte_size', 'bigint', required)
        .addColumn('created_at', 'bigint', required)
        .addColumn('held_until', 'bigint', required)
        .addUniqueConstraint('attachments_by_name', ['resource_id', 'name'])
        .execute();
    },
  },
];
