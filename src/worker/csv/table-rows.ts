import type { FileNote } from '../../common/results/file-settings.ts';
import type { Shape } from './layout.ts';
import { classOf } from './profile.ts';
import { type Fields, isFilled, type Unit, unreadable } from './records.ts';

const MAX_FOOTER_ROWS = 50;
const KEEP = 'Turn the footer setting off to keep every row.';
/** What a value hardly is: a comment, a labelled remark, a count of rows, or a sentence. */
const REMARK = /^[#*©(`-]|: |^\d+ (rows?|records?)\b|^end of |(\S+ ){3}/i;
const TOTAL_LABEL = /^\s*(grand total|totals?|sum|summe|gesamt|totale?)\s*:?\s*$/i;
const SUBTOTAL_LABEL = /^\s*(sub-?\s?total|zwischensumme|sous-total)\b/i;

interface Numbered {
  fields: Fields;
  line: number;
}

function excerpt({ fields, line }: Numbered, unit: Unit): string {
  return `${unit} ${line} (${JSON.stringify(fields.filter(isFilled).join(' ').slice(0, 60))})`;
}

/** Picks the table's rows out of a file's records: not the title, header, empty rows or footer. */
export class TableRows {
  /** Whether the file is nothing but a header and rows of full width. */
  isRegular = true;
  rowCount = 0;
  /** The last row, if it calls itself a total. It has not been passed on. */
  total: Numbered | undefined;
  private recordCount = 0;
  private awaitsHeader: boolean;
  private followsBlank = false;
  /** Records that are a footer if no row follows them. */
  private held: Numbered[] = [];
  private heldBlanks = 0;
  private readonly titles: Numbered[] = [];
  private short: { line: number; count: number } | undefined;
  private repeatedHeaderLine: number | undefined;
  private subtotal: Numbered | undefined;

  constructor(
    private readonly layout: Shape,
    private readonly unit: Unit,
    private readonly mayHaveFooter: boolean,
    private readonly onRow: (fields: Fields, line: number) => void,
  ) {
    this.awaitsHeader = layout.hasHeader;
  }

  add(fields: Fields, line: number): void {
    const { layout } = this;
    const isBlank = !fields.some(isFilled);
    this.recordCount += 1;
    if (this.recordCount <= layout.skipRows) {
      this.isRegular = false;
      if (!isBlank && !/^sep=/i.test(fields[0] ?? '')) this.titles.push({ fields, line });
    } else if (isBlank && !(layout.width === 1 && fields[0] !== null)) {
      this.isRegular = false;
      this.followsBlank = true;
      // With one column, an empty line is how a missing value is written.
      if (layout.width === 1 && !this.awaitsHeader) this.heldBlanks += 1;
    } else if (this.awaitsHeader) {
      this.awaitsHeader = false;
      this.followsBlank = false;
    } else if (this.repeatsHeader(fields)) {
      this.isRegular = false;
      this.repeatedHeaderLine ??= line;
    } else if (this.mayBeFooter(fields) && this.held.length < MAX_FOOTER_ROWS) {
      this.held.push({ fields, line });
    } else {
      this.addRow(fields, line);
    }
  }

  private addRow(fields: Fields, line: number): void {
    this.followsBlank = false;
    this.acceptTotal();
    for (; this.heldBlanks > 0; this.heldBlanks -= 1) this.pass([null], line);
    if (this.held.length > 0) for (const row of this.held.splice(0)) this.pass(row.fields, row.line);
    const label = this.mayHaveFooter && this.layout.width > 1 ? (fields.find(isFilled) ?? '') : '';
    if (!this.subtotal && SUBTOTAL_LABEL.test(label)) this.subtotal = { fields, line };
    if (this.rowCount > 1 && TOTAL_LABEL.test(label)) this.total = { fields, line };
    else this.pass(fields, line);
  }

  /** Passes on the row that called itself a total, as an ordinary one. */
  acceptTotal(): void {
    if (this.total) this.pass(this.total.fields, this.total.line);
    this.total = undefined;
  }

  private repeatsHeader(fields: Fields): boolean {
    const { first, hasHeader, width } = this.layout;
    return (
      hasHeader &&
      width > 1 &&
      fields.length === width &&
      first.every((name, index) => name === fields[index])
    );
  }

  private mayBeFooter(fields: Fields): boolean {
    const { width } = this.layout;
    const isShort = fields.length < width;
    if (!this.mayHaveFooter || width === 1 || !(isShort || this.followsBlank)) return false;
    const [label] = fields;
    const filled = fields.filter(isFilled).length;
    const isRemark = filled === 1 || (isShort && this.followsBlank && filled <= width / 2);
    if (!isRemark || !isFilled(label) || classOf(label) !== 'text') return false;
    return this.followsBlank || this.held.length > 0 || REMARK.test(label);
  }

  private pass(fields: Fields, line: number): void {
    const { width } = this.layout;
    if (fields.length !== width) {
      this.isRegular = false;
      if (fields.slice(width).some(isFilled)) {
        throw unreadable(
          `Line ${line} has ${fields.length} fields, but the table has ${width} columns.`,
          'Put quotes around a value that holds the separator, or set the separator or the rows to skip.',
          'separator',
        );
      }
      if (fields.length < width)
        this.short = { line: this.short?.line ?? line, count: (this.short?.count ?? 0) + 1 };
    }
    this.rowCount += 1;
    this.onRow(fields, line);
  }

  /** What was left out or filled in. Call it after the last record. */
  finish(): FileNote[] {
    const notes: FileNote[] = [];
    const more = (rows: Numbered[]): string => (rows.length > 1 ? ` and ${rows.length - 1} more` : '');
    const [title] = this.titles;
    const [footer] = this.held;
    if (title)
      notes.push({
        setting: 'skipRows',
        message: `Left out above the table: ${excerpt(title, this.unit)}${more(this.titles)}.`,
      });
    if (footer)
      notes.push({
        setting: 'footer',
        message: `Left out below the table: ${excerpt(footer, this.unit)}${more(this.held)}. ${KEEP}`,
      });
    if (this.total)
      notes.push({
        setting: 'footer',
        message: `Left out as the total of the rows above it: ${excerpt(this.total, this.unit)}. ${KEEP}`,
      });
    if (this.subtotal)
      notes.push({
        message: `Subtotals are kept as rows, so a sum counts them too. The first is ${excerpt(this.subtotal, this.unit)}.`,
      });
    if (this.repeatedHeaderLine)
      notes.push({
        message: `Left out repeats of the header, the first on ${this.unit} ${this.repeatedHeaderLine}.`,
      });
    if (this.short) {
      const { line, count } = this.short;
      const rows = count > 1 ? `Line ${line} and ${count - 1} more have` : `Line ${line} has`;
      notes.push({
        message: `${rows} fewer fields than the table has columns. The missing ones are read as empty.`,
      });
    }
    if (footer || this.total) this.isRegular = false;
    return notes;
  }
}
