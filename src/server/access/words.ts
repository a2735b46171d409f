// Searching by words, the same on both stores.
import { type RawBuilder, sql } from 'kysely';
import { isIndexable, type Store, type TextIndex } from '../platform/index.ts';
import { nameKey } from './name-key.ts';

/** With more matches than this, going through the resources in order soon fills a page. */
const FEW = 1000;

export const NAME_INDEX: TextIndex = { table: 'resources', column: 'name_key', id: 'id' };

export function wordsOf(search: string): string[] {
  return [...new Set(nameKey(search).split(/\s+/).filter(Boolean))];
}

/** Selects the ids that may have all the words in one row of one of the indexes. Undefined unless those are few. */
export async function fewHolding(
  { db, textIndexes }: Store,
  indexes: TextIndex[],
  words: string[],
): Promise<RawBuilder<{ id: string }> | undefined> {
  const long = words.filter(isIndexable);
  if (long.length === 0) return undefined;
  const selections = indexes.map((index) => textIndexes.mayHold(index, long));
  const all = sql<{ id: string }>`${sql.join(selections, sql` union all `)}`;
  const { rows } = await sql<{ count: number }>`
    select count(*) as count from (${all} limit ${sql.lit(FEW)}) found`.execute(db);
  return (rows[0]?.count ?? 0) < FEW ? all : undefined;
}
