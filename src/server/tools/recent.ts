import * as z from 'zod';
import { operations } from '../../common/operations/index.ts';
import type { CallOperation } from './tool.ts';

export const recentInput = z.object({
  search: z.string().optional().describe('Part of the name'),
  cursor: z.string().min(1).optional(),
});

export async function listRecent(
  call: CallOperation,
  type: 'notebook' | 'document',
  input: z.output<typeof recentInput>,
): Promise<object> {
  const { items, nextCursor } = await call(operations.resources.list, {
    view: 'recent',
    types: [type],
    ...input,
  });
  return {
    [`${type}s`]: items.map(({ id, name, owner, updatedAt }) => ({ id, name, owner: owner.name, updatedAt })),
    nextCursor,
  };
}
