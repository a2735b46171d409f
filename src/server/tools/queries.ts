import * as z from 'zod';
import { AetherError } from '../../common/errors.ts';
import { id } from '../../common/operations/fields.ts';
import { operations } from '../../common/operations/index.ts';
import type { Table } from '../../common/operations/tables.ts';
import type { Column } from '../../common/results/columns.ts';
import { tableNamesIn } from '../../common/sql/names.ts';
import { defineTool } from './define.ts';
import { columnsText, resultText } from './text.ts';
import { type CallOperation, type Tool, timeoutField } from './tool.ts';

const { connectors, notebooks, queries, results, tables } = operations;

export const SQL_TIMEOUT_MS = 30_000;
const MOST_LISTED = 500;
const MOST_DESCRIBED = 40;

/** Stands in a `connector_id` for the built-in engine. */
export const DUCKDB = 'duckdb';

const sql = z.string().min(1);
const connectorId = id.describe('From list_connectors');
const connectorIfAny = connectorId.optional().transform((given) => (given === DUCKDB ? undefined : given));
const maxRows = z.int().min(1).max(200).default(50).describe('How many rows to show');
const notebookId = id.optional().describe("Without a connector: use this notebook's files and named cells");

const listConnectors = defineTool({
  name: 'list_connectors',
  title: 'List connectors',
  description:
    'Lists the databases that you can query, each with its SQL dialect. Without a connector, SQL runs in the built-in DuckDB, over uploaded files.',
  effect: 'read',
  readsData: true,
  input: z.object({}),
  async run(_, { call }) {
    const { items } = await call(connectors.list, { limit: MOST_LISTED });
    return items
      .filter(({ actions }) => actions.includes('use'))
      .map(({ id, name, kind, database, readOnly }) => ({ id, name, dialect: kind, database, readOnly }));
  },
});

const exploreSchema = defineTool({
  name: 'explore_schema',
  title: 'Look at tables',
  description:
    "Lists a connector's tables with their columns and types, or without a connector the uploaded files. A large schema lists names only: narrow it with `search`.",
  effect: 'read',
  readsData: true,
  input: z.object({
    connector_id: connectorIfAny,
    notebook_id: notebookId,
    search: z.string().optional().describe('Only tables whose name, or a column of which, holds this'),
  }),
  async run({ connector_id, notebook_id, search = '' }, { call }) {
    const { items, truncated } = await describeTables(call, connector_id, notebook_id);
    const matches = ({ name }: { name: string }): boolean =>
      name.toLowerCase().includes(search.toLowerCase());
    const found = items.filter((table) => matches(table) || table.columns.some(matches));
    const isBrief = found.length > MOST_DESCRIBED;
    const isWanted = ({ name }: { name: string }): boolean =>
      `.${name}`.toLowerCase().endsWith(`.${search.toLowerCase()}`);
    return [
      `${found.length} tables${isBrief ? ', too many to describe: search for those that you need' : ''}.`,
      ...(truncated ? ['There are more than can be listed.'] : []),
      ...found.map((table) =>
        isBrief && !isWanted(table) ? table.name : `${table.name} (${columnsText(table.columns)})`,
      ),
    ].join('\n');
  },
});

async function describeTables(
  call: CallOperation,
  connector: string | undefined,
  notebook: string | undefined,
): Promise<{ items: { name: string; columns: Column[] }[]; truncated: boolean }> {
  if (connector) {
    const { items, truncated } = await call(connectors.schema, { id: connector });
    const named = items.map(({ schema, name, columns }) => ({
      name: schema ? `${schema}.${name}` : name,
      columns,
    }));
    return { items: named, truncated };
  }
  const { items, nextCursor } = await call(tables.list, { parentId: notebook, limit: MOST_LISTED });
  return {
    items: items.map(({ sqlName, columns }) => ({ name: sqlName, columns })),
    truncated: nextCursor !== null,
  };
}

