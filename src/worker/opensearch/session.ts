import { randomUUID } from 'node:crypto';
import { text as bodyOf } from 'node:stream/consumers';
import { parse } from 'lossless-json';
import { AetherError } from '../../common/errors.ts';
import type { Source } from '../../common/results/tasks.ts';
import type { Statement } from '../../common/sql/statements.ts';
import { offsetOfName, refuseUnlessReading } from '../sources/failures.ts';
import { excerptOf, HttpClient, type HttpRequest, unexpectedAnswer } from '../sources/http.ts';
import {
  type CatalogColumn,
  CONNECT_TIMEOUT_MS,
  INTERRUPT_TIMEOUT_MS,
  type ServerFacts,
  type Session,
  type Sink,
} from '../sources/session.ts';
import { storageOf, textsOf } from './types.ts';

const SQL_PATH = '/_plugins/_sql';
const PAGE_ROWS = 5000;

/** It pages only basic queries, and hands any other that asks for pages to an older engine with other rules. */
const NOT_BASIC = new Set(['group', 'having', 'join', 'distinct', 'limit', 'union', 'minus', 'over']);
const AGGREGATES = /^(count|sum|avg|min|max|percentile\w*|var_\w+|variance|std\w*)$/;

/** The default sizes at which its versions cut an answer that has no pages, without saying so. */
const SILENT_LIMITS = new Set([200, 1000, 10_000]);

interface Answer {
  schema?: { name: string; alias?: string; type: string }[];
  datarows: unknown[][];
  cursor?: string;
}

interface Tasks {
  nodes?: Record<string, { tasks: Record<string, { headers?: Record<string, string> }> }>;
}

interface Mapping {
  type?: string;
  properties?: Record<string, Mapping>;
}

/** An error in the database's own words. */
class ServerError extends Error {}

class OpenSearchSession implements Session {
  isOpen = true;
  private readonly http: HttpClient;
  private running: { id: string; hangUp: AbortController } | undefined;

  constructor(private readonly source: Source) {
    this.http = new HttpClient(source);
  }

  async prepare(): Promise<void> {
    await this.sql({ query: 'SELECT 1' }, AbortSignal.timeout(CONNECT_TIMEOUT_MS));
  }

  async describeServer(): Promise<ServerFacts> {
    await this.prepare();
    // Seeing the version takes a permission that querying does not.
    const [root] = await Promise.allSettled([this.ask<{ version?: { number: string } }>({ path: '/' })]);
    const number = root.status === 'fulfilled' ? root.value.version?.number : undefined;
    return { version: `OpenSearch ${number ?? ''}`.trim(), user: this.source.user || 'anonymous' };
  }

  /** From the mappings, since DESCRIBE merges the fields of all the indices that it matches. */
  async listColumns(): Promise<CatalogColumn[]> {
    const indices = await this.ask<Record<string, { mappings?: Mapping }>>({ path: '/_mapping' });
    const names = Object.keys(indices).filter((name) => !name.startsWith('.'));
    return names.sort().flatMap((table) =>
      fieldsOf(indices[table]?.mappings ?? {}, '').map(({ name, type }) => {
        return {
          schema: '',
          table,
          isView: false,
          name,
          type,
          kind: storageOf(type.replace(/^date.*/, 'timestamp')).kind,
        };
      }),
    );
  }

  check(statement: Statement): void {
    if (this.source.readOnly) refuseUnlessReading(statement);
  }

  async run(statement: Statement, sink?: Sink): Promise<string> {
    this.running = { id: randomUUID(), hangUp: new AbortController() };
    try {
      await this.fetchRows(statement, sink, this.running.hangUp.signal);
      return statement.keywords[0]?.toUpperCase() ?? '';
    } catch (error) {
      throw error instanceof ServerError ? failureOf(error.message, statement) : error;
    } finally {
      this.running = undefined;
    }
  }

  async hasOpenTransaction(): Promise<boolean> {
    return false;
  }

  /** The SQL API has no cancel, but the searches that it starts are tasks, which carry the request's id. */
  async interrupt(): Promise<void> {
    const { running } = this;
    if (!running) return;
    const signal = AbortSignal.timeout(INTERRUPT_TIMEOUT_MS);
    try {
      const { nodes = {} } = await this.ask<Tasks>({
        path: '/_tasks?actions=indices:data/read/search',
        signal,
      });
      for (const [id, task] of Object.values(nodes).flatMap(({ tasks }) => Object.entries(tasks))) {
        if (task.headers?.['X-Opaque-Id'] !== running.id) continue;
        await this.ask({ path: `/_tasks/${encodeURIComponent(id)}/_cancel`, body: '', signal });
      }
    } finally {
      running.hangUp.abort();
    }
  }

