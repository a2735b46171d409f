import { randomUUID } from 'node:crypto';
import { constants, mkdirSync, rmSync } from 'node:fs';
import { copyFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { ResultFile, TaskInput, WorkerSettings } from '../../common/results/tasks.ts';
import { Database, literal } from './database.ts';
import { LastingSandbox } from './lasting-sandbox.ts';
import { lockingSql, viewSql } from './sandbox-sql.ts';

const KEPT_COPIES = 4;
/** Copies go soon after the member's last query, so that deleted data does not linger in them. */
const KEEP_COPIES_MS = 30_000;

async function stampOf(path: string): Promise<string> {
  const { ino, size, ctimeNs } = await stat(path, { bigint: true });
  return `${ino} ${size} ${ctimeNs}`;
}

/** Makes the DuckDB instances that run a member's SQL: a new one for each query, which can open its inputs alone. */
export class Sandboxes {
  private spare: Promise<Database> | undefined;
  /** The stamp of each copy by its path, least recently used first. */
  private readonly copies = new Map<string, string>();
  private readonly inputs: string;
  private expiry: NodeJS.Timeout | undefined;

  constructor(private readonly settings: WorkerSettings) {
    this.inputs = join(settings.directory, 'inputs');
    mkdirSync(this.inputs, { recursive: true });
  }

  async open(inputs: TaskInput<'duckdb'>['inputs'], spillPath: string): Promise<Database> {
    clearTimeout(this.expiry);
    const paths: string[] = [];
    const views: string[] = [];
    for (const input of inputs) {
      const path = await this.copyOf(input.file);
      paths.push(literal(path));
      views.push(viewSql(input, path));
    }
    this.dropOldCopies(Math.max(KEPT_COPIES, inputs.length));
    const database = await this.take();
    await database.run(
      `SET allowed_paths = [${paths.join(', ')}]; ${lockingSql(spillPath, views.join('\n'))}`,
    );
    return database;
  }

  async openLasting(): Promise<LastingSandbox> {
    return LastingSandbox.open(await this.take(), join(this.settings.directory, `lasting-${randomUUID()}`));
  }

  /** Closes an instance and readies the next, once the answer is on its way. */
  retire(database: Database): void {
    this.expiry = setTimeout(() => this.dropOldCopies(0), KEEP_COPIES_MS);
    setImmediate(() => {
      database.close();
      this.spare ??= this.create();
    });
  }

  private take(): Promise<Database> {
    const opening = this.spare ?? this.create();
    this.spare = undefined;
    return opening;
  }

  private create(): Promise<Database> {
    return Database.open({
      memory_limit: `${Math.floor(this.settings.memoryBytes / 2)}B`,
      max_temp_directory_size: '16GiB',
    });
  }

  /** DuckDB lets SQL write wherever it may read, so it is given a copy, which is reused only while untouched. */
  private async copyOf(file: ResultFile): Promise<string> {
    const path = join(this.inputs, `${file.id}.parquet`);
    const stamp = this.copies.get(path);
    this.copies.delete(path);
    if (stamp === undefined || stamp !== (await stampOf(path))) {
      await copyFile(file.path, path, constants.COPYFILE_FICLONE);
    }
    this.copies.set(path, await stampOf(path));
    return path;
  }

  private dropOldCopies(kept: number): void {
    for (const path of [...this.copies.keys()].toReversed().slice(kept)) {
      this.copies.delete(path);
      rmSync(path, { force: true });
    }
  }
}
