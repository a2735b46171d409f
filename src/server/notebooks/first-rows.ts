import type { CellOutput } from '../../common/operations/notebooks.ts';
import type { Row } from '../../common/results/columns.ts';

/** Longer than a quick query takes, and too short to hold up what the person asks for next. */
const PATIENCE_MS = 200;
const PAGE_ROWS = 100;
const MAX_PAGE_LENGTH = 500_000;

/** Lets the answer to a run bring its first rows, which saves the two requests that would fetch them. */
export class FirstRows {
  readonly #shown = new AbortController();
  #stored: { resultId: string; rows: Row[] } | undefined;

  /** Aborts once there is a preview to show, or it is no longer worth waiting. */
  readonly signal = this.#shown.signal;

  constructor() {
    setTimeout(() => this.#shown.abort(), PATIENCE_MS).unref();
  }

  previewed(): void {
    this.#shown.abort();
  }

  stored(resultId: string, rows: Row[]): void {
    if (!this.signal.aborted) this.#stored = { resultId, rows: rows.slice(0, PAGE_ROWS) };
  }

  addTo(output: CellOutput): CellOutput {
    const stored = this.#stored;
    if (!stored || stored.resultId !== output.result?.id) return output;
    return JSON.stringify(stored.rows).length > MAX_PAGE_LENGTH ? output : { ...output, rows: stored.rows };
  }
}
