// The permission rule, as one SQL expression. Checks, lists and the share dialog all evaluate this.
import { type Expression, type RawBuilder, type SqlBool, sql } from 'kysely';
import {
  ACTIONS,
  type Action,
  actionsOfType,
  PERSONAL_ACTIONS,
  type ResourceType,
} from '../../common/access/actions.ts';
import type { Caller } from '../platform/index.ts';

/** Whose access is asked about. */
export type Viewer = Pick<Caller, 'userId' | 'orgId' | 'adminMode'>;

/** Within one level the lowest wins. */
export const PRECEDENCE = { member: 0, group: 1, everyone: 2 } as const;

export function bitsOf(actions: readonly Action[]): number {
  return actions.reduce((bits, action) => bits | (1 << ACTIONS.indexOf(action)), 0);
}

/** The actions among `bits` that mean something for a type. */
export function actionsOf(bits: number, type: ResourceType): Action[] {
  return actionsOfType(type).filter((action) => bits & bitsOf([action]));
}

/** Wider than today's actions, so that an owner's stored entry also covers those of later releases. */
export const EVERY_ACTION = 2 ** 30 - 1;
const IMPERSONAL = sql.lit(EVERY_ACTION & ~bitsOf(PERSONAL_ACTIONS));

/** A user, and whether a row of `grants` is for them or for a group of theirs. */
interface Named {
  id: Expression<string>;
  isNamed: RawBuilder<SqlBool>;
}

/** For one user and many resources. It goes through each level's entries, which are mostly fewer than their groups. */
function byEntries(id: Expression<string>): Named {
  return { id, isNamed: sql`(grants.subject_id = ${id} or grants.subject_id in (${groupsOf(id)}))` };
}

/** For many users and one resource, which may have an entry for each of them. It looks up each of their groups. */
function byGroups(id: Expression<string>): Named {
  return { id, isNamed: sql`grants.subject_id in (select ${id} union all ${groupsOf(id)})` };
}

function groupsOf(userId: Expression<string>): RawBuilder<string> {
  return sql`select group_id from group_members where group_members.user_id = ${userId}`;
}

/** Selects the ids of the resources that have such a row, starting from the user. */
export function withEntriesFor(userId: string): RawBuilder<{ id: string }> {
  return sql`select resource_id as id from grants where subject_id = ${userId}
    union all select resource_id from group_members cross join grants where user_id = ${userId} and subject_id = group_id`;
}

/** Selects from the entries that decide: on the nearest level that has any for the user, the most specific kind. */
function fromDecidingEntries(
  selection: Expression<number>,
  user: Named,
  resourceId = sql.ref('resources.id'),
): RawBuilder<number | null> {
  // CROSS JOIN fixes SQLite's order: from the few ancestors to their entries, never from all of a user's entries.
  return sql`(
    select ${selection}
    from resource_ancestors level cross join grants
    where level.resource_id = ${resourceId} and grants.resource_id = level.ancestor_id and ${user.isNamed}
    group by level.depth, grants.precedence
    order by level.depth, grants.precedence
    limit 1)`;
}

/** An owner may let a teammate steer all their runs. Like every action, that counts only together with `view`. */
function standingSteer(userId: Expression<string>): RawBuilder<number> {
  return sql`(case when resources.type = 'run' and exists (
    select 1 from standing_steerers standing
    where standing.org_id = resources.org_id and standing.owner_id = resources.owner_id and standing.member_id = ${userId})
    then ${sql.lit(bitsOf(['steer']))} else 0 end)`;
}

/** What a user holds on the row of `resources`, outside admin mode. */
function heldByUser(user: Named): RawBuilder<number> {
  const added = sql<number>`bit_or(case when level.depth = 0 then grants.actions else grants.actions & ${IMPERSONAL} end)`;
  return sql`(case when resources.owner_id = ${user.id} then ${sql.lit(EVERY_ACTION)}
    else coalesce(${fromDecidingEntries(added, user)}, ${viewByFollowing(user)}, 0) | ${standingSteer(user.id)} end)`;
}

/** Where no entry decides, a resource that follows another can be viewed by whoever may view that one. */
function viewByFollowing(user: Named): RawBuilder<number | null> {
  const view = sql<number>`bit_or(grants.actions) & ${sql.lit(bitsOf(['view']))}`;
  return sql`(case when resources.follows_id is not null then (
    select ${fromDecidingEntries(view, user, sql.ref('followed.id'))}
    from resources followed where followed.id = resources.follows_id and followed.trashed_at is null) end)`;
}

/** For the user in a column: what they hold, and where the entries that decide it are, if there are any. */
export function holdingOfEach(userColumn: string) {
  const user = byGroups(sql.ref(userColumn));
  return [
    heldByUser(user).as('held'),
    fromDecidingEntries(sql.ref('level.depth'), user).as('depth'),
    fromDecidingEntries(sql.ref('grants.precedence'), user).as('precedence'),
  ] as const;
}

/** What a viewer holds on the row of `resources`, which must be of their org. */
export function heldBy(viewer: Viewer): RawBuilder<number> {
  const own = heldByUser(byEntries(sql.val(viewer.userId)));
  return viewer.adminMode ? sql`(${own} | ${IMPERSONAL})` : own;
}

/** Whether a viewer may do an action to the row of `resources`. Says nothing about the trash. */
export function permits(viewer: Viewer, action: Action): RawBuilder<SqlBool> {
  return sql`(resources.org_id = ${viewer.orgId} and (${heldBy(viewer)} & ${sql.lit(bitsOf([action]))}) <> 0)`;
}
