import { classOf } from '../../csv/profile.ts';
import type { Fields } from '../../csv/records.ts';
import type { Range } from './sheet.ts';

/**
 * Repeats a label down the rows that its merged cell spans. A number stays in the first alone, where a sum
 * counts it once. Give it the rows in order.
 */
export class MergedCells {
  hasRepeated = false;
  private isPastTitles = false;
  /** Those still to come, the next one last. */
  private readonly waiting: Range[];
  private readonly rowsWithWideCells: Set<number>;
  private readonly running = new Map<number, { text: string; bottom: number }>();

  constructor(merges: Range[]) {
    this.waiting = merges.filter(({ top, bottom }) => bottom > top).sort((a, b) => b.top - a.top);
    this.rowsWithWideCells = new Set(merges.filter(({ left, right }) => right > left).map(({ top }) => top));
  }

  fill(fields: Fields, row: number): void {
    for (const [column, { text, bottom }] of this.running) {
      if (row > bottom) this.running.delete(column);
      else fields[column] = text;
    }
    this.hasRepeated ||= this.running.size > 0;
    const isUpperHeader =
      !this.isPastTitles && this.rowsWithWideCells.has(row) && this.waiting.at(-1)?.bottom === row + 1;
    this.isPastTitles ||= fields.filter(Boolean).length > 1;
    for (let next = this.waiting.at(-1); next && next.top <= row; next = this.waiting.at(-1)) {
      this.waiting.pop();
      const text = fields[next.left];
      if (!text || (classOf(text) === 'number' && !/^0\d+$/.test(text))) continue;
      this.running.set(next.left, { text, bottom: next.bottom });
      // Beside headings that span columns, a heading two rows high belongs to the lower row, with the columns' names.
      if (isUpperHeader) fields[next.left] = null;
    }
  }
}
