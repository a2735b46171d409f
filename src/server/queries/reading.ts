import { notFound } from '../../common/errors.ts';
import type { TaskInput, TaskOutput } from '../../common/results/tasks.ts';
import type { Caller } from '../platform/index.ts';
import type { Reading } from './interface.ts';
import type { Parts } from './parts.ts';
import { fileOf } from './results.ts';

const TIMEOUT_SECONDS = 30;

/** For a feature that decides by a rule of its own who may read what. */
export async function readResult<Name extends Reading>(
  { platform, pool }: Parts,
  caller: Caller,
  reading: { resultId: string; name: Name; input: Omit<TaskInput<Name>, 'file'>; signal: AbortSignal },
): Promise<TaskOutput<Name>> {
  const { resultId, name, input, signal } = reading;
  const row = await platform.store.db
    .selectFrom('results')
    .selectAll()
    .where((where) => where.and({ id: resultId, org_id: caller.orgId }))
    .where('audience', '<>', 'personal')
    .executeTakeFirstOrThrow(() => notFound('result'));
  const task = { ...input, file: await fileOf(platform, row) } as TaskInput<Name>;
  return pool.run(caller, name, task, { signal, timeoutSeconds: TIMEOUT_SECONDS });
}
