import type { Usage } from '../../common/chats/events.ts';
import { type Endpoint, recordUsage } from '../models/index.ts';
import type { Platform, Tx } from '../platform/index.ts';
import type { ChatRow } from './log.ts';

/** A subagent's usage counts for the chat that started it too. */
export async function charge(
  { now }: Platform,
  tx: Tx,
  chat: ChatRow,
  model: Endpoint,
  usage: Usage | undefined,
): Promise<void> {
  if (!usage) return;
  await tx
    .updateTable('chats')
    .set((column) => ({
      input_tokens: column('input_tokens', '+', usage.inputTokens),
      cached_tokens: column('cached_tokens', '+', usage.cachedTokens),
      output_tokens: column('output_tokens', '+', usage.outputTokens),
      cost: column('cost', '+', usage.cost),
    }))
    .where('id', 'in', [chat.id, chat.parent_id ?? chat.id])
    .execute();
  const spender = {
    orgId: chat.org_id,
    userId: chat.owner_id,
    model: model.name,
    assistant: chat.assistant_name,
  };
  await recordUsage(tx, spender, usage, now());
}
