import type { Person } from '../support/people.ts';

/** Runs SQL as a person, with `defaults` such as a connector. */
export function asker(person: Person, defaults = {}) {
  const run = (sql: string, more = {}, options = {}) =>
    person.api.queries.execute({ sql, ...defaults, ...more }, options);
  return {
    run,
    rows: async (sql: string, more = {}) => (await run(sql, more)).rows,
    id: async (sql: string, more = {}) => (await run(sql, more)).result.id,
    async exported(sql: string, input: object) {
      const { result } = await run(sql);
      return person.api.results.export({ id: result.id, ...input });
    },
  };
}

export type Asker = ReturnType<typeof asker>;

export const text = (value: string) => ({ type: 'text' as const, value });
