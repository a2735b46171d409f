import type { FileNote, FileSettings } from '../../../common/results/file-settings.ts';
import type { StoredColumn } from '../../../common/results/tasks.ts';
import { keptAsText, shown } from '../../csv/column-types.ts';
import { DateReading } from '../../csv/dates.ts';
import { MAX_COLUMNS } from '../../csv/layout.ts';
import { ColumnProfile } from '../../csv/profile.ts';
import { type Fields, unreadable } from '../../csv/records.ts';
import { FileColumns, type PlannedColumn } from '../columns.ts';
import { eachMember, stringOf } from './scanner.ts';

type Sort = 'text' | 'number' | 'boolean' | 'nested';

const SORTS: Record<string, Sort> = { '"': 'text', '{': 'nested', '[': 'nested', t: 'boolean', f: 'boolean' };
const QUOTED_NUMBER = /^"-?(0|[1-9]\d*)(\.\d+)?"$/;
const SORT_NAMES: Record<Sort, string> = {
  text: 'text',
  number: 'a number',
  boolean: 'true or false',
  nested: 'an object or array',
};

interface JsonColumn extends PlannedColumn {
  /** The first row with each sort of value. */
  sorts: Map<Sort, number>;
  lastRow: number;
  /** Whether every value so far is a number in quotes. */
  hasQuotedNumbers: boolean;
}

function isJson({ sorts, chosen }: JsonColumn): boolean {
  return sorts.has('nested') && !chosen;
}

function sortOf(json: string): Sort {
  return SORTS[json.charAt(0)] ?? 'number';
}

function textOf(json: string): string {
  const sort = sortOf(json);
  if (sort === 'text') return stringOf(json);
  return sort === 'nested' ? compact(json) : json;
}

function compact(json: string): string {
  return json.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g, '$1');
}

/** The columns of a list of JSON values: a key of an object each, or a position in an array. */
export class JsonTable {
  rowCount = 0;
  private readonly byKey = new Map<string | number, JsonColumn>();
  private readonly named: FileColumns;

  /** `headings` name the positions of rows that are arrays. */
  constructor(
    settings: FileSettings,
    private readonly headings: string[],
  ) {
    this.named = new FileColumns(settings, 'row');
  }

  private eachValue(row: string, onValue: (key: string | number, json: string) => void): void {
    if (sortOf(row) === 'nested') eachMember(row, onValue);
    else if (row !== 'null') onValue('value', row);
  }

  see(row: string): void {
    const place = ++this.rowCount;
    this.eachValue(row, (key, json) => {
      const column = this.byKey.get(key) ?? this.addColumn(key);
      if (column.lastRow === place)
        throw unreadable(
          `Row ${place} has the key ${shown(String(key))} twice.`,
          'Remove or rename one of them.',
        );
      column.lastRow = place;
      if (json === 'null') return;
      const sort = sortOf(json);
      column.hasQuotedNumbers &&= QUOTED_NUMBER.test(json);
      if (!column.sorts.has(sort)) this.addSort(column, sort, place);
      if (sort !== 'nested' || column.chosen) this.named.see(column, textOf(json), place);
    });
  }

  private addColumn(key: string | number): JsonColumn {
    const index = this.byKey.size;
    if (index === MAX_COLUMNS) {
      const message = `The rows have more than ${MAX_COLUMNS} different keys, which is the most columns that a table can have.`;
      throw unreadable(message, 'Save the data as an array of objects that have the same keys.');
    }
    const heading = typeof key === 'number' ? this.headings[key] : key;
    const column = {
      ...this.named.add(index, heading),
      sorts: new Map(),
      lastRow: 0,
      hasQuotedNumbers: true,
    };
    this.byKey.set(key, column);
    return column;
  }

  /** JSON says what its values are, so a string stays one unless it is a date. */
  private addSort(column: JsonColumn, sort: Sort, place: number): void {
    column.sorts.set(sort, place);
    if (column.sorts.size > 1) return;
    if (sort === 'number') column.profile = this.named.profileFor(column.name, true);
    if (sort === 'text' && !column.chosen)
      column.profile = new ColumnProfile(
        column.profile.readings.filter((reading) => reading instanceof DateReading),
      );
  }

  /** Call it after the last row. */
  settle(): { plan: PlannedColumn[]; notes: FileNote[] } {
    const plan = [...this.byKey.values()];
    const mixed: FileNote[] = [];
    for (const column of plan) {
      const { name, sorts, chosen, profile } = column;
      const isPlainText = sorts.has('text') && profile.spoiler && profile.valueCount === 1;
      if (chosen || !(sorts.size > 1 || isJson(column) || isPlainText)) continue;
      column.profile = new ColumnProfile([]);
      if (column.hasQuotedNumbers)
        mixed.push(
          ...keptAsText(name, 'its numbers are in quotes. Set its type to calculate with them.', 'types')
            .notes,
        );
      if (sorts.size === 1 || isJson(column)) continue;
      const found = [...sorts].map(([sort, place]) => `row ${place} has ${SORT_NAMES[sort]}`);
      mixed.push(...keptAsText(name, `${found.join(', and ')}.`, 'types').notes);
    }
    return { plan, notes: [...this.named.settle(plan), ...mixed] };
  }

  fieldsOf(row: string): Fields {
    const fields: Fields = [];
    this.eachValue(row, (key, json) => {
      const column = this.byKey.get(key);
      if (column && json !== 'null') fields[column.index] = isJson(column) ? compact(json) : textOf(json);
    });
    return fields;
  }

  /** Marks the columns that hold objects or arrays, which are stored as their text. */
  withJsonTypes(columns: StoredColumn[]): StoredColumn[] {
    const nested = [...this.byKey.values()].map(isJson);
    return columns.map((column, index) =>
      nested[index] ? { ...column, type: 'JSON', kind: 'json', readAs: 'JSON' } : column,
    );
  }
}
