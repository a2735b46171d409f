import { constants, mkdirSync, rmSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { TaskInput } from '../../common/results/tasks.ts';
import { leftOpen } from '../sources/failures.ts';
import { type Database, literal } from './database.ts';
import { lockingSql, viewSql } from './sandbox-sql.ts';

/**
 * A DuckDB instance that keeps its temporary tables between one person's queries. It can open only a folder of its
 * own, which holds a query's inputs while that query runs.
 */
export class LastingSandbox {
  isOpen = true;
  private readonly inputs: string;

  private constructor(
    private readonly database: Database,
    private readonly folder: string,
  ) {
    this.inputs = join(folder, 'inputs');
  }

  static async open(database: Database, folder: string): Promise<LastingSandbox> {
    const sandbox = new LastingSandbox(database, folder);
    mkdirSync(sandbox.inputs, { recursive: true });
    await database.run(
      `SET allowed_directories = [${literal(sandbox.inputs)}]; ${lockingSql(join(folder, 'spill'), '')}`,
    );
    return sandbox;
  }

  /** Whatever `work` makes that is not temporary goes into a database that ends with it. */
  async run<T>(inputs: TaskInput<'duckdb'>['inputs'], work: (database: Database) => Promise<T>): Promise<T> {
    const { database } = this;
    try {
      mkdirSync(this.inputs, { recursive: true });
      await database.run("ATTACH ':memory:' AS cell; USE cell");
      for (const [index, input] of inputs.entries()) {
        const path = join(this.inputs, `${input.file.id}-${index}.parquet`);
        await copyFile(input.file.path, path, constants.COPYFILE_FICLONE);
        await database.run(viewSql(input, path));
      }
      const outcome = await work(database);
      if (await this.rollBack()) throw leftOpen();
      return outcome;
    } finally {
      await this.rollBack();
      await database.run('USE memory; DETACH cell').catch(() => this.close());
      rmSync(this.inputs, { recursive: true, force: true });
    }
  }

  /** Whether there was a transaction to roll back. */
  private rollBack(): Promise<boolean> {
    return this.database.run('ROLLBACK').then(
      () => true,
      () => false,
    );
  }

  close(): void {
    this.isOpen = false;
    this.database.close();
    rmSync(this.folder, { recursive: true, force: true });
  }
}
