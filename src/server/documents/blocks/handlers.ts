import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import { type Handler, implement, may } from '../../platform/index.ts';
import type { Parts } from '../parts.ts';
import { listMarks, markSeen } from './marks.ts';

export function blockHandlers(parts: Parts): Handler[] {
  const { blocks } = operations;
  const { platform, resources, rooms } = parts;
  return [
    implement(blocks.list, {
      effect: 'read',
      needs: ({ id }) => may('view', 'document', id),
      async run({ input }) {
        const { pageOfBlocks } = await import('./listing.ts');
        return rooms.read(input.id, (doc) => pageOfBlocks(doc, input));
      },
    }),
    implement(blocks.edit, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'document', id),
      async run(call) {
        const { id, operations, reversible } = call.input;
        return (await import('./editing.ts')).editBlocks(parts, call, id, operations, { reversible });
      },
    }),
    implement(blocks.rewrite, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'document', id),
      run: async (call) => (await import('./editing.ts')).rewriteBlocks(parts, call, call.input),
    }),
    implement(blocks.marks, {
      effect: 'read',
      needs: ({ id }) => may('view', 'document', id),
      async run({ input: { id }, caller }) {
        const { elementsOf, idOf } = await import('./reading.ts');
        const blockIds = await rooms.read(id, (doc) => elementsOf(doc).map(idOf));
        const marks = await listMarks(platform.store.db, id, caller.userId, blockIds);
        // Like history, this holds text that was deleted on purpose.
        const { actions } = await resources.get(platform.store.db, caller, id);
        return { items: actions.includes('edit') ? marks : marks.map((mark) => ({ ...mark, was: null })) };
      },
    }),
    implement(blocks.markSeen, {
      effect: 'write',
      needs: ({ id }) => may('view', 'document', id),
      async run(call) {
        await call.transact((tx) => markSeen(tx, call.input.id, call.caller.userId, call.input.marks));
        return DONE;
      },
    }),
  ];
}
