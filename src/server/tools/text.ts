// Data as compact text for a model.
import { actorName } from '../../common/access/actors.ts';
import { spelledOut } from '../../common/comments/body.ts';
import type { Writing } from '../../common/operations/comments.ts';
import type { Result } from '../../common/operations/results.ts';
import type { Column, Row } from '../../common/results/columns.ts';
import { shortened } from '../../common/words.ts';

const LONGEST_VALUE = 300;
const ROWS_LENGTH = 20_000;

/** Leaves room in a result for a heading, and a note on what is missing. */
export const PAGE_LENGTH = 24_000;

const CUT_NOTES = {
  row_limit: 'The query has more rows than its limit kept',
  size_limit: 'The query has more rows than one result may store',
  input: 'An input of this query was cut short',
};

/** A name that is not one word is quoted, so that it can be told from its type. */
export function columnsText(columns: Column[]): string {
  const quoted = (name: string): string =>
    /^[\p{L}\p{N}_]+$/u.test(name) ? name : `"${name.replaceAll('"', '""')}"`;
  return columns.map(({ name, type }) => `${quoted(name)} ${type}`).join(', ');
}

/** One JSON array a row, and a last line that says what is missing, so that a part is not taken for the whole. */
export function resultText(result: Result, rows: Row[], offset = 0, total = result.rowCount): string {
  if (result.columns.length === 0) return result.command ?? 'Done.';
  const lines: string[] = [];
  let length = 0;
  for (const row of rows) {
    if (length > ROWS_LENGTH) break;
    const line = JSON.stringify(
      row.map((value) => (typeof value === 'string' ? shortened(value, LONGEST_VALUE) : value)),
    );
    length += line.length;
    lines.push(line);
  }
  const shown = `Rows ${offset + 1} to ${offset + lines.length} of ${total} are shown.`;
  return [
    `result_id: ${result.id}`,
    `Columns: ${columnsText(result.columns)}`,
    ...lines,
    lines.length === total ? `${total} in all.` : `${shown} Aggregate in SQL, or page with read_result.`,
    ...(result.cut ? [`${CUT_NOTES[result.cut]}, so these are not all of its rows.`] : []),
  ].join('\n');
}

/** As many of the entries as fit one result, and always the first. */
export function fitting(entries: string[]): string[] {
  let length = 0;
  const end = entries.findIndex((entry, index) => {
    length += entry.length + 2;
    return index > 0 && length > PAGE_LENGTH;
  });
  return end < 0 ? entries : entries.slice(0, end);
}

/** A page of a long list, with a last line that says how to go on. */
export function pageText(entries: string[], offset: number): string {
  const shown = fitting(entries.slice(offset).map((entry) => shortened(entry, PAGE_LENGTH)));
  const next = offset + shown.length;
  const rest =
    next < entries.length ? [`${entries.length - next} more: call again with offset ${next}.`] : [];
  return [...shown, ...rest].join('\n\n') || 'None.';
}

/** A link is given as its id, which a tool can follow, and not as a name that other readers may not see. */
export function writingText({ author, via, body, mentions }: Writing): string {
  return `${actorName(author.name, via)}: ${spelledOut(body.replace(/<#(\w{24})>/g, '[id $1]'), mentions)}`;
}

/** One line for each value, as in `chart y 1 column: total`. */
export function settingLines(path: string, value: unknown): string[] {
  if (value === null || value === undefined) return [];
  if (typeof value !== 'object') return [`${path}: ${value}`];
  return Object.entries(value).flatMap(([key, inner]) =>
    settingLines(`${path} ${Array.isArray(value) ? Number(key) + 1 : key}`, inner),
  );
}
