import type { Person } from '../../common/operations/fields.ts';
import type { Db } from '../platform/index.ts';

/** Looks up the people whom some rows refer to, whether or not they are still members. */
export async function peopleOf(db: Db, userIds: string[]): Promise<(id: string) => Person> {
  const ids = [...new Set(userIds)];
  const people =
    ids.length === 0
      ? []
      : await db.selectFrom('users').select(['id', 'name', 'email']).where('id', 'in', ids).execute();
  const byId = new Map(people.map((person) => [person.id, person]));
  return (id) => byId.get(id) as Person;
}
