import { AetherError } from '../../common/errors.ts';
import type { SchemaTable } from '../../common/operations/connectors.ts';
import type { Source, TaskInput, TaskOutput } from '../../common/results/tasks.ts';
import type { TaskContext } from '../context.ts';
import { reasonOf } from './failures.ts';
import { MAX_CATALOG_COLUMNS, type Session } from './session.ts';
import { interruptibly, withSession } from './sessions.ts';

function ask<T>(
  source: Source,
  signal: AbortSignal,
  what: string,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  return withSession(source, (session) =>
    interruptibly(session, signal, () => work(session)).catch((error: unknown) => {
      throw new AetherError('query_failed', `The database did not ${what}: ${reasonOf(error)}.`);
    }),
  );
}

export async function probe(
  { source }: TaskInput<'probe'>,
  { signal }: TaskContext,
): Promise<TaskOutput<'probe'>> {
  const startedAt = performance.now();
  const facts = await ask(source, signal, 'answer', (session) => session.describeServer());
  return { ...facts, durationMs: Math.round(performance.now() - startedAt) };
}

export async function readSchema(
  { source }: TaskInput<'schema'>,
  { signal }: TaskContext,
): Promise<TaskOutput<'schema'>> {
  const columns = await ask(source, signal, 'list its tables', (session) => session.listColumns());
  const items: SchemaTable[] = [];
  for (const { schema, table, isView, isImplied, ...column } of columns.slice(0, MAX_CATALOG_COLUMNS)) {
    const last = items.at(-1);
    if (last?.schema === schema && last.name === table) last.columns.push(column);
    else items.push({ schema, name: table, kind: isView ? 'view' : 'table', isImplied, columns: [column] });
  }
  return { items, truncated: columns.length > MAX_CATALOG_COLUMNS };
}

/** Runs statements in order, up to the first that fails, and gives the rows of each. */
export function administer(
  { source, statements }: TaskInput<'administer'>,
  { signal }: TaskContext,
): Promise<TaskOutput<'administer'>> {
  return ask(source, signal, 'do as asked', async (session) => {
    if (!session.administer) throw new Error('it is not ClickHouse');
    const answers: TaskOutput<'administer'> = [];
    for (const statement of statements) answers.push(await session.administer(statement, signal));
    return answers;
  });
}
