// The parts that all sheets of a workbook share.
import { posix } from 'node:path';
import { unreadable } from '../../csv/records.ts';
import { type CellFormat, type Epoch, formatOf } from './formats.ts';
import type { Package, XmlVisitor } from './package.ts';

const MAX_PART_BYTES = 64 * 1024 ** 2;
/** Cells refer to these in any order, so they are all held in memory. */
const MAX_STRINGS_BYTES = 384 * 1024 ** 2;

interface Sheet {
  name: string;
  part: string;
  isHidden: boolean;
}

export interface Workbook {
  sheets: Sheet[];
  epoch: Epoch;
  strings: string[];
  /** By a cell's style. */
  formats: CellFormat[];
}

interface Relation {
  id?: string;
  type: string;
  part: string;
}

export async function readWorkbook(zip: Package): Promise<Workbook> {
  const main = (await relationsOf(zip, '')).find(({ type }) => type === 'officeDocument')?.part;
  if (!main || !/workbook[^/]*\.xml$/i.test(main)) {
    throw unreadable(
      'The file is a zip archive, but not an xlsx workbook.',
      'Save a spreadsheet as .xlsx or CSV. Unpack an archive, and add the file that is inside.',
    );
  }
  const relations = await relationsOf(zip, main);
  const book: Workbook = { sheets: [], epoch: 1900, strings: [], formats: [] };
  await zip.read(main, MAX_PART_BYTES, {
    open(tag, attributes) {
      const { name = '', state = 'visible', date1904 } = attributes;
      if (tag === 'workbookPr' && (date1904 === '1' || date1904 === 'true')) book.epoch = 1904;
      if (tag !== 'sheet') return;
      const id = Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1];
      const part = relations.find((relation) => relation.id === id && relation.type === 'worksheet')?.part;
      if (part) book.sheets.push({ name: unescaped(name), part, isHidden: state !== 'visible' });
    },
  });
  for (const { type, part } of relations.filter(({ part }) => zip.has(part))) {
    if (type === 'styles') await zip.read(part, MAX_PART_BYTES, formatsInto(book.formats));
    if (type === 'sharedStrings') await zip.read(part, MAX_STRINGS_BYTES, stringsInto(book.strings));
  }
  return book;
}

async function relationsOf(zip: Package, part: string): Promise<Relation[]> {
  const folder = posix.dirname(part);
  const name = posix.join(folder, '_rels', `${posix.basename(part)}.rels`);
  const relations: Relation[] = [];
  if (!zip.has(name)) return relations;
  await zip.read(name, MAX_PART_BYTES, {
    open(tag, { Id: id, Type = '', Target = '' }) {
      if (tag === 'Relationship')
        relations.push({ id, type: posix.basename(Type), part: posix.resolve('/', folder, Target).slice(1) });
    },
  });
  return relations;
}

function formatsInto(formats: CellFormat[]): XmlVisitor {
  const codes = new Map<string, string | undefined>();
  let section = '';
  return {
    open(tag, { numFmtId = '0', formatCode }) {
      if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(tag)) section = tag;
      if (tag === 'numFmt' && section === 'numFmts') codes.set(numFmtId, formatCode);
      if (tag === 'xf' && section === 'cellXfs')
        formats.push(formatOf(Number(numFmtId), codes.get(numFmtId)));
    },
  };
}

function stringsInto(strings: string[]): XmlVisitor {
  const rich = new RichText();
  return {
    close(tag, text) {
      if (tag === 'si') strings.push(rich.take());
      else rich.close(tag, text);
    },
  };
}

/** Characters that XML cannot carry are written like `_x000D_`. */
export function unescaped(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** Joins the runs of a string, less the guides to its pronunciation. */
export class RichText {
  private runs: string[] = [];

  close(tag: string, text: string): void {
    if (tag === 't') this.runs.push(text);
    if (tag === 'rPh') this.runs.pop();
  }

  take(): string {
    return unescaped(this.runs.splice(0).join(''));
  }
}
