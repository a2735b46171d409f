import type { FileNote } from '../../../common/results/file-settings.ts';
import { MAX_COLUMNS } from '../../csv/layout.ts';
import type { Fields } from '../../csv/records.ts';
import { formatted } from './formats.ts';
import { type Attributes, damaged, tooLarge, type XmlVisitor } from './package.ts';
import { RichText, unescaped, type Workbook } from './workbook.ts';

const MAX_ROWS = 1_048_576;

/** Rows count from 1, and columns from 0. */
export interface Range {
  top: number;
  bottom: number;
  left: number;
  right: number;
}

function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at += 1)
    column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

function rangeOf(reference: string): Range {
  const [from = '', to = from] = reference.split(':');
  const rowOf = (cell: string): number => Number(cell.replace(/\D/g, ''));
  return { top: rowOf(from), bottom: rowOf(to), left: columnOf(from), right: columnOf(to) };
}

/** Turns a sheet's XML into rows of text, and passes on those that have any. */
export class SheetReader implements XmlVisitor {
  readonly merges: Range[] = [];
  /** The columns with a number that has a decimal point. */
  readonly machineColumns = new Set<number>();
  /** The columns that are used are those from `left` up to, but not including, `right`. */
  left = Number.POSITIVE_INFINITY;
  right = 0;
  private percentCell: string | undefined;
  private unsavedCell: string | undefined;
  private row = 0;
  private column = -1;
  private fields: Fields = [];
  private cell: Attributes = {};
  private value: string | undefined;
  private hasFormula = false;
  private readonly inline = new RichText();

  constructor(
    private readonly book: Workbook,
    private readonly onRow: (fields: Fields, row: number) => void,
  ) {}

  open(tag: string, attributes: Attributes): void {
    if (tag === 'c') {
      this.cell = attributes;
      this.column = attributes.r ? columnOf(attributes.r) : this.column + 1;
      this.value = undefined;
      this.hasFormula = false;
    } else if (tag === 'row') {
      const row = Number(attributes.r ?? this.row + 1);
      if (!(row > this.row && row <= MAX_ROWS)) throw damaged(`row ${row} follows row ${this.row}`);
      this.row = row;
      this.column = -1;
      this.fields = [];
    } else if (tag === 'mergeCell') {
      this.merges.push(rangeOf(attributes.ref ?? ''));
    }
  }

  close(tag: string, text: string): void {
    if (tag === 'v') this.value = text;
    else if (tag === 'c') this.addCell();
    else if (tag === 'f') this.hasFormula = true;
    else if (tag === 'is') this.value = this.inline.take();
    else if (tag !== 'row') this.inline.close(tag, text);
    else if (this.fields.length > 0) this.onRow(this.fields, this.row);
  }

  private addCell(): void {
    const { column, value, cell } = this;
    if (this.hasFormula && (value === undefined || (value === '' && cell.t !== 'str')))
      this.unsavedCell ??= this.place();
    const text = value && this.textOf(value);
    if (!text) return;
    if (column >= MAX_COLUMNS)
      throw tooLarge(
        `has a value in column ${column + 1}, in ${this.place()}, and a table can have ${MAX_COLUMNS} columns`,
      );
    this.fields[column] = text;
    if (column < this.left) this.left = column;
    if (column >= this.right) this.right = column + 1;
  }

  private place(): string {
    return this.cell.r ? `cell ${this.cell.r}` : `row ${this.row}`;
  }

  private textOf(value: string): string {
    const { t: type = 'n' } = this.cell;
    if (type === 'n') return this.numberText(value.trim());
    if (type === 'b') return value === '1' || value === 'true' ? 'true' : 'false';
    if (type === 'd') return value.replace(/(T00:00:00(\.0+)?)?Z?$/, '');
    if (type !== 's') return type === 'str' ? unescaped(value) : value;
    const shared = this.book.strings[Number(value)];
    if (shared === undefined) throw damaged(`the text of ${this.place()} is missing`);
    return shared;
  }

  private numberText(value: string): string {
    const number = Number(value);
    if (!Number.isFinite(number)) return value;
    const format = this.book.formats[Number(this.cell.s ?? 0)];
    const text = format && formatted(number, format, this.book.epoch);
    if (text) return text;
    if (format?.kind === 'percent') this.percentCell ??= this.place();
    if (!Number.isInteger(number)) this.machineColumns.add(this.column);
    // Excel writes 1.1 as 1.1000000000000001. Other programs write integers that a double cannot hold.
    return /^-?[1-9]\d*$/.test(value) ? value : String(number);
  }

  notes(): FileNote[] {
    const { percentCell, unsavedCell } = this;
    const messages = [
      percentCell && `Percentages, as in ${percentCell}, are read as fractions: 12.5% is 0.125.`,
      unsavedCell &&
        `Formulas that were saved without their results, as in ${unsavedCell}, are read as empty. Open the workbook in a spreadsheet program and save it again.`,
    ];
    return messages.flatMap((message) => (message ? { message } : []));
  }
}
