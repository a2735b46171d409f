// Results as visitors get them: a table's rows, a pivot's figures or a chart's marks, and nothing of their making.
import type { Aggregated } from '../../common/charts/aggregated.ts';
import { guessChart, guessFigures } from '../../common/charts/guesses.ts';
import { byPlace, distinctlyNamed, withColumns } from '../../common/charts/names.ts';
import { profileOf } from '../../common/charts/profiling.ts';
import type { ChartSettings } from '../../common/charts/settings.ts';
import { AetherError } from '../../common/errors.ts';
import type { Result } from '../../common/operations/results.ts';
import type { Exhibit } from '../../common/operations/visits.ts';
import type { Column } from '../../common/results/columns.ts';
import type { Pivoted } from '../../common/results/pivot.ts';
import { guessPivot } from '../../common/results/pivot-guess.ts';
import type { TaskInput, TaskOutput } from '../../common/results/tasks.ts';
import { type Aggregation, aggregation, type ColumnRef } from '../../common/results/views.ts';
import { Aggregates, type Queries, type Reading } from '../queries/index.ts';
import { drawnColumns, drawnSettings, isAskedBy, withoutUndrawn } from './drawn.ts';
import type { Shown, Visit } from './source.ts';

const MOST_ROWS = 1000;
const REMEMBERED_GUESSES = 1000;

export function notShown(): AetherError {
  return new AetherError('not_found', 'The page does not show this.', {
    remedy: 'It may have changed: reload it.',
  });
}

/** A database's own name for a type tells which database it is, and can hold the names of other things. */
function plain({ name, kind }: Column): Column {
  return { name, kind, type: kind };
}

export class Exhibits {
  readonly #queries: Queries;
  /** Apart from members', who must never wait for visitors' workers. */
  readonly #aggregates = new Aggregates();
  /** By result, which never changes. */
  readonly #guesses = new Map<string, ChartSettings>();

  constructor(queries: Queries) {
    this.#queries = queries;
  }

  async describe(visit: Visit, shown: Shown | undefined): Promise<Exhibit | null> {
    const [result] = shown ? await this.#queries.describe([shown.resultId]) : [];
    if (!shown || !result || result.columns.length === 0) return null;
    const { partId, view, ref = result.id } = shown;
    const chart = view === 'chart' ? await this.#chartOf(visit, shown, result) : null;
    const tabled = view === 'table' ? result.columns : [];
    const columns = chart ? drawnColumns(chart, distinctlyNamed(result.columns)) : tabled;
    const { rowCount, cut, createdAt } = result;
    return { id: `${partId}.${ref}`, view, columns: columns.map(plain), chart, rowCount, cut, createdAt };
  }

  async rows(
    visit: Visit,
    shown: Shown,
    asked: Omit<TaskInput<'rows'>, 'file'>,
  ): Promise<TaskOutput<'rows'>> {
    const { id } = await this.#resultIn('table', shown);
    return this.#read(visit, id, 'rows', { ...asked, limit: Math.min(asked.limit, MOST_ROWS) });
  }

  async pivot(visit: Visit, shown: Shown): Promise<Pivoted> {
    const { id, columns } = await this.#resultIn('pivot', shown);
    const pivot = shown.pivot ?? guessPivot(columns);
    const pivoted = await this.#read(visit, id, 'pivot', { pivot, selection: {}, limit: MOST_ROWS });
    return { ...pivoted, columns: pivoted.columns.map(plain) };
  }

  /** A visitor counts columns among those that were described to them. */
  async aggregate(visit: Visit, shown: Shown, asked: Aggregation): Promise<Aggregated> {
    const result = await this.#resultIn('chart', shown);
    const chart = await this.#chartOf(visit, shown, result);
    const columns = distinctlyNamed(result.columns);
    const drawn = drawnColumns(chart, columns);
    const nameOf = (ref: ColumnRef): string => {
      const column = drawn.find(({ name }, place) => ref === name || ref === place);
      if (!column) throw notShown();
      return column.name;
    };
    const aggregation = byPlace(withColumns(asked, nameOf), columns);
    if (!isAskedBy({ settings: chart, columns, rowCount: result.rowCount }, aggregation)) throw notShown();
    const groups = await this.#aggregates.get(result.id, aggregation, () =>
      this.#read(visit, result.id, 'aggregate', { aggregation }),
    );
    return { ...withoutUndrawn(aggregation, groups), columns: groups.columns.map(plain) };
  }

  async #resultIn(view: Shown['view'], shown: Shown): Promise<Result> {
    const [result] = await this.#queries.describe([shown.resultId]);
    if (!result || shown.view !== view) throw notShown();
    return result;
  }

  async #chartOf(visit: Visit, { chart, isMetric }: Shown, result: Result): Promise<ChartSettings> {
    const chosen = isMetric && chart?.type !== 'number' ? guessFigures(result) : chart;
    return drawnSettings(chosen ?? (await this.#guess(visit, result)), distinctlyNamed(result.columns));
  }

  /** A member's browser guesses from all the columns, which a visitor's must not see. */
  async #guess(visit: Visit, result: Result): Promise<ChartSettings> {
    const known = this.#guesses.get(result.id);
    if (known) return known;
    const profile = await profileOf(result, (measures) =>
      this.#read(visit, result.id, 'aggregate', { aggregation: aggregation.parse({ measures }) }),
    );
    const guess = guessChart(profile);
    if (this.#guesses.size >= REMEMBERED_GUESSES) this.#guesses.clear();
    this.#guesses.set(result.id, guess);
    return guess;
  }

  /** A worker's error can list every column, or quote a value. */
  async #read<Name extends Reading>(
    { maker, call }: Visit,
    resultId: string,
    name: Name,
    input: Omit<TaskInput<Name>, 'file'>,
  ): Promise<TaskOutput<Name>> {
    try {
      return await this.#queries.read(maker, { resultId, name, input, signal: call.signal });
    } catch (error) {
      throw withheld(error, 'This result could not be read.');
    }
  }
}

/** An error that says only that something failed, and whether waiting may help. */
export function withheld(error: unknown, message: string): unknown {
  if (!(error instanceof AetherError)) return error;
  if (error.code === 'rate_limited') {
    return new AetherError('rate_limited', 'This page is busy.', {
      remedy: 'Try again in a minute.',
      details: { retryAfterSeconds: error.details?.retryAfterSeconds },
    });
  }
  return new AetherError(error.code === 'unavailable' ? 'unavailable' : 'query_failed', message);
}
