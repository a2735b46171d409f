import type { Page } from '../common/results/tasks.ts';
import type { Database } from './duckdb/database.ts';

/** What a task is given besides its input. */
export interface TaskContext {
  /** Runs SQL that Aether wrote. It can open any file, so a member's SQL must never reach it. */
  database: Database;
  /** A path for a file or directory that is removed when the task ends. */
  scratchPath(): string;
  signal: AbortSignal;
  sendPage(page: Page): void;
}
