import { createRequire } from 'node:module';
import type * as DuckDb from '@duckdb/node-api';
import { quoteText } from '../../common/sql/binding.ts';

/** Required, because importing this CommonJS package makes Node parse all of its files twice. */
export const duckdb: typeof DuckDb = createRequire(import.meta.url)('@duckdb/node-api');

const WITHOUT_EXTENSIONS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  allow_community_extensions: 'false',
  allow_persistent_secrets: 'false',
  enable_external_file_cache: 'false',
};

export type TextRow = (string | null)[];

export function literal(text: string): string {
  return quoteText(text, 'duckdb');
}

/** One DuckDB instance in memory, with one connection. */
export class Database {
  private constructor(
    private readonly instance: DuckDb.DuckDBInstance,
    readonly connection: DuckDb.DuckDBConnection,
    private readonly settings: Record<string, string>,
  ) {}

  static async open(settings: Record<string, string>): Promise<Database> {
    const instance = await duckdb.DuckDBInstance.create(':memory:', { ...WITHOUT_EXTENSIONS, ...settings });
    const database = new Database(instance, await instance.connect(), settings);
    await database.run("SET TimeZone = 'UTC'; SET Calendar = 'gregorian'");
    return database;
  }

  /** Gives the number of rows written. */
  async run(sql: string): Promise<number> {
    const result = await this.connection.run(sql);
    result.closeSync();
    return result.rowsChanged;
  }

  async firstRow(sql: string): Promise<DuckDb.DuckDBValue[]> {
    return (await this.connection.runAndReadAll(sql)).getRows()[0] ?? [];
  }

  /** Streams, in batches, the rows of a query whose columns are all text. Small ones come sooner in one go. */
  async *textRows(sql: string, isSmall = false): AsyncGenerator<TextRow[]> {
    // The bindings drop a byte-order mark that starts a string, so each is sent behind a space.
    const result = await this.connection[isSmall ? 'run' : 'stream'](
      `SELECT ' ' || COLUMNS(*) FROM (${sql})`,
    );
    try {
      for await (const chunk of result) {
        yield (chunk.getRows() as TextRow[]).map((row) => row.map((text) => text?.slice(1) ?? null));
      }
    } finally {
      result.closeSync();
    }
  }

  /** This one, or a new one if it no longer answers: some faults, as in a damaged Parquet file, disable an instance. */
  async recovered(): Promise<Database> {
    const [answer] = await Promise.allSettled([this.run('SELECT 1')]);
    if (answer.status === 'fulfilled') return this;
    this.close();
    return Database.open(this.settings);
  }

  close(): void {
    this.connection.closeSync();
    this.instance.closeSync();
  }
}
