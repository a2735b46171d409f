import type { Evidence } from '../../common/operations/evidence.ts';
import { operations } from '../../common/operations/index.ts';
import { type Call, implement, type Module, may, type Need } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { isPinned, pin, pinQuery, refresh, sourceOf } from './pinning.ts';
import { needsOf, queryOf } from './query.ts';
import { type EvidenceRef, findEvidence, listEvidence, listPins } from './records.ts';
import { changesSince } from './source.ts';

export { latestPins } from './records.ts';
export { evidenceMigrations } from './tables.ts';

export function createEvidence(parts: Parts): Module {
  const { evidence } = operations;
  const { db } = parts.platform.store;
  const mayRead = ({ id }: { id: string }): Need => may('view', 'document', id);
  const get = async ({ caller, input }: Call<{ id: string }>, evidenceId: string): Promise<Evidence> =>
    (await listEvidence(parts, caller, { id: input.id, evidenceId }))[0] as Evidence;
  async function onSource(action: 'view' | 'share', ref: EvidenceRef): Promise<Need[]> {
    const row = await findEvidence(db, ref);
    const query = queryOf(row);
    return query ? needsOf(query, action) : [may(action, 'notebook', row.notebook_id as string)];
  }

  return {
    handlers: [
      implement(evidence.pin, {
        effect: 'write',
        needs: ({ id, notebookId }) => [may('edit', 'document', id), may('share', 'notebook', notebookId)],
        run: async (call) => get(call, await pin(parts, call)),
      }),
      implement(evidence.pinQuery, {
        effect: 'write',
        needs: (input) => [may('edit', 'document', input.id), ...needsOf(input, 'share')],
        run: async (call) => get(call, await pinQuery(parts, call)),
      }),
      implement(evidence.list, {
        effect: 'read',
        needs: mayRead,
        run: async ({ input, caller }) => ({ items: await listEvidence(parts, caller, input) }),
      }),
      implement(evidence.pins, {
        effect: 'read',
        needs: mayRead,
        run: async ({ input }) => ({ items: await listPins(parts, input) }),
      }),
      implement(evidence.compare, {
        effect: 'read',
        needs: async (input) => [mayRead(input), ...(await onSource('view', input))],
        async run(call) {
          const pinned = await findEvidence(db, call.input);
          const source = await sourceOf(parts, call, pinned);
          return {
            resultId: source.result.id,
            isPinned: isPinned(pinned, source),
            stale: source.stale,
            changes: await changesSince(parts, call, pinned, source),
          };
        },
      }),
      implement(evidence.refresh, {
        effect: 'write',
        needs: async (input) => [may('edit', 'document', input.id), ...(await onSource('share', input))],
        async run(call) {
          await refresh(parts, call);
          return get(call, call.input.evidenceId);
        },
      }),
    ],
  };
}
