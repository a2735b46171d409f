import type { Selectable } from 'kysely';
import type { ErrorBody } from '../../common/errors.ts';
import type { Cell } from '../../common/notebooks/cell.ts';
import { valuesFor } from '../../common/notebooks/placeholders.ts';
import { queryOf } from '../../common/notebooks/staleness.ts';
import type { Parameters } from '../../common/sql/parameter.ts';
import { type Db, MINUTE, type Tables, type Tx } from '../platform/index.ts';
import { audiencesOf, latestByCell, type Onlooker } from './audiences.ts';
import type { NotebookParts } from './parts.ts';
import { EVERYONE } from './tables.ts';

export type LiveCell = Selectable<Tables['cell_runs']>;

/** Names a cell's turn in one run. If the cell has been run again since, it matches nothing. */
export type Ticket = Pick<LiveCell, 'notebook_id' | 'cell_id' | 'run_id'>;

export type Ending =
  { state: 'succeeded'; resultId: string } | { state: 'failed' | 'cancelled' | 'skipped'; error?: ErrorBody };

export interface NewRun {
  id: string;
  notebookId: string;
  userId: string;
  /** The cells whose runs and results that member alone sees. */
  personal: Set<Cell>;
}

/** A deleted cell can be brought back, so its result is not dropped while it is this new. */
const KEEP_DELETED_MS = 10 * MINUTE;

/** Every change to the stored state of cells. Each holds the notebook's lock, and tells its watchers. */
export class Ledger {
  readonly #parts: NotebookParts;

  constructor(parts: NotebookParts) {
    this.#parts = parts;
  }

  /** Without an onlooker, everybody's. */
  live(db: Db, notebookId: string, onlooker?: Onlooker): Promise<Omit<LiveCell, 'query' | 'preview'>[]> {
    return db
      .selectFrom('cell_runs')
      .select([
        'notebook_id',
        'cell_id',
        'audience',
        'state',
        'user_id',
        'since',
        'run_id',
        'turn',
        'connector_id',
      ])
      .where('notebook_id', '=', notebookId)
      .$if(onlooker !== undefined, (all) => all.where('audience', 'in', audiencesOf(onlooker as Onlooker)))
      .execute();
  }

  async ended(
    db: Db,
    notebookId: string,
    onlooker: Onlooker,
  ): Promise<Map<string, { state: Ending['state']; result_id: string | null; audience: string }>> {
    const rows = await db
      .selectFrom('cell_results')
      .select(['cell_id', 'state', 'result_id', 'audience', 'since'])
      .where('notebook_id', '=', notebookId)
      .where('audience', 'in', audiencesOf(onlooker))
      .execute();
    return latestByCell(rows);
  }

  /**
   * Queues cells in order. One that is already on its way with the same query and values is left to that run, so that
   * pressing Run twice inserts nothing twice. With another query it is taken over, which stops the old one.
   */
  async queue(tx: Tx, run: NewRun, cells: Cell[], values: Parameters): Promise<void> {
    await this.#begin(tx, run.notebookId);
    const live = await tx
      .selectFrom('cell_runs')
      .selectAll()
      .where('notebook_id', '=', run.notebookId)
      .execute();
    let turn = Math.max(0, ...live.map((row) => row.turn));
    for (const cell of cells) {
      const query = JSON.stringify({ ...queryOf(cell), values: valuesFor(cell, values) });
      const audience = run.personal.has(cell) ? run.userId : EVERYONE;
      const rivals = live.filter(
        (row) => row.cell_id === cell.id && [audience, run.userId].includes(row.audience),
      );
      if (rivals.some((row) => row.query === query && row.state !== 'stopping')) continue;
      if (rivals.some((row) => row.audience !== audience))
        await dropOwn(tx, run.notebookId, cell.id, run.userId);
      const fields = {
        state: 'queued' as const,
        user_id: run.userId,
        since: this.#parts.platform.now(),
        run_id: run.id,
        turn: ++turn,
        connector_id: cell.connectorId,
        query,
        preview: null,
      };
      await tx
        .insertInto('cell_runs')
        .values({ notebook_id: run.notebookId, cell_id: cell.id, audience, ...fields })
        .onConflict((conflict) =>
          conflict.columns(['notebook_id', 'cell_id', 'audience']).doUpdateSet(fields),
        )
        .execute();
    }
  }

