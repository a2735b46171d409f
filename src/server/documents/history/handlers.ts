import { DONE } from '../../../common/operations/fields.ts';
import { operations } from '../../../common/operations/index.ts';
import { CURRENT_VERSION } from '../../../common/operations/versions.ts';
import { type Handler, implement, may, type Need } from '../../platform/index.ts';
import type { Parts } from '../parts.ts';
import { inTurns } from '../turns.ts';

/** History holds what was deleted on purpose, so viewing the document is not enough to read it. */
const needs = ({ id }: { id: string }): Need => may('edit', 'document', id);

export function historyHandlers({ rooms }: Parts): Handler[] {
  const { documents } = operations;
  return [
    implement(documents.diff, {
      effect: 'read',
      needs,
      async run({ input: { id, version, since }, signal }) {
        const [{ readBlocks }, { diffBlocks }] = await Promise.all([
          import('../content.ts'),
          import('./versions.ts'),
        ]);
        const fromId = since ? version : await rooms.versionBefore(id, version);
        const before = fromId === null ? [] : await rooms.readAt(id, fromId, readBlocks);
        const after = await rooms.readAt(id, since ? CURRENT_VERSION : version, readBlocks);
        return { fromId, blocks: await inTurns(diffBlocks(before, after), signal) };
      },
    }),
    implement(documents.restore, {
      effect: 'write',
      needs,
      async run(call) {
        const { id, version, block } = call.input;
        const [{ readBlocks }, { restoring }] = await Promise.all([
          import('../content.ts'),
          import('./versions.ts'),
        ]);
        const restore = restoring(await rooms.readAt(id, version, readBlocks), block);
        call.audit({ version, blockId: block });
        if (version !== CURRENT_VERSION) await rooms.restore(call, id, restore);
        return DONE;
      },
    }),
  ];
}
