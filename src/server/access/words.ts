// Searching by words, the same on both stores.
import { type RawBuilder, sql } from 'kysely';
import { isIndexable, type Store, type TextIndex } from '../platform/index.ts';
import { nameKey } from './name-key.ts';
import { ifFew } from './resources/finding.ts';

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
  return ifFew(db, sql`${sql.join(selections, sql` union all `)}`);
}
