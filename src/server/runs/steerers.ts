// Who has had a hand in a run, beside its owner. They are the co-authors of what it publishes.
import type { Author } from '../../common/supervisor/protocol.ts';
import { gitIdentityOf } from '../access/index.ts';
import type { Db, Tx } from '../platform/index.ts';

export async function addSteerer(tx: Tx, runId: string, userId: string): Promise<void> {
  await tx
    .insertInto('run_steerers')
    .values({ run_id: runId, user_id: userId })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export async function steerersOf(
  db: Db,
  run: { id: string; org_id: string; owner_id: string },
): Promise<Author[]> {
  const steerers = await db
    .selectFrom('run_steerers')
    .innerJoin('users', 'users.id', 'run_steerers.user_id')
    .select('users.id')
    .where('run_id', '=', run.id)
    .where('user_id', '<>', run.owner_id)
    .orderBy('users.email')
    .execute();
  return Promise.all(steerers.map(({ id }) => gitIdentityOf(db, { userId: id, orgId: run.org_id })));
}
