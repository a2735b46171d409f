import { AetherError } from '../../common/errors.ts';
import type { Destination, Stored, TaskInput } from '../../common/results/tasks.ts';
import { isPlainQuery, type Statement, splitStatements } from '../../common/sql/statements.ts';
import type { TaskContext } from '../context.ts';
import { Collector } from '../results/collector.ts';
import { commandOnly } from '../results/store.ts';
import { leftOpen, reasonOf } from './failures.ts';
import type { Session, Sink } from './session.ts';
import { interruptibly, withKeptSession, withSession } from './sessions.ts';

interface Script {
  statements: Statement[];
  readOnly: boolean;
  to: Destination;
  context: TaskContext;
}

export async function queryConnector(
  { sql, source, to, scope }: TaskInput<'connector'>,
  context: TaskContext,
): Promise<Stored> {
  const script = { statements: splitStatements(sql, source.kind), readOnly: source.readOnly, to, context };
  const work = (session: Session): Promise<Collector | string> =>
    runScript(session, script).catch((error: unknown) => {
      throw error instanceof AetherError ? error : brokenOff(error);
    });
  const outcome = await (scope ? withKeptSession(source, scope, work) : withSession(source, work));
  return typeof outcome === 'string' ? commandOnly(outcome) : outcome.store();
}

/** Gives the last statement's rows or, if it has none, what it did. */
async function runScript(session: Session, script: Script): Promise<Collector | string> {
  const { statements, readOnly, context } = script;
  for (const statement of statements) session.check(statement);
  let outcome: Collector | string = '';
  for (const statement of statements) {
    outcome = await interruptibly(session, context.signal, (interrupt) =>
      statement === statements.at(-1)
        ? collect(session, statement, script, interrupt)
        : session.run(statement),
    );
  }
  // Asking can take a round trip, which plain queries are spared.
  const mayHaveBegun = !readOnly && !statements.every(isPlainQuery);
  if (mayHaveBegun && (await session.hasOpenTransaction())) throw leftOpen();
  return outcome;
}

async function collect(
  session: Session,
  statement: Statement,
  { to, context }: Script,
  interrupt: () => void,
): Promise<Collector | string> {
  const onlyReads = isPlainQuery(statement);
  let collector: Collector | undefined;
  let isStopped = false;
  const sink: Sink = {
    limit: to.limit,
    start(columns) {
      collector = new Collector(columns, to, context);
      return collector;
    },
    stop() {
      isStopped = onlyReads;
      if (onlyReads) interrupt();
    },
  };
  try {
    const tag = await session.run(statement, sink);
    // MySQL answers an interrupted SLEEP or BENCHMARK as if it had finished.
    if (onlyReads) context.signal.throwIfAborted();
    return collector ?? tag;
  } catch (error) {
    if (isStopped && collector) return collector;
    throw error;
  } finally {
    await collector?.close();
  }
}

function brokenOff(error: unknown): AetherError {
  return new AetherError('connection_failed', `The query was broken off: ${reasonOf(error)}.`, {
    remedy: 'If it changes data, check whether it did before you run it again.',
  });
}
