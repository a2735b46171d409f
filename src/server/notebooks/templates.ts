import { DONE } from '../../common/operations/fields.ts';
import { templateOperations } from '../../common/operations/templates.ts';
import { BY_NAME, resourceOf, selectVisible } from '../access/index.ts';
import {
  type Handler,
  implement,
  MEMBER,
  type Migration,
  may,
  type Need,
  ownedBy,
  readPage,
} from '../platform/index.ts';
import type { NotebookParts } from './parts.ts';

declare module '../platform/index.ts' {
  interface Tables {
    templates: { id: string };
  }
}

export const templateMigration: Migration = {
  name: 'notebooks/2-templates',
  async up({ schema }): Promise<void> {
    await schema
      .createTable('templates')
      .addColumn('id', 'text', (column) => ownedBy('resources.id')(column).primaryKey())
      .execute();
  },
};

const { templates } = templateOperations;
const mayEdit = ({ id }: { id: string }): Need => may('edit', 'notebook', id);

export function templateHandlers({ platform }: NotebookParts): Handler[] {
  return [
    implement(templates.list, {
      effect: 'read',
      needs: () => MEMBER,
      async run({ input, caller }) {
        const all = selectVisible(platform.store.db, caller).innerJoin(
          'templates',
          'templates.id',
          'resources.id',
        );
        const asked = input.notebookId ? all.where('resources.id', '=', input.notebookId) : all;
        const page = await readPage(asked, BY_NAME, input);
        return { ...page, items: page.items.map(resourceOf) };
      },
    }),
    implement(templates.add, {
      effect: 'write',
      needs: mayEdit,
      async run({ input: { id }, transact }) {
        await transact((tx) =>
          tx
            .insertInto('templates')
            .values({ id })
            .onConflict((conflict) => conflict.doNothing())
            .execute(),
        );
        return DONE;
      },
    }),
    implement(templates.remove, {
      effect: 'write',
      needs: mayEdit,
      async run({ input: { id }, transact }) {
        await transact((tx) => tx.deleteFrom('templates').where('id', '=', id).execute());
        return DONE;
      },
    }),
  ];
}