const executeSql = defineTool({
  name: 'execute_sql',
  title: 'Run a query',
  description:
    "Runs one read-only SQL statement and shows its first rows. Nothing is saved in a notebook. Write in the connector's dialect, or in DuckDB's without one. 64-bit integers, decimals and dates come as strings. Compute totals in SQL, not from the rows shown.",
  effect: 'read',
  readsData: true,
  timeoutMs: SQL_TIMEOUT_MS,
  input: z.object({
    sql,
    connector_id: connectorIfAny,
    notebook_id: notebookId,
    max_rows: maxRows,
    ...timeoutField,
  }),
  async run({ sql, connector_id, notebook_id, max_rows }, { call }) {
    const inputs = connector_id ? {} : await inputsOf(call, sql, notebook_id);
    const { result, rows } = await call(queries.execute, {
      sql,
      connectorId: connector_id,
      readOnly: true,
      ...inputs,
    });
    return resultText(result, rows.slice(0, max_rows));
  },
});

/** The files and cell results that some DuckDB SQL names. */
export async function inputsOf(
  call: CallOperation,
  sql: string,
  notebook: string | undefined,
): Promise<{ tables?: Record<string, string>; results?: Record<string, string> }> {
  const names = tableNamesIn(sql, 'duckdb');
  if (names.size === 0) return {};
  const { items } = await call(tables.list, { parentId: notebook, limit: MOST_LISTED });
  const named = items.filter(({ sqlName }) => names.has(sqlName.toLowerCase()));
  refuseNamesakes(named);
  const files = Object.fromEntries(named.map((table) => [table.sqlName, table.id]));
  if (!notebook) return { tables: files };
  const { cells } = await call(notebooks.get, { id: notebook });
  const outputs = (await call(notebooks.outputs, { id: notebook })).items;
  const cellResults = cells.flatMap(({ id, name }) => {
    const result = outputs.find(({ cellId }) => cellId === id)?.result;
    return name && result ? [[name, result.id]] : [];
  });
  return { tables: files, results: Object.fromEntries(cellResults) };
}

function refuseNamesakes(named: Table[]): void {
  for (const { sqlName } of named) {
    const homes = named.filter((table) => table.sqlName === sqlName).map((table) => table.parentId);
    if (homes.length === 1) continue;
    throw new AetherError('conflict', `${homes.length} uploaded files are called ${sqlName}.`, {
      remedy: `Give as notebook_id the notebook that holds the one you mean. They are in: ${homes.join(', ')}.`,
    });
  }
}

const executeWriteSql = defineTool({
  name: 'execute_write_sql',
  title: 'Run SQL that writes',
  description:
    'Runs SQL that changes a database: INSERT, UPDATE, DELETE, DDL. It cannot be undone. Use it only when asked to change data, after checking with execute_sql which rows it touches.',
  effect: 'destroy',
  readsData: true,
  timeoutMs: SQL_TIMEOUT_MS,
  input: z.object({ sql, connector_id: connectorId, ...timeoutField }),
  async run({ sql, connector_id }, { call, approve }) {
    const { name } = await call(connectors.get, { id: connector_id });
    const callWriting = await approve({ summary: `Run SQL that may change ${name}`, detail: sql });
    const { result, rows } = await callWriting(queries.execute, { sql, connectorId: connector_id });
    return resultText(result, rows);
  },
});

const readResult = defineTool({
  name: 'read_result',
  title: 'Read more rows',
  description: 'Shows a page of the stored rows of a query or a cell, without running it again.',
  effect: 'read',
  readsData: true,
  input: z.object({ result_id: id, offset: z.int().min(0).default(0), max_rows: maxRows }),
  async run({ result_id, offset, max_rows }, { call }) {
    const result = await call(results.get, { id: result_id });
    const { rows } = await call(results.rows, { id: result_id, offset, limit: max_rows });
    return resultText(result, rows, offset);
  },
});

export const QUERY_TOOLS: Tool[] = [listConnectors, exploreSchema, executeSql, executeWriteSql, readResult];
