// Who a run's commits are by.
import type { Author } from '../../../common/supervisor/protocol.ts';
import { gitIdentityOf } from '../../access/index.ts';
import type { Db } from '../../platform/index.ts';
import { signatureOf } from '../../repositories/index.ts';
import type { RunRecord } from '../records.ts';
import { steerersOf } from '../steerers.ts';

export async function authorOf(db: Db, run: RunRecord): Promise<Author> {
  return signatureOf(await gitIdentityOf(db, { userId: run.owner_id, orgId: run.org_id }));
}

/** A commit's message, with trailers that name the run and those who steered it. */
export async function signedMessage(
  db: Db,
  run: RunRecord,
  text: string,
): Promise<{ message: string; credits: boolean }> {
  const steerers = (await steerersOf(db, run)).map(signatureOf);
  const trailers = [
    `Aether-Run: ${run.id}`,
    ...steerers.map(({ name, email }) => `Co-authored-by: ${name} <${email}>`),
  ];
  return { message: `${text.trim()}\n\n${trailers.join('\n')}\n`, credits: steerers.length > 0 };
}
