import { sql } from 'kysely';
import type { Usage } from '../../common/chats/events.ts';
import { operations } from '../../common/operations/index.ts';
import { peopleOf } from '../access/index.ts';
import {
  DAY,
  type Handler,
  HOUR,
  implement,
  iso,
  ORG_ADMIN,
  type Platform,
  type Tx,
} from '../platform/index.ts';

export interface Spender {
  orgId: string;
  userId: string;
  model: string;
  assistant: string;
}

function hourOf(time: number): number {
  return time - (time % HOUR);
}

export async function recordUsage(tx: Tx, spender: Spender, usage: Usage, now: number): Promise<void> {
  const { orgId, userId, model, assistant } = spender;
  const amounts = {
    requests: 1,
    input_tokens: usage.inputTokens,
    cached_tokens: usage.cachedTokens,
    output_tokens: usage.outputTokens,
    cost: usage.cost,
  };
  const sums = Object.keys(amounts).map((column) => [
    column,
    sql`${sql.ref(`model_usage.${column}`)} + ${sql.ref(`excluded.${column}`)}`,
  ]);
  await tx
    .insertInto('model_usage')
    .values({ org_id: orgId, hour: hourOf(now), model, assistant, user_id: userId, ...amounts })
    .onConflict((conflict) =>
      conflict
        .columns(['org_id', 'hour', 'model', 'assistant', 'user_id'])
        .doUpdateSet(Object.fromEntries(sums)),
    )
    .execute();
}

export function usageHandler({ store, now }: Platform): Handler {
  return implement(operations.models.usage, {
    effect: 'read',
    needs: () => ORG_ADMIN,
    async run({ input: { since, until }, caller }) {
      const rows = await store.db
        .selectFrom('model_usage')
        .selectAll()
        .where('org_id', '=', caller.orgId)
        .where('hour', '>=', hourOf(since ? Date.parse(since) : now() - 7 * DAY))
        .where('hour', '<', until ? Date.parse(until) : now() + HOUR)
        .orderBy('hour')
        .execute();
      const personOf = await peopleOf(
        store.db,
        rows.map((row) => row.user_id),
      );
      const items = rows.map((row) => ({
        hour: iso(row.hour),
        model: row.model,
        assistant: row.assistant,
        member: personOf(row.user_id),
        requests: row.requests,
        inputTokens: row.input_tokens,
        cachedTokens: row.cached_tokens,
        outputTokens: row.output_tokens,
        cost: row.cost,
      }));
      return { items };
    },
  });
}
