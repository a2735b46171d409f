import { type Migration, ownedBy, required } from '../platform/index.ts';

declare module '../platform/index.ts' {
  interface Tables {
    /** `origin` is an `Origin` as JSON. It is kept out of the room, so that no client can change the source. */
    documents: { id: string; origin: string };
  }
}

export const documentMigrations: Migration[] = [
  {
    name: 'documents/1-origins',
    async up({ schema }): Promise<void> {
      await schema
        .createTable('documents')
        .addColumn('id', 'text', (column) => ownedBy('resources.id')(column).primaryKey())
        .addColumn('origin', 'text', required)
        .execute();
    },
  },
];
