// Searching by words, the same on both stores.
import { type RawBuilder, type SqlBool, sql } from 'kysely';
import { nameKey } from './name-key.ts';

export function wordsOf(search: string): string[] {
  return [...new Set(nameKey(search).split(/\s+/).filter(Boolean))];
}

/** Whether a column of `nameKey`s has the word anywhere in it. */
export function holdsWord(column: string, word: string): RawBuilder<SqlBool> {
  return sql`${sql.ref(column)} like ${`%${word.replace(/[!%_]/g, '!$&')}%`} escape '!'`;
}
