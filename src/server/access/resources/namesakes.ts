import { AetherError } from '../../../common/errors.ts';
import type { Db } from '../../platform/index.ts';
import type { Viewer } from '../rule.ts';
import { selectVisible } from './listing.ts';

/** For the types whose names commands take for ids, so that one member's must not share one. `what` is "an agent". */
export async function refuseNamesake(db: Db, owner: Viewer, id: string, what: string): Promise<void> {
  const own = db.selectFrom('resources').where('id', '=', id);
  const namesake = await selectVisible(db, owner)
    .where('resources.id', '!=', id)
    .where('resources.owner_id', '=', owner.userId)
    .where('resources.type', '=', own.select('type'))
    .where('resources.name_key', '=', own.select('name_key'))
    .executeTakeFirst();
  if (!namesake) return;
  throw new AetherError('conflict', `You already have ${what} named "${namesake.name}".`, {
    remedy: 'Choose another name, or change that one.',
  });
}
