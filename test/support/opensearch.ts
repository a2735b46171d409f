// A stand-in for OpenSearch's SQL API, with its documented paging, errors and tasks. It knows little SQL: literals,
// and columns of these indices.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { credentialsOf, listen } from './listening.ts';

const SIZE_LIMIT = 10_000;
const LITERAL = /^select '((?:[^'\\]|\\.|'')*)'$/is;

/** Each row is JSON text, so that wide numbers reach the wire as they are. `last` says what follows the rows. */
const INDICES = {
  notes: { fields: { id: 'integer', body: 'text' }, count: 0 },
  series: { fields: { n: 'integer' }, count: 25_000, row: (n) => `[${n}]` },
  endless: { fields: { n: 'long', text: 'keyword' }, count: 1e12, row: (n) => `[${n}, "${Math.sin(n)}"]` },
  failing: { fields: { n: 'integer' }, count: 5000, row: (n) => `[${n}]`, last: 'error' },
  slow: { fields: { n: 'integer' }, count: 5000, row: (n) => `[${n}]`, last: 'wait' },
  typed: {
    fields: {
      wide: 'long',
      real: 'double',
      yes: 'boolean',
      at: 'timestamp',
      fine: 'timestamp',
      place: 'object',
      tags: 'long',
      empty: 'text',
      absent: 'text',
    },
    count: 1,
    row: () => `[9007199254740993, 0.30000000000000004, true, "2024-03-10 02:30:00.123", "2024-03-10 02:30:00.123456789",
      {"id": 9007199254740993}, [1, 2], "", null]`,
  },
};

function failure(status: number, reason: string, details: string) {
  return { status, body: JSON.stringify({ error: { reason, details, type: 'Exception' }, status }) };
}

const fine = (body: object) => ({ status: 200, body: JSON.stringify(body) });

export async function startOpenSearch() {
  const cursors = new Map<string, { index: object; from: number; size: number }>();
  const tasks = new Map<string, { opaqueId: string; cancel(): void }>();
  let serial = 0;

  async function page({ index, from, size }, opaqueId: string, schema?: object, isPaged = true) {
    if (from >= index.count && index.last === 'wait') {
      await new Promise<void>((cancel) => tasks.set(`node:${serial++}`, { opaqueId, cancel }));
    }
    if (from >= index.count && index.last)
      return failure(500, 'Error occurred in OpenSearch engine', 'all shards failed');
    const end = Math.min(index.count, from + size);
    const rows = Array.from({ length: end - from }, (_, offset) => index.row(from + offset + 1));
    const cursor = isPaged && (end < index.count || index.last) ? `n:${serial++}` : undefined;
    if (cursor) cursors.set(cursor, { index, from: end, size });
    return {
      status: 200,
      body: `${JSON.stringify({ schema, cursor, status: 200 }).slice(0, -1)}, "datarows": [${rows}]}`,
    };
  }

  function query({ query: sql, fetch_size: size }, opaqueId: string) {
    if (/^select 1$/i.test(sql)) return fine({ schema: [{ name: '1', type: 'integer' }], datarows: [[1]] });
    const literal = LITERAL.exec(sql)?.[1].replace(/\\(["'\\])|'(')/g, '$1$2');
    if (literal !== undefined)
      return fine({ schema: [{ name: 'text', type: 'keyword' }], datarows: [[literal]] });
    const [, column, name, limit] =
      /^select (?:distinct )?(\S+)\sfrom `?(\w+)`?(?: limit (\d+))?$/i.exec(sql) ?? [];
    const index = INDICES[name];
    if (!name)
      return failure(400, 'Invalid SQL query', 'Query must start with SELECT, DELETE, SHOW or DESCRIBE');
    if (!index) return failure(404, 'Error occurred in OpenSearch engine', `no such index [${name}]`);
    if (column !== '*' && !index.fields[column])
      return failure(
        400,
        'Invalid SQL query',
        `can't resolve Symbol(namespace=FIELD_NAME, name=${column}) in type env`,
      );
    const schema = Object.entries(index.fields).map(([field, type]) => ({ name: field, type }));
    return page({ index, from: 0, size: size || Number(limit ?? SIZE_LIMIT) }, opaqueId, schema, size > 0);
  }

  async function answer(request) {
    const path = decodeURIComponent(new URL(request.url, 'http://stand-in').pathname);
    const body = JSON.parse((await text(request)) || '{}');
    const opaqueId = request.headers['x-opaque-id'];
    if (credentialsOf(request) !== 'tester:test-password') return { status: 401, body: 'Unauthorized' };
    if (path === '/') return fine({ version: { distribution: 'opensearch', number: '3.5.0' } });
    if (path === '/_mapping') {
      const properties = { id: { type: 'integer' }, body: { type: 'text' } };
      return fine({ notes: { mappings: { properties } }, '.hidden': { mappings: { properties } } });
    }
    if (path === '/_tasks') {
      const listed = [...tasks].map(([id, task]) => [id, { headers: { 'X-Opaque-Id': task.opaqueId } }]);
      return fine({ nodes: { node: { tasks: Object.fromEntries(listed) } } });
    }
    if (path.endsWith('/_cancel')) {
      const id = path.split('/')[2];
      tasks.get(id)?.cancel();
      tasks.delete(id);
      return fine({ nodes: {} });
    }
    if (!body.cursor) return query(body, opaqueId);
    const cursor = cursors.get(body.cursor);
    cursors.delete(body.cursor);
    return path.endsWith('/close') ? fine({ succeeded: true }) : page(cursor, opaqueId);
  }

  const { port, stop } = await listen(
    createServer(async (request, response) => {
      const { status, body } = await answer(request);
      response.writeHead(status, { 'content-type': 'application/json' }).end(body);
    }),
  );
  return { url: `opensearch://tester:test-password@127.0.0.1:${port}`, cursors, tasks, stop };
}
