import type { FileSettings } from '../../common/results/file-settings.ts';
import { DateReading } from './dates.ts';
import { NumberReading } from './numbers.ts';
import { BooleanReading, type Reading } from './reading.ts';

const NO_VALUE = new Set([
  'NULL',
  'null',
  'NA',
  'N/A',
  'n/a',
  'n.a.',
  'N.A.',
  '#N/A',
  'None',
  '\\N',
  '-',
  '–',
  '—',
]);
const FIRST_VALUES = 20;
const LONGEST_NO_VALUE = 4;

/** Whether text stands for "no value". It does so only among numbers, dates or booleans: `NA` is also Namibia. */
export function meansNoValue(text: string): boolean {
  return text.length <= LONGEST_NO_VALUE && NO_VALUE.has(text);
}

/** Every way to read typed text that the settings leave open. */
export function readingsFor({ decimal, dateOrder }: FileSettings): Reading[] {
  const marks = decimal ? [decimal] : (['.', ','] as const);
  const orders = dateOrder ? [dateOrder] : (['dmy', 'mdy'] as const);
  return [
    ...marks.map((mark) => new NumberReading(mark)),
    ...orders.map((order) => new DateReading(order)),
    new BooleanReading(),
  ];
}

/** What every value of a column allows it to be. */
export class ColumnProfile {
  valueCount = 0;
  /** The first word that stood for no value. */
  noValueWord: string | undefined;
  /** The value that ruled out the last reading. */
  spoiler: { text: string; line: number } | undefined;
  private readonly firstValues: { text: string; line: number }[] = [];
  /** The readings for which some value has to be rewritten before DuckDB reads it. */
  private readonly rewriting = new Set<Reading>();
  private hasPadding = false;

  /** `readings` narrows to those that fit all values so far. None means text. */
  constructor(public readings: Reading[]) {}

  add(field: string, line: number): void {
    if (this.firstValues.length < FIRST_VALUES) this.firstValues.push({ text: field, line });
    if (this.readings.length === 0) return;
    const text = field.trim();
    if (text !== field) this.hasPadding = true;
    if (text === '') return;
    if (meansNoValue(text)) {
      this.noValueWord ??= text;
      return;
    }
    for (const reading of this.readings) {
      const value = reading.read(text);
      if (value === undefined) this.readings = this.readings.filter((other) => other !== reading);
      else if (value !== text) this.rewriting.add(reading);
    }
    if (this.readings.length === 0) this.spoiler = { text, line };
    this.valueCount += 1;
  }

  /** The value that keeps the column text, if the others are mostly numbers, dates or booleans. */
  oddValue(): { text: string; line: number } | undefined {
    if (!this.spoiler || this.valueCount > FIRST_VALUES) return this.spoiler;
    const typed = this.firstValues.filter(({ text }) => !/^0\d+$/.test(text) && classOf(text) !== 'text');
    const isCode = this.valueCount === 1 && /^0\d+$/.test(this.spoiler.text);
    return typed.length >= this.firstValues.length / 2 && !isCode ? this.spoiler : undefined;
  }

  isEmpty(): boolean {
    return this.valueCount === 0 && !this.firstValues.some(({ text }) => text.trim());
  }

  needsRewriting(reading: Reading): boolean {
    return this.hasPadding || this.noValueWord !== undefined || this.rewriting.has(reading);
  }
}

export type ValueClass = 'number' | 'date' | 'boolean' | 'text';

/** What a single value looks like. A code with leading zeros looks like a number. */
export function classOf(text: string): ValueClass {
  if (/^\d+$/.test(text.trim())) return 'number';
  const profile = new ColumnProfile(readingsFor({}));
  profile.add(text, 0);
  const reading = profile.readings.find((candidate) => candidate.type());
  if (!reading || profile.valueCount === 0) return 'text';
  if (reading instanceof NumberReading) return 'number';
  return reading instanceof DateReading ? 'date' : 'boolean';
}
