import { sql } from 'kysely';
import { newId } from '../../common/ids.ts';
import type { AuditRecord, Tx } from '../platform/index.ts';

/** The actor's id for a visitor who is no member. */
export const NOBODY = '';

export async function recordAudit(tx: Tx, record: AuditRecord, now: number): Promise<void> {
  const { actor, targetId = null } = record;
  // The name is copied, so that the entry still reads well once its target is renamed or gone.
  const targetName = sql<string | null>`coalesce(
    (select name from resources where id = ${targetId} and org_id = ${actor.orgId}),
    (select name from groups where id = ${targetId} and org_id = ${actor.orgId}),
    (select name from users join members on user_id = id where id = ${targetId} and org_id = ${actor.orgId}),
    ${typeof record.details?.name === 'string' ? record.details.name : null})`;
  await tx
    .insertInto('audit_entries')
    .values({
      id: newId(now),
      org_id: actor.orgId,
      at: now,
      actor_id: actor.userId,
      admin_mode: Number(actor.adminMode),
      via: actor.via ? JSON.stringify(actor.via) : null,
      operation: record.operation,
      outcome: record.outcome,
      target_id: targetId,
      target_name: targetName,
      details: JSON.stringify(record.details ?? {}),
    })
    .execute();
}
