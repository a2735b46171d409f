// A child process of the server that does all work on rows, one task at a time. The server may kill it at any moment.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { AetherError, messageOf } from '../common/errors.ts';
import type {
  FromWorker,
  TaskInput,
  TaskName,
  TaskOutput,
  ToWorker,
  WorkerSettings,
} from '../common/results/tasks.ts';
import type { TaskContext } from './context.ts';
import { Database } from './duckdb/database.ts';
import { queryDuckDb } from './duckdb/query.ts';
import { Sandboxes } from './duckdb/sandboxes.ts';
import { runScript } from './javascript/script.ts';
import { aggregateRows } from './results/aggregate.ts';
import { compareResults } from './results/compare.ts';
import { exportRows } from './results/export.ts';
import { pivotRows } from './results/pivot.ts';
import { readRows } from './results/rows.ts';
import { summarizeColumn } from './results/summary.ts';
import { administer, probe, readSchema } from './sources/catalog.ts';
import { queryConnector } from './sources/query.ts';

const MEMORY_CHECK_MS = 25;
const CANCEL_GRACE_MS = 1000;
/** As Node and DuckDB say it of their own files. A connector's database words its own full disk otherwise. */
const DISK_FULL = /^ENOSPC|Could not write file .*: No space left on device/;

const settings: WorkerSettings = JSON.parse(process.argv[2] ?? '');
let opening = Database.open({
  memory_limit: `${Math.floor(settings.memoryBytes / 4)}B`,
  temp_directory: join(settings.directory, 'spill'),
});
const sandboxes = new Sandboxes(settings);

type Handlers = {
  [Name in TaskName]: (input: TaskInput<Name>, context: TaskContext) => Promise<TaskOutput<Name>>;
};

const handlers: Handlers = {
  duckdb: (input, context) => queryDuckDb(sandboxes, input, context),
  connector: queryConnector,
  probe,
  schema: readSchema,
  administer,
  import: async (input, context) => (await import('./files/import.ts')).importFile(input, context),
  javascript: (input, context) => runScript(settings, input, context),
  rows: readRows,
  aggregate: aggregateRows,
  summary: summarizeColumn,
  pivot: pivotRows,
  compare: compareResults,
  export: exportRows,
};

let running: AbortController | undefined;
let scratchCount = 0;

function send(message: FromWorker): void {
  if (process.connected) process.send?.(message);
}

async function perform<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<void> {
  running = new AbortController();
  const { signal } = running;
  const scratch: string[] = [];
  // DuckDB's own limit does not cover what a single function allocates.
  const watchdog = setInterval(() => {
    if (process.memoryUsage.rss() > settings.memoryBytes) send({ type: 'out_of_memory' });
  }, MEMORY_CHECK_MS);

  function scratchPath(): string {
    const path = join(settings.directory, `scratch-${scratchCount++}`);
    scratch.push(path);
    return path;
  }

  try {
    const database = await opening;
    signal.addEventListener('abort', () => database.connection.interrupt());
    const output = await handlers[name](input, {
      database,
      scratchPath,
      signal,
      sendPage: (page) => send({ type: 'page', page }),
    });
    send({ type: 'done', output });
  } catch (error) {
    opening = opening.then((database) => database.recovered());
    send({ type: 'failed', error: failureOf(error).toJSON() });
  } finally {
    running = undefined;
    clearInterval(watchdog);
    for (const path of scratch) rmSync(path, { recursive: true, force: true });
  }
}

/** Aether's own SQL can fail for what is in the data, as when a sum overflows. Anything else is a fault. */
function failureOf(error: unknown): AetherError {
  if (DISK_FULL.test(messageOf(error))) {
    return new AetherError('unavailable', "The server's disk is full, so the result could not be kept.", {
      remedy: 'Ask whoever runs the server to free some. If the query writes, it may have done so.',
    });
  }
  if (error instanceof AetherError) return error;
  const fromData = /(?:Out of Memory|Out of Range|Conversion) Error: .*/.exec(messageOf(error))?.[0];
  return fromData ? new AetherError('query_failed', fromData) : new AetherError('internal', messageOf(error));
}

/** A plain exit would wait for DuckDB's threads. */
function die(): void {
  rmSync(settings.directory, { recursive: true, force: true });
  process.kill(process.pid, 'SIGKILL');
}

process.on('message', (message: ToWorker) => {
  if (message.type === 'cancel') running?.abort();
  else void perform(message.name, message.input as TaskInput<TaskName>);
});

process.on('disconnect', () => {
  running?.abort();
  setTimeout(die, running ? CANCEL_GRACE_MS : 0);
});

// Ctrl-C in the server's terminal reaches its children too. They must outlast it, to cancel their queries.
process.on('SIGINT', () => running?.abort());
