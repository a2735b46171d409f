import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { AetherError } from '../../common/errors.ts';
import type {
  ResultFile,
  Stored,
  StoredColumn,
  TaskInput,
  TaskOutput,
  WorkerSettings,
} from '../../common/results/tasks.ts';
import type { TaskContext } from '../context.ts';
import { Collector } from '../results/collector.ts';
import { isSmallInteger, parquetSource, textSql, valueFrom } from '../results/expressions.ts';
import { commandOnly } from '../results/store.ts';
import type { FromThread, ScriptColumn, ScriptType, Setup, ThreadData, ToThread } from './messages.ts';

type Input = TaskInput<'javascript'>;

/** The most that the engine can address. */
const MAX_MEMORY_BYTES = 2 * 1024 ** 3;
/** Far more than the engine lets a script use, so that the engine's own check comes first. */
const THREAD_STACK_MB = 64;

const COLUMNS: Record<ScriptType, Omit<StoredColumn, 'name'>> = {
  boolean: { type: 'BOOLEAN', kind: 'boolean', storage: 'BOOLEAN' },
  integer: { type: 'INTEGER', kind: 'integer', storage: 'INTEGER' },
  whole: { type: 'BIGINT', kind: 'integer', storage: 'BIGINT' },
  bigint: { type: 'BIGINT', kind: 'integer', storage: 'BIGINT' },
  hugeint: { type: 'HUGEINT', kind: 'integer', storage: 'VARCHAR' },
  bignum: { type: 'BIGNUM', kind: 'integer', storage: 'VARCHAR' },
  float: { type: 'DOUBLE', kind: 'float', storage: 'DOUBLE' },
  decimal: { type: 'DECIMAL', kind: 'decimal', storage: 'VARCHAR' },
  date: { type: 'DATE', kind: 'date', storage: 'DATE' },
  timestamp: { type: 'TIMESTAMP', kind: 'timestamp', storage: 'TIMESTAMP' },
  timestamptz: { type: 'TIMESTAMPTZ', kind: 'timestamptz', storage: 'TIMESTAMPTZ' },
  json: { type: 'JSON', kind: 'json', storage: 'VARCHAR', readAs: 'JSON' },
  text: { type: 'VARCHAR', kind: 'text', storage: 'VARCHAR' },
};

/** Runs a script in a thread, which leaves this one free to hear that it must stop. */
export async function runScript(
  settings: WorkerSettings,
  input: Input,
  context: TaskContext,
): Promise<TaskOutput<'javascript'>> {
  const memoryBytes = Math.min(settings.memoryBytes / 2, MAX_MEMORY_BYTES);
  const thread = new Worker(new URL('javascript.js', import.meta.url), {
    workerData: { source: input.source, setup: setupOf(input), memoryBytes } satisfies ThreadData,
    resourceLimits: { stackSizeMb: THREAD_STACK_MB },
  });
  const post = (message: ToThread): void => thread.postMessage(message);
  const lines: string[] = [];
  try {
    const messages = on(thread, 'message', { signal: context.signal }) as AsyncIterable<[FromThread]>;
    for (const [table, { file }] of input.inputs.entries()) {
      for await (const json of batchesOf(file, context)) post({ type: 'rows', table, json });
    }
    post({ type: 'run' });
    return { stored: await collect(messages, lines, input, context), log: lines.join('\n') };
  } finally {
    await thread.terminate();
  }
}

/** Two columns of a result can have one name, but two members of an object cannot. */
function keysOf({ columns }: ResultFile): string[] {
  const keys = new Set<string>();
  for (const { name } of columns) {
    let key = name;
    for (let count = 1; keys.has(key); count++) key = `${name}_${count}`;
    keys.add(key);
  }
  return [...keys];
}

function setupOf({ inputs, params, to }: Input): Setup {
  const tables = inputs.map(({ name, file }) => {
    const keysWhere = (test: (column: StoredColumn) => boolean): string[] =>
      keysOf(file).filter((_, index) => test(file.columns[index] as StoredColumn));
    return {
      name,
      bigints: keysWhere((column) => column.kind === 'integer' && !isSmallInteger(column)),
      floats: keysWhere(({ kind }) => kind === 'float'),
    };
  });
  const kinds: Setup['kinds'] = inputs
    .flatMap(({ file }) => file.columns)
    .map(({ name, kind }) => [name, kind]);
  // One row more than is kept shows that the result was cut.
  return { params, tables, kinds, limit: to.limit === undefined ? Number.MAX_SAFE_INTEGER : to.limit + 1 };
}

async function* batchesOf(file: ResultFile, { database, signal }: TaskContext): AsyncGenerator<string> {
  const keys = keysOf(file);
  const select = `SELECT ${file.columns.map(textSql).join(', ')} FROM ${parquetSource(file.path)}`;
  for await (const batch of database.textRows(select)) {
    signal.throwIfAborted();
    const rows = batch.map((texts) =>
      Object.fromEntries(
        file.columns.map((column, index) => [keys[index], valueFrom(texts[index] ?? null, column)]),
      ),
    );
    yield JSON.stringify(rows);
  }
}

async function collect(
  messages: AsyncIterable<[FromThread]>,
  lines: string[],
  { to }: Input,
  context: TaskContext,
): Promise<Stored> {
  let collector: Collector | undefined;
  try {
    for await (const [message] of messages) {
      if (message.type === 'done') break;
      if (message.type === 'log') lines.push(message.line);
      if (message.type === 'columns') collector ??= new Collector(columnsOf(message.json), to, context);
      if (message.type === 'rows' && collector) addRows(collector, JSON.parse(message.json));
      if (message.type === 'failed') {
        const { error } = message;
        throw AetherError.fromBody({ ...error, details: { ...error.details, log: lines.join('\n') } });
      }
      if (collector?.cut) break;
    }
  } finally {
    await collector?.close();
  }
  return collector?.store() ?? commandOnly('Nothing returned');
}

function columnsOf(json: string): StoredColumn[] {
  const columns: ScriptColumn[] = JSON.parse(json);
  return columns.map(({ name, type }) => ({
    name: String(name),
    ...COLUMNS[Object.hasOwn(COLUMNS, type) ? type : 'text'],
  }));
}

/** A batch comes column by column. */
function addRows(collector: Collector, batch: (string | null)[][]): void {
  for (const row of batch[0]?.keys() ?? []) collector.addRow(batch.map((values) => values[row] ?? null));
}
