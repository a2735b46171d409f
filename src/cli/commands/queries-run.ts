import { access, constants } from 'node:fs/promises';
import { basename, dirname, extname } from 'node:path';
import { Readable } from 'node:stream';
import type { Command } from 'commander';
import { AetherError, hasCode } from '../../common/errors.ts';
import type { Api } from '../../common/operations/client.ts';
import type { Result } from '../../common/operations/results.ts';
import type { Row } from '../../common/results/columns.ts';
import { fileTypeByName } from '../../common/results/file-types.ts';
import { sqlNameOf } from '../../common/sql/names.ts';
import { connect } from '../connection.ts';
import { readStdin, uploadOf } from '../input.ts';
import { kebab } from '../kebab.ts';
import { resolveId } from '../names.ts';
import { printable, say, wantsJson } from '../output.ts';
import { deliverFile } from '../output-file.ts';
import { FORMATS, type Format, type QueryOptions } from './queries-options.ts';
import { tableLines } from './queries-table.ts';

const EXIT_CUT = 3;
const EXIT_INTERRUPTED = 130;
const PAGE_ROWS = 10_000;

type Delivery = Pick<QueryOptions, 'format' | 'output' | 'raw'>;

interface Session {
  api: Api;
  signal: AbortSignal;
  /** Results made on the server for this command alone. */
  temporary: string[];
}

export async function runQuery(command: Command, text: string, options: QueryOptions): Promise<void> {
  const format = formatOf(command, options);
  const files = namedFiles(command, text, options);
  const sql = text === '-' ? await readStdin() : text;
  if (!sql.trim()) command.error('error: there is no SQL to run.');
  await runAndPrint((session) => execute(session, sql, files, options), format, options).catch(
    (error: unknown) => {
      throw withPlace(error, sql);
    },
  );
}

/** Ctrl-C stops the query, and leaves no part of a file. */
export async function runAndPrint(
  run: (session: Session) => Promise<{ result: Result; rows: Row[] }>,
  format: Format,
  options: Delivery,
): Promise<void> {
  await checkFolderOf(options.output);
  const interruption = new AbortController();
  const session: Session = { api: (await connect()).api, signal: interruption.signal, temporary: [] };
  process.once('SIGINT', () => interruption.abort());
  try {
    await printResult(session, await run(session), format, options);
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
    process.exitCode = EXIT_INTERRUPTED;
  } finally {
    await discard(session);
  }
}

async function printResult(
  session: Session,
  { result, rows }: { result: Result; rows: Row[] },
  format: Format,
  options: Delivery,
): Promise<void> {
  if (result.columns.length === 0) say(result.command ?? 'Done.');
  else await deliverFile(await render(session, result, rows, format, options), options.output);
  reportCut(result);
}

/** Before the query, which may take long. */
async function checkFolderOf(output: string | undefined): Promise<void> {
  if (output === undefined) return;
  await access(dirname(output), constants.W_OK).catch((cause: NodeJS.ErrnoException) => {
    const reason = cause.code === 'ENOENT' ? 'does not exist' : 'cannot be written to';
    throw new AetherError(
      'invalid_input',
      `Cannot write ${output}: the folder ${dirname(output)} ${reason}.`,
      { cause },
    );
  });
}

export function formatOf(command: Command, { format, output }: Delivery): Format {
  const byExtension = FORMATS.find((name) => extname(output ?? '').toLowerCase() === `.${name}`);
  if (!format && /\.(tsv|jsonl|ndjson|xls)$/i.test(output ?? ''))
    command.error(`error: cannot write ${extname(output ?? '')}. The formats are ${FORMATS.join(', ')}.`);
  const chosen = format ?? (wantsJson(command) ? 'json' : (byExtension ?? 'table'));
  if ((chosen === 'parquet' || chosen === 'xlsx') && !output && process.stdout.isTTY) {
    command.error(`error: ${chosen} is not text. Give --output PATH.`);
  }
  return chosen;
}

function namedFiles(command: Command, sql: string, { file = [] }: QueryOptions): [string, string][] {
  const files = file.map(([table, path]): [string, string] => [table ?? sqlNameOf(basename(path)), path]);
  if (new Set(files.map(([table]) => table.toLowerCase())).size < files.length) {
    command.error('error: two files are given the same table name.');
  }
  if ([sql, ...files.map(([, path]) => path)].filter((source) => source === '-').length > 1) {
    command.error('error: the standard input can be read only once.');
  }
  return files;
}

