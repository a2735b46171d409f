import { operations } from '../../common/operations/index.ts';
import { type Handler, implement, MEMBER, may, type Platform } from '../platform/index.ts';
import { search } from './search.ts';
import { listVersions } from './versions.ts';

export function roomHandlers({ store }: Platform): Handler[] {
  return [
    implement(operations.resources.search, {
      effect: 'read',
      needs: () => MEMBER,
      run: ({ input, caller }) => search(store, caller, input),
    }),
    implement(operations.versions.list, {
      effect: 'read',
      needs: ({ id }) => may('edit', 'resource', id),
      run: async ({ input }) => ({ items: await listVersions(store.db, input.id) }),
    }),
  ];
}
