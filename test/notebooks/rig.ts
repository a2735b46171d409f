import pg from 'pg';
import { expect } from 'vitest';
import { createDatabase, runSql } from '../support/postgres.ts';

/** A notebook, with short ways to run it and to read what it shows. A string stands for a cell of that SQL. */
export async function notebookOf(person, ...given) {
  const cells = given.map((cell) => (typeof cell === 'string' ? { source: cell } : cell));
  const notebook = await person.api.notebooks.create({ name: 'Sales', cells });
  const { id } = notebook;
  const outputs = async (viewer = person) => (await viewer.api.notebooks.outputs({ id })).items;
  const states = async (viewer = person) => (await outputs(viewer)).map(({ state }) => state);
  return {
    id,
    ids: notebook.cells.map((cell) => cell.id),
    outputs,
    run: async (input = {}, by = person) => (await by.api.notebooks.run({ id, ...input })).items,
    reaches: (expected, viewer = person) =>
      expect.poll(() => states(viewer), { timeout: 30_000 }).toEqual(expected),
  };
}

export async function rowsOf(person, output) {
  expect(output.error).toBeNull();
  return (await person.api.results.rows({ id: output.result.id })).rows;
}

/** Stays running for as long as the test holds the database's gate. */
export const AT_GATE = 'select pg_advisory_xact_lock_shared(1)::text';

export async function databaseOf(admin) {
  const url = await createDatabase();
  const { id: connectorId } = await admin.api.connectors.create({ name: crypto.randomUUID(), url });
  const ask = async (sql) => (await runSql(url, sql)).rows;
  const waiting = async () =>
    (
      await ask(
        "select 1 from pg_stat_activity where datname = current_database() and wait_event = 'advisory'",
      )
    ).length;
  return {
    connectorId,
    ask,
    cell: (source, more = {}) => ({ source, connectorId, ...more }),
    hasWaiting: (count) => expect.poll(waiting, { timeout: 30_000 }).toBe(count),
    /** Returns the function that opens it again. */
    async closeGate() {
      const client = new pg.Client(url);
      await client.connect();
      await client.query('select pg_advisory_lock(1)');
      return () => client.end();
    },
  };
}