async function execute(
  session: Session,
  sql: string,
  files: [string, string][],
  options: QueryOptions,
): Promise<{ result: Result; rows: Row[] }> {
  const { api, signal } = session;
  const { connector, limit, readOnly } = options;
  const results: [string, string][] = [];
  for (const [table, path] of files) results.push([table, await uploadFile(session, path, options)]);
  const tables = await Promise.all(
    (options.table ?? []).map(async (name) => [sqlNameOf(name), await resolveId(api, 'table', name)]),
  );
  const input = {
    sql,
    limit,
    readOnly,
    connectorId: connector === undefined ? undefined : await resolveId(api, 'connector', connector),
    params: Object.fromEntries(options.param ?? []),
    tables: Object.fromEntries(tables),
    results: Object.fromEntries(results),
  };
  const answer = await api.queries.execute(input, { signal }).catch((error: unknown) => {
    throw withTableName(error, sql, files);
  });
  session.temporary.push(answer.result.id);
  return answer;
}

/** SQL that names a file by its path is told the name of its table. */
function withTableName(error: unknown, sql: string, files: [string, string][]): unknown {
  const [table, path] = files.find(([, given]) => sql.includes(`${basename(given)}'`)) ?? [];
  if (!table || !hasCode(error, 'query_failed')) return error;
  return AetherError.fromBody({
    ...error.toJSON(),
    remedy: `${path} is the table ${table}: write FROM ${table}.`,
  });
}

function flagFor(setting: unknown): string {
  return typeof setting === 'string' ? ` See --${kebab(setting)}.` : '';
}

async function uploadFile(
  { api, signal, temporary }: Session,
  path: string,
  options: QueryOptions,
): Promise<string> {
  const { fileSettings } = await import('../../common/results/file-settings.ts');
  const settings = fileSettings.parse({ fileType: fileTypeByName(path), ...options });
  const { result, notes } = await api.results
    .upload(settings, { body: await uploadOf(path), signal })
    .catch((error: unknown) => {
      if (!hasCode(error, 'unreadable_file', 'too_large')) throw error;
      const remedy = `${error.remedy ?? ''}${flagFor(error.details?.setting)}`;
      throw new AetherError(error.code, `${path}: ${error.message}`, { remedy });
    });
  temporary.push(result.id);
  for (const { message, setting } of notes) say(printable(`${path}: ${message}${flagFor(setting)}`));
  return result.id;
}

/** Tidies up before it gives the output, if it can: a reader such as `head` ends this process without warning. */
async function render(
  session: Session,
  result: Result,
  firstRows: Row[],
  format: Format,
  { raw }: Delivery,
): Promise<Response> {
  const { api, signal } = session;
  if (format !== 'table') {
    const response = await api.results.export({ id: result.id, format, raw }, { signal });
    await discard(session);
    return response;
  }
  const isWhole = firstRows.length === result.rowCount;
  await discard(session, isWhole ? undefined : result.id);
  async function* pages(): AsyncGenerator<Row[]> {
    if (isWhole) return yield firstRows;
    for (let offset = 0; offset < result.rowCount; ) {
      const { rows } = await api.results.rows({ id: result.id, offset, limit: PAGE_ROWS }, { signal });
      offset += rows.length;
      yield rows;
    }
  }
  return new Response(Readable.toWeb(Readable.from(tableLines(result.columns, pages()))) as ReadableStream);
}

/** What cannot be deleted now expires by itself, and is no reason to fail. */
async function discard(session: Session, except?: string): Promise<void> {
  const ids = session.temporary.filter((id) => id !== except);
  session.temporary = session.temporary.filter((id) => id === except);
  await Promise.allSettled(ids.map((id) => session.api.results.delete({ id })));
}

function reportCut({ cut, rowCount }: Result): void {
  if (cut === 'row_limit') say(`Stopped at the limit of ${rowCount}. There are more rows.`);
  if (cut !== 'size_limit') return;
  say(
    `The result is cut short after ${rowCount} rows, at the size cap. An org admin can raise it with \`aether orgs set-result-limit\`, up to the server's AETHER_OUTPUT_LIMITS_MAX_BYTES.`,
  );
  process.exitCode = EXIT_CUT;
}

/** Adds the line of SQL that an error is about, with a caret under the spot. */
function withPlace(error: unknown, sql: string): unknown {
  if (
    !(error instanceof AetherError) ||
    typeof error.details?.position !== 'number' ||
    error.details.position === 0
  )
    return error;
  const above = sql.slice(0, error.details.position).split('\n');
  const before = printable(`Line ${above.length}: ${above.at(-1)?.slice(-60)}`);
  const [after = ''] = sql.slice(error.details.position).split('\n', 1);
  const message = `${error.message}\n${before}${after.slice(0, 40)}\n${' '.repeat(before.length)}^`;
  return AetherError.fromBody({ ...error.toJSON(), message });
}
