// Reads JSON twice, as delimited text is read. An object at the top takes a pass more, to find the rows in it.
import type { FileNote, FileSettings } from '../../../common/results/file-settings.ts';
import type { TaskContext } from '../../context.ts';
import { shown } from '../../csv/column-types.ts';
import { noRows, textOf } from '../../csv/records.ts';
import { spellingOf } from '../columns.ts';
import { type FileRows, noSuchSheet, otherSheetsNote } from '../reader.ts';
import { rewriteRows } from '../rewrite.ts';
import { type Visitor, walkLines, walkValue } from './rows.ts';
import { eachMember, JsonScanner, stringOf } from './scanner.ts';
import { JsonTable } from './table.ts';

const MAX_ARRAYS = 1000;
const MAX_HEADINGS = 2000;

type Scan = <T>(checks: boolean, walk: (scanner: JsonScanner) => Promise<T>) => Promise<T>;

/** Where the rows are: a value each at the top of the file, or the items of the array at a path. */
interface Place {
  path?: string;
  isLines: boolean;
  headings?: string[];
  arrays?: string[];
  notes?: FileNote[];
}

export async function readJson(
  path: string,
  settings: FileSettings,
  context: TaskContext,
): Promise<FileRows> {
  const encoding = settings.encoding ?? 'utf-8';
  async function* chunks(): AsyncGenerator<string> {
    for await (const text of textOf(path, encoding)) {
      context.signal.throwIfAborted();
      yield text;
    }
  }
  const scan: Scan = (checks, walk) => {
    const source = chunks();
    return walk(new JsonScanner(source, checks)).finally(() => source.return(undefined));
  };

  const place = await scan(true, (scanner) => findRows(scanner, settings));
  const table = new JsonTable(settings, place.headings ?? []);
  await scan(true, (scanner) => eachRow(scanner, place, (row) => table.see(row)));
  const { plan, notes } = table.settle();
  if (plan.length === 0) throw noRows();
  const rows = await rewriteRows(plan, { unit: 'row', keepsEmptyText: true }, context, (onRow) => {
    let count = 0;
    return scan(false, (scanner) => eachRow(scanner, place, (row) => onRow(table.fieldsOf(row), ++count)));
  });
  return {
    ...rows,
    columns: table.withJsonTypes(rows.columns),
    notes: [...(place.notes ?? []), ...notes],
    detected: {
      fileType: place.isLines ? 'jsonl' : 'json',
      sheet: place.path || undefined,
      sheets: place.arrays,
      dateOrder: spellingOf(plan).dateOrder,
      encoding,
    },
  };
}

async function eachRow(
  scanner: JsonScanner,
  { path, isLines }: Place,
  onRow: (json: string) => void,
): Promise<void> {
  const visitor: Visitor = { item: (at, json) => at === (path ?? '') && onRow(json) };
  if (isLines || path === undefined) return walkLines(scanner, visitor);
  await walkValue(scanner, visitor);
  if ((await scanner.peek()) !== undefined) throw scanner.invalid();
}

async function findRows(scanner: JsonScanner, { fileType, sheet }: FileSettings): Promise<Place> {
  if ((await scanner.peek()) === undefined) throw noRows();
  if (fileType === 'jsonl') {
    const isArrayOfObjects = (await scanner.take('[')) && (await scanner.peek()) === '{';
    return { isLines: !isArrayOfObjects, path: '' };
  }
  if ((await scanner.peek()) !== '{') return { isLines: false, path: '' };
  const wrapper = new Wrapper();
  await walkValue(scanner, wrapper);
  if ((await scanner.peek()) !== undefined) return { isLines: true };

  const { headings, sizes, outside } = wrapper;
  const arrays = [...sizes.keys()];
  if (sheet !== undefined && !sizes.has(sheet)) throw noSuchSheet('array', sheet, arrays);
  const [longest] = [...sizes].sort((a, b) => b[1] - a[1]);
  const path = sheet ?? longest?.[0];
  if (path === undefined) {
    const message = 'The file is one object with no array of objects in it, so it is read as one row.';
    return { isLines: false, notes: [{ message }] };
  }
  const notes = sheet === undefined ? otherSheetsNote('array', path, arrays) : [];
  if (sheet === undefined && notes.length === 0 && outside !== undefined) {
    const message = `Read the array ${shown(path)}. What is around it, such as ${shown(outside)}, is left out.`;
    notes.push({ message });
  }
  return { isLines: false, path, headings, arrays, notes };
}

/** Learns which arrays of an object could be its rows. */
class Wrapper implements Visitor {
  /** How many objects or arrays each array has. */
  readonly sizes = new Map<string, number>();
  /** The names in `columns`, which is where pandas and Aether's own export put those of rows that are arrays. */
  readonly headings: string[] = [];
  /** The first member that is no such array. */
  outside: string | undefined;

  item(path: string, json: string): void {
    if (path === 'columns' && this.headings.length < MAX_HEADINGS) {
      let heading = json;
      if (json.startsWith('{')) {
        eachMember(json, (key, value) => {
          if (key === 'name') heading = value;
        });
      }
      this.headings.push(heading.startsWith('"') ? stringOf(heading) : heading);
    }
    const size = this.sizes.get(path);
    if (!/^[[{]/.test(json)) this.other(path);
    else if (size || this.sizes.size < MAX_ARRAYS) this.sizes.set(path, (size ?? 0) + 1);
    if (json.startsWith('[') && path !== 'columns') this.sizes.delete('columns');
  }

  other(path: string): void {
    this.outside ??= path;
  }
}
