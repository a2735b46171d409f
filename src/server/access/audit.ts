import { sql } from 'kysely';
import { newId } from '../../common/ids.ts';
import type { AuditEntry } from '../../common/operations/accounts.ts';
import { operations } from '../../common/operations/index.ts';
import {
  type AuditRecord,
  type Handler,
  implement,
  iso,
  newestFirst,
  ORG_ADMIN,
  type Platform,
  readPage,
  type Tx,
} from '../platform/index.ts';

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

export function auditHandlers({ store }: Platform): Handler[] {
  return [
    implement(operations.audit.list, {
      effect: 'read',
      needs: () => ORG_ADMIN,
      async run({ input, caller }) {
        let query = store.db
          .selectFrom('audit_entries')
          .innerJoin('users', 'users.id', 'actor_id')
          .selectAll('audit_entries')
          .select(['users.name', 'users.email'])
          .where('org_id', '=', caller.orgId);
        if (input.actorId) query = query.where('actor_id', '=', input.actorId);
        if (input.targetId) query = query.where('target_id', '=', input.targetId);
        if (input.operation) query = query.where('operation', '=', input.operation);
        const page = await readPage(query, newestFirst('audit_entries'), input);
        const items = page.items.map(
          (row): AuditEntry => ({
            id: row.id,
            at: iso(row.at),
            actor: { id: row.actor_id, name: row.name, email: row.email },
            operation: row.operation,
            outcome: row.outcome,
            targetId: row.target_id,
            targetName: row.target_name,
            adminMode: row.admin_mode === 1,
            via: row.via === null ? null : JSON.parse(row.via),
            details: JSON.parse(row.details),
          }),
        );
        return { ...page, items };
      },
    }),
  ];
}
