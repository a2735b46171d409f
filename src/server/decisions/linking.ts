import { findTarget, linkStateOf, type Target } from '../../common/decisions/links.ts';
import { AetherError, notFound } from '../../common/errors.ts';
import type { Decision } from '../../common/operations/decisions.ts';
import { operations } from '../../common/operations/index.ts';
import { type TopBlocks, withTopBlocks } from '../documents/index.ts';
import { type Handler, implement, may } from '../platform/index.ts';
import type { Parts } from './parts.ts';
import { readDecisions, type StoredDecision } from './records.ts';

const EXCERPT_CHARACTERS = 120;

export function decisionHandlers(parts: Parts): Handler[] {
  const { decisions } = operations;
  return [
    implement(decisions.list, {
      effect: 'read',
      needs: ({ id }) => may('view', 'document', id),
      run: async ({ input }) => ({ items: await listDecisions(parts, input.id) }),
    }),
    implement(decisions.link, {
      effect: 'write',
      needs: ({ id }) => may('edit', 'document', id),
      async run({ input: { id, decisionId, blockIds }, audit, transact }) {
        const targets = await withTopBlocks(parts.rooms, id, (blocks) =>
          [...new Set(blockIds)].map((blockId) => targetOf(blocks, blockId)),
        );
        audit({ decisionId });
        await transact(async (tx) => {
          await tx
            .updateTable('decisions')
            .set({ targets: JSON.stringify(targets) })
            .where((where) => where.and({ id: decisionId, document_id: id }))
            .returning('id')
            .executeTakeFirstOrThrow(() => notFound('decision'));
          await parts.resources.signal(tx, id);
        });
        return (await listDecisions(parts, id, decisionId))[0] as Decision;
      },
    }),
  ];
}

async function listDecisions(
  { platform, rooms }: Parts,
  documentId: string,
  id?: string,
): Promise<Decision[]> {
  const stored = await readDecisions(platform.store.db, documentId, { id });
  if (stored.length === 0) return [];
  return withTopBlocks(rooms, documentId, (blocks) => stored.map((decision) => withLink(decision, blocks)));
}

function withLink({ targets, ...decision }: StoredDecision, blocks: TopBlocks): Decision {
  const found = targets?.map((target) => ({ ...target, ...findTarget(target, blocks) })) ?? null;
  return { ...decision, link: linkStateOf(found), blocks: found ?? [] };
}

function targetOf(blocks: TopBlocks, id: string): Target {
  const digest = blocks.digestOf(id);
  if (digest === undefined) {
    throw new AetherError('conflict', `The document has no top-level block ${id}.`, {
      remedy: 'Someone may have deleted it. Read the document again.',
    });
  }
  const start = blocks
    .textOf(id)
    .slice(0, 4 * EXCERPT_CHARACTERS)
    .replace(/\s+/g, ' ')
    .trim();
  const excerpt = [...start].slice(0, EXCERPT_CHARACTERS).join('');
  return { id, digest, unique: blocks.idsWith(digest).length === 1, excerpt };
}