  async keep(): Promise<void> {
    // OpenSearch has no temporary tables.
  }

  async reset(): Promise<void> {
    // It keeps nothing between requests.
  }

  close(): void {
    this.isOpen = false;
    this.http.close();
  }

  private async fetchRows(statement: Statement, sink: Sink | undefined, signal: AbortSignal): Promise<void> {
    const pageRows = Math.min(PAGE_ROWS, (sink?.limit ?? PAGE_ROWS) + 1);
    const isPaged = isBasic(statement);
    let page = await this.sql({ query: statement.text, fetch_size: isPaged ? pageRows : 0 }, signal);
    const columns = (page.schema ?? []).map(({ name, alias, type }) => ({
      name: alias ?? name,
      type,
      ...storageOf(type),
    }));
    const collector = columns.length > 0 ? sink?.start(columns) : undefined;
    const mayBeCut = !page.cursor && isAtSilentLimit(statement, page.datarows.length, isPaged);
    try {
      while (collector) {
        for (const row of page.datarows) collector.addRow(textsOf(row, columns));
        if (mayBeCut) collector.cut ??= 'size_limit';
        if (!page.cursor || collector.cut) break;
        page = await this.sql({ cursor: page.cursor }, signal);
      }
    } finally {
      if (page.cursor) await this.closeCursor(page.cursor);
    }
  }

  /** One that cannot be closed expires. */
  private async closeCursor(cursor: string): Promise<void> {
    const signal = AbortSignal.timeout(INTERRUPT_TIMEOUT_MS);
    await Promise.allSettled([
      this.ask({ path: `${SQL_PATH}/close`, body: JSON.stringify({ cursor }), signal }),
    ]);
  }

  private async sql(request: object, signal: AbortSignal): Promise<Answer> {
    const body = JSON.stringify(request);
    const answer = await this.ask<Answer | null>({ path: `${SQL_PATH}?format=jdbc`, body, signal });
    if (!Array.isArray(answer?.datarows))
      throw new Error('its answer has no rows, as those of the SQL API do');
    return answer;
  }

  private async ask<Body>(request: Omit<HttpRequest, 'signal'> & { signal?: AbortSignal }): Promise<Body> {
    const headers = {
      'content-type': 'application/json',
      ...(this.running && { 'X-Opaque-Id': this.running.id }),
    };
    const response = await this.http.send({ signal: new AbortController().signal, headers, ...request });
    const isFine = response.statusCode === 200;
    const body = jsonOf(await (isFine ? bodyOf(response) : excerptOf(response, 1_000_000)));
    if (isFine && body) return body as Body;
    const { error } = (body ?? {}) as { error?: string | { reason?: string; details?: string } };
    if (typeof error === 'string' && error.startsWith('no handler found'))
      throw new Error('it has no SQL plugin');
    if (typeof error !== 'object') throw unexpectedAnswer(response, 'OpenSearch');
    throw new ServerError([error.reason, error.details].filter(Boolean).join(': '));
  }
}

/** Numbers keep their digits. */
function jsonOf(text: string): unknown {
  try {
    return parse(text);
  } catch {
    return undefined;
  }
}

function fieldsOf({ properties = {} }: Mapping, prefix: string): { name: string; type: string }[] {
  return Object.entries(properties).flatMap(([name, field]) => [
    { name: prefix + name, type: field.type ?? 'object' },
    ...fieldsOf(field, `${prefix}${name}.`),
  ]);
}

function isBasic({ keywords }: Statement): boolean {
  const isMore = (word: string, index: number): boolean =>
    NOT_BASIC.has(word) ||
    (word === 'select' && index > 0) ||
    (AGGREGATES.test(word) && keywords[index + 1] === '(');
  return keywords[0] === 'select' && keywords.includes('from') && !keywords.some(isMore);
}

function isAtSilentLimit({ text }: Statement, rowCount: number, isPaged: boolean): boolean {
  const asked = /\blimit\s+(?:\d+\s*,\s*)?(\d+)(?:\s+offset\s+\d+)?$/i.exec(text)?.[1];
  return !isPaged && SILENT_LIMITS.has(rowCount) && Number(asked) !== rowCount;
}

function failureOf(message: string, statement: Statement): AetherError {
  const name = /(?:name=|offending symbol \[|no such index \[)([^,)\]]+)/.exec(message)?.[1];
  const position = statement.start + offsetOfName(statement, name, 'opensearch');
  return new AetherError('query_failed', message, { details: { position } });
}

export async function open(source: Source): Promise<Session> {
  const session = new OpenSearchSession(source);
  await session.prepare().catch((error: unknown) => {
    session.close();
    throw error;
  });
  return session;
}
