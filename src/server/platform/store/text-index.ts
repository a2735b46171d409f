// Finding the rows whose text has a given piece in it, by its runs of three characters.
import { type RawBuilder, type SqlBool, sql } from 'kysely';
import type { Db, Tx } from './tables.ts';

export interface TextIndex {
  table: string;
  column: string;
  /** The column that a search gives. */
  id: string;
  /** Tells apart the rows that have the same `id`, if there can be several. */
  part?: string;
}

export interface TextIndexes {
  create(tx: Tx, index: TextIndex): Promise<void>;
  /** Selects `id` from all rows that have every word, and perhaps from some that do not. No word may be short. */
  mayHold(index: TextIndex, words: string[]): RawBuilder<{ id: string }>;
}

const GRAM_LENGTH = 3;
/** Of the tables in which SQLite keeps an index. Triggers fill them. */
const PREFIX = 'grams_';

export function isIndexable(word: string): boolean {
  return [...word].length >= GRAM_LENGTH;
}

export function holdsWord(column: string, word: string): RawBuilder<SqlBool> {
  return sql`${sql.ref(column)} like ${`%${word.replace(/[!%_]/g, '!$&')}%`} escape '!'`;
}

/** The tables that are no mere index of another. */
export async function tablesOfData(db: Db): ReturnType<Db['introspection']['getTables']> {
  return (await db.introspection.getTables()).filter(({ name }) => !name.startsWith(PREFIX));
}

export const POSTGRES_TEXT_INDEXES: TextIndexes = {
  /** A server that lacks `pg_trgm`, or forbids it, must still open its data. Searches then read every row. */
  async create(tx, { table, column }): Promise<void> {
    await sql`do $$ begin
      create extension if not exists pg_trgm;
      create index ${sql.id(PREFIX + table)} on ${sql.id(table)} using gin (${sql.id(column)} gin_trgm_ops)
        with (gin_pending_list_limit = 256);
    exception when insufficient_privilege or undefined_file or undefined_object or feature_not_supported then
      raise warning 'pg_trgm is not available, so searches will have no index';
    end $$`.execute(tx);
  },
  mayHold: ({ table, column, id }, words) =>
    sql`select ${sql.id(id)} as id from ${sql.id(table)} where ${sql.join(
      words.map((word) => holdsWord(column, word)),
      sql` and `,
    )}`,
};

export const SQLITE_TEXT_INDEXES: TextIndexes = {
  /** The index needs a number for each row, and a table's own can change when the file is copied for a backup. */
  async create(tx, { table, column, id, part }): Promise<void> {
    const [grams, numbers] = [PREFIX + table, `${PREFIX}${table}_numbers`];
    const keyOf = (row: string): string => `${row}.${id}, ${part ? `${row}.${part}` : 0}`;
    const numberOf = (row: string): string =>
      `(select number from ${numbers} where (id, part) = (${keyOf(row)}))`;
    const add = `insert into ${numbers} (id, part) values (${keyOf('new')});
      insert into ${grams} (rowid, text) values (${numberOf('new')}, new.${column});`;
    const remove = `delete from ${grams} where rowid = ${numberOf('old')};
      delete from ${numbers} where number = ${numberOf('old')};`;
    const watched = [id, part, column].filter(Boolean).join();
    for (const statement of [
      `create table ${numbers} (number integer primary key, id text not null, part integer not null, unique (id, part))`,
      `create virtual table ${grams} using fts5(
        text, content='', contentless_delete=1, detail=none, tokenize='trigram case_sensitive 1')`,
      `insert into ${numbers} (id, part) select ${keyOf(table)} from ${table}`,
      `insert into ${grams} (rowid, text) select ${numberOf(table)}, ${column} from ${table} order by 1`,
      `create trigger ${grams}_insert after insert on ${table} begin ${add} end`,
      `create trigger ${grams}_delete after delete on ${table} begin ${remove} end`,
      `create trigger ${grams}_update after update of ${watched} on ${table} begin ${remove} ${add} end`,
    ])
      await sql.raw(statement).execute(tx);
  },
  mayHold({ table }, words): RawBuilder<{ id: string }> {
    const quoted = [...new Set(words.flatMap(gramsOf))].map((gram) => `"${gram.replaceAll('"', '""')}"`);
    const [grams, numbers] = [sql.id(PREFIX + table), sql.id(`${PREFIX}${table}_numbers`)];
    return sql`select id from ${grams} cross join ${numbers}
      where ${grams} match ${quoted.join(' ')} and number = ${grams}.rowid`;
  },
};

function gramsOf(word: string): string[] {
  const characters = [...word];
  return characters
    .slice(GRAM_LENGTH - 1)
    .map((_, start) => characters.slice(start, start + GRAM_LENGTH).join(''));
}
