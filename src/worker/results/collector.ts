import { copyFileSync } from 'node:fs';
import { type CutReason, FIRST_PAGE_ROWS } from '../../common/operations/results.ts';
import { isTemporal } from '../../common/results/columns.ts';
import type { Destination, Stored, StoredColumn } from '../../common/results/tasks.ts';
import type { TaskContext } from '../context.ts';
import { Spool, spoolLine } from './spool.ts';
import { RAW_BYTES_PER_STORED_BYTE, sendEarlyPage, storeRows } from './store.ts';

/** Takes a database's rows as text, up to the limits, and stores them. Every connector feeds one of these. */
export class Collector {
  cut: CutReason | null = null;
  /** The source's stream. A fast one leaves the event loop few turns, so it is paused while the first page is made. */
  source: { pause(): unknown; resume(): unknown } | undefined;
  private readonly spool: Spool;
  private earlyPage: Promise<unknown> | undefined;

  constructor(
    readonly columns: StoredColumn[],
    private readonly to: Destination,
    private readonly context: TaskContext,
  ) {
    this.spool = new Spool(context.scratchPath());
  }

  addRow(values: (string | null)[]): void {
    if (!this.cut) this.addLine(spoolLine(values));
  }

  addLine(line: Uint8Array): void {
    const { spool, to } = this;
    if (spool.rowCount === to.limit) this.cut ??= 'row_limit';
    if (spool.byteCount > to.maxBytes * RAW_BYTES_PER_STORED_BYTE) this.cut ??= 'size_limit';
    if (this.cut) return;
    spool.addLine(line);
    if (spool.rowCount === FIRST_PAGE_ROWS && to.wantsEarlyPage) this.startEarlyPage();
  }

  /** Call it when the rows end, however they do. */
  async close(): Promise<void> {
    await this.earlyPage;
    this.spool.close();
  }

  store(): Promise<Stored> {
    const { rowCount, byteCount: rawBytes } = this.spool;
    return this.read(this.spool.path, (select, columns) =>
      storeRows(this.context.database, { select, columns, rowCount, rawBytes, cut: this.cut }, this.to),
    );
  }

  private startEarlyPage(): void {
    const path = this.context.scratchPath();
    this.spool.flush();
    copyFileSync(this.spool.path, path);
    this.source?.pause();
    // Whatever fails here fails again, and is reported, when all the rows are stored.
    this.earlyPage = Promise.allSettled([
      this.read(path, (select, columns) => sendEarlyPage(this.context, select, columns)),
    ]).then(() => this.source?.resume());
  }

  /** Reads the rows in their types. Only if that fails, or could be wrong, are the values looked at first. */
  private async read<T>(
    path: string,
    use: (select: string, columns: StoredColumn[]) => Promise<T>,
  ): Promise<T> {
    const attempt = (columns: StoredColumn[], parallel: boolean): Promise<T> =>
      use(
        this.spool.selectSql(
          columns.map(({ storage }) => storage),
          parallel,
          path,
        ),
        columns,
      );
    const carefully = async (): Promise<T> => {
      this.context.signal.throwIfAborted();
      return attempt(await this.misfitsAsText(path), false);
    };
    const mayBeBc = this.spool.mentionsBc && this.columns.some(({ kind }) => isTemporal(kind));
    return mayBeBc ? carefully() : attempt(this.columns, true).catch(carefully);
  }

  /** The columns, with those that hold a value outside their storage type (NaN, 44 BC) kept as text. */
  private async misfitsAsText(path: string): Promise<StoredColumn[]> {
    const checks = this.columns.map(({ storage, kind }, index) => {
      const isBc = isTemporal(kind) ? ` OR c${index} LIKE '% BC'` : '';
      return `bool_or((c${index} IS NOT NULL AND TRY_CAST(c${index} AS ${storage}) IS NULL)${isBc})`;
    });
    const texts = this.spool.selectSql(
      this.columns.map(() => 'VARCHAR'),
      false,
      path,
    );
    const misfits = await this.context.database.firstRow(`SELECT ${checks.join(', ')} FROM (${texts})`);
    return this.columns.map((column, index) =>
      misfits[index] ? { ...column, storage: 'VARCHAR', readAs: column.storage } : column,
    );
  }
}
