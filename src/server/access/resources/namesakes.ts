import { AetherError } from '../../../common/errors.ts';
import type { Db } from '../../platform/index.ts';
import type { Viewer } from '../rule.ts';
import { selectVisible } from './listing.ts';

/** Commands take these types' names for ids, so one member's must not share one. A built-in's is free. */
const NAMED_ONCE: Record<string, string> = {
  agent: 'an agent',
  assistant: 'an assistant',
  connector: 'a connector',
};

export async function refuseNamesake(db: Db, owner: Viewer, id: string): Promise<void> {
  const own = db.selectFrom('resources').where('id', '=', id);
  const namesake = await selectVisible(db, owner)
    .where('resources.id', '!=', id)
    .where('resources.owner_id', '=', owner.userId)
    .where('resources.type', '=', own.select('type'))
    .where('resources.tier', '=', own.select('tier'))
    .where('resources.name_key', '=', own.select('name_key'))
    .executeTakeFirst();
  const what = namesake && NAMED_ONCE[namesake.type];
  if (!what) return;
  throw new AetherError('conflict', `You already have ${what} named "${namesake.name}".`, {
    remedy: 'Choose another name, or change that one.',
  });
}
