import type { ThreadHooks } from '../comments/index.ts';
import type { Parts } from './parts.ts';
import { markReopened, recordDecision } from './records.ts';

/** The decision copies what the thread said, so that editing or deleting a comment later does not change it. */
export function threadHooks(parts: Parts): ThreadHooks {
  return {
    async onAccepted(tx, { id, resourceId, resourceType, by, quote, comments }) {
      if (resourceType !== 'document') return;
      const text = comments.map((comment) => `${comment.author.name}: ${comment.text}`).join('\n');
      await recordDecision(parts, tx, {
        documentId: resourceId,
        source: 'comment',
        sourceId: id,
        subject: quote,
        answer: { choices: [], text },
        userId: by.userId,
      });
      for (const hook of parts.settledHooks)
        await hook(tx, { documentId: resourceId, source: 'comment', sourceId: id, subject: quote, by });
    },
    onReopened: (tx, { id, resourceId, by }) =>
      markReopened(parts, tx, { documentId: resourceId, sourceId: id, userId: by.userId }),
  };
}
