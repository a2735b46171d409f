import type { Action, ResourceType } from '../../../common/access/actions.ts';
import type { Tx } from '../../platform/index.ts';
import { bitsOf, PRECEDENCE } from '../rule.ts';
import { insertResource } from './tree.ts';

/** Creates what comes with an org. Its longest-standing admin owns it, and Everyone is given `actions`. */
export async function createBuiltIn(
  tx: Tx,
  { orgId, actions, ...resource }: { orgId: string; type: ResourceType; name: string; actions: Action[] },
  now: number,
): Promise<string> {
  const admin = await tx
    .selectFrom('members')
    .select('user_id')
    .where((where) => where.and({ org_id: orgId, role: 'admin' }))
    .orderBy('joined_at')
    .executeTakeFirstOrThrow();
  const everyone = await tx
    .selectFrom('groups')
    .select('id')
    .where((where) => where.and({ org_id: orgId, source: 'system' }))
    .executeTakeFirstOrThrow();
  const id = await insertResource(
    tx,
    { orgId, userId: admin.user_id },
    { ...resource, isBuiltIn: true },
    now,
  );
  const entry = { subject_id: everyone.id, precedence: PRECEDENCE.everyone, actions: bitsOf(actions) };
  await tx
    .insertInto('grants')
    .values({ resource_id: id, ...entry })
    .execute();
  return id;
}
