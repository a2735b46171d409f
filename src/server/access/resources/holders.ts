// Who holds what on one resource, for every member at once.
import { type Action, PERSONAL_ACTIONS } from '../../../common/access/actions.ts';
import { AetherError } from '../../../common/errors.ts';
import type { Person } from '../../../common/operations/fields.ts';
import type { Resource } from '../../../common/operations/resources.ts';
import type { Caller, Db } from '../../platform/index.ts';
import { actionsOf, holdingOfEach } from '../rule.ts';

export interface Holder {
  member: Person;
  actions: Action[];
  /** Where the deciding entries are, if there are any. */
  depth: number | null;
  precedence: number | null;
}

/** Every member of the org by id, with what they hold outside admin mode. */
export type Holders = Map<string, Holder>;

export async function holdersOf(db: Db, { id, type }: Pick<Resource, 'id' | 'type'>): Promise<Holders> {
  const rows = await db
    .selectFrom('resources')
    .innerJoin('members', 'members.org_id', 'resources.org_id')
    .innerJoin('users', 'users.id', 'members.user_id')
    .select(['users.id', 'users.name', 'users.email'])
    .select(holdingOfEach('users.id'))
    .where('resources.id', '=', id)
    .execute();
  return new Map(
    rows.map(({ held, depth, precedence, ...member }) => [
      member.id,
      { member, actions: actionsOf(held, type), depth, precedence },
    ]),
  );
}

export function without(actions: readonly Action[], others: readonly Action[] = []): Action[] {
  return actions.filter((action) => !others.includes(action));
}

/** Nobody grants more than they hold, and only the owner grants what opens their home. */
export function refuseOverreach(caller: Caller, resource: Resource, granted: Action[]): void {
  const grantable =
    resource.owner.id === caller.userId ? resource.actions : without(resource.actions, PERSONAL_ACTIONS);
  const excess = without([...new Set(granted)], grantable);
  if (excess.length === 0) return;
  throw new AetherError(
    'forbidden',
    `That would grant ${excess.join(' and ')}, which is not yours to grant on this ${resource.type}.`,
    {
      remedy: 'Ask its owner to do it.',
    },
  );
}

/** Every action that anyone gained. Removing an entry, or moving, grants as surely as adding one does. */
export function gainedActions(before: Holders, after: Holders): Action[] {
  return [...after].flatMap(([id, holder]) => without(holder.actions, before.get(id)?.actions));
}