  /** False if the cell was cancelled or taken over while it waited. */
  async start(tx: Tx, ticket: Ticket): Promise<boolean> {
    await this.#begin(tx, ticket.notebook_id);
    const { numUpdatedRows } = await tx
      .updateTable('cell_runs')
      .set({ state: 'running', since: this.#parts.platform.now() })
      .where((where) => where.and({ ...ticket, state: 'queued' }))
      .executeTakeFirst();
    return numUpdatedRows > 0n;
  }

  /** Takes a running cell out of everyone's sight, before it has anything to show. */
  async makePersonal(tx: Tx, ticket: Ticket, userId: string): Promise<void> {
    const { notebook_id, cell_id } = ticket;
    await this.#begin(tx, notebook_id);
    const own = tx.selectFrom('cell_runs').select('run_id');
    if (!(await own.where((where) => where.and({ ...ticket, audience: EVERYONE })).executeTakeFirst()))
      return;
    await dropOwn(tx, notebook_id, cell_id, userId);
    await tx
      .updateTable('cell_runs')
      .set({ audience: userId })
      .where((where) => where.and(ticket))
      .execute();
  }

  async showPreview(tx: Tx, ticket: Ticket, preview: string): Promise<void> {
    await this.#begin(tx, ticket.notebook_id);
    await tx
      .updateTable('cell_runs')
      .set({ preview })
      .where((where) => where.and(ticket))
      .execute();
  }

  /** A result or a failure replaces the cell's current result. A cell that did not get to run keeps it. */
  async end(tx: Tx, { notebook_id, cell_id, run_id }: Ticket, ending: Ending): Promise<void> {
    const { platform, queries, resources } = this.#parts;
    await this.#begin(tx, notebook_id);
    const live = await tx
      .deleteFrom('cell_runs')
      .where((where) => where.and({ notebook_id, cell_id, run_id }))
      .returning(['audience', 'user_id', 'query'])
      .executeTakeFirst();
    if (!live) return;

    const key = { notebook_id, cell_id, audience: live.audience };
    const resultId = ending.state === 'succeeded' ? ending.resultId : null;
    const replaces = ending.state === 'succeeded' || ending.state === 'failed';
    if (replaces) {
      const old = await tx
        .selectFrom('cell_results')
        .select('result_id')
        .where((where) => where.and(key))
        .executeTakeFirst();
      if (old?.result_id) await queries.release(tx, [old.result_id]);
      if (resultId) await queries.keep(tx, resultId);
      await resources.markEdited(tx, notebook_id);
    }
    const fields = {
      state: ending.state,
      user_id: live.user_id,
      since: platform.now(),
      error: ending.state !== 'succeeded' && ending.error ? JSON.stringify(ending.error) : null,
      ...(replaces && { result_id: resultId, query: live.query }),
    };
    await tx
      .insertInto('cell_results')
      .values({ ...key, ...fields })
      .onConflict((conflict) => conflict.columns(['notebook_id', 'cell_id', 'audience']).doUpdateSet(fields))
      .execute();
  }

  /** A query may finish before it can be stopped, so how a running cell ended is left for its run to say. */
  async cancel(tx: Tx, notebookId: string, by?: Onlooker, cellIds?: string[]): Promise<void> {
    await this.#begin(tx, notebookId);
    for (const { state, cell_id, run_id } of await this.live(tx, notebookId, by)) {
      const ticket = { notebook_id: notebookId, cell_id, run_id };
      if (cellIds && !cellIds.includes(cell_id)) continue;
      if (state === 'queued') await this.end(tx, ticket, { state: 'cancelled' });
      else
        await tx
          .updateTable('cell_runs')
          .set({ state: 'stopping' })
          .where((where) => where.and(ticket))
          .execute();
    }
  }

  /** Lets go of the results of cells that are no longer in the notebook. */
  async forgetAllBut(tx: Tx, notebookId: string, cells: Cell[]): Promise<void> {
    const dropped = await tx
      .deleteFrom('cell_results')
      .where('notebook_id', '=', notebookId)
      .where(
        'cell_id',
        'not in',
        cells.map(({ id }) => id),
      )
      .where('since', '<', this.#parts.platform.now() - KEEP_DELETED_MS)
      .returning('result_id')
      .execute();
    const resultIds = dropped.flatMap((row) => row.result_id ?? []);
    if (resultIds.length > 0) await this.#parts.queries.release(tx, resultIds);
  }

  /** Signalling updates the notebook's row, which no other transaction can then do until this one ends. */
  #begin(tx: Tx, notebookId: string): Promise<void> {
    return this.#parts.resources.signal(tx, notebookId);
  }
}

async function dropOwn(tx: Tx, notebook_id: string, cell_id: string, userId: string): Promise<void> {
  await tx
    .deleteFrom('cell_runs')
    .where((where) => where.and({ notebook_id, cell_id, audience: userId }))
    .execute();
}
