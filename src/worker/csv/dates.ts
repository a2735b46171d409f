import type { ColumnType, Reading } from './reading.ts';

export type DateOrder = 'dmy' | 'mdy';

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
/** Two-digit years from this one on are in the 1900s, as in POSIX. */
const CENTURY_PIVOT = 69;

const ISO =
  /^\d{4}-\d\d-\d\d(?:[ T](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?(?:Z|[+-][01]\d(?::[0-5]\d)?)?)?$/;
const TIME =
  /(?:,? +|T)(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,](\d{1,6})0*)?)?\s?(?:([ap])\.?m\.?)? ?(Z|UTC|GMT|[+-][01]\d(?::?[0-5]\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(?:[a-z]{3,9}, )?(\d\d?)(?:st|nd|rd|th|\.)?[- ]([a-z]{3,9})\.?,?[- ](\d{4}|\d\d)$/i;
const NAME_THEN_DAY = /^(?:[a-z]{3,9}, )?([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/i;

function isRealDay(year: number, month: number, day: number): boolean {
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = month === 2 && isLeap ? 29 : (DAYS_IN_MONTH[month - 1] ?? 0);
  return year > 0 && day >= 1 && day <= days;
}

function monthNumber(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function twoDigits(number: number): string {
  return String(number).padStart(2, '0');
}

export class DateReading implements Reading {
  telling: string | undefined;
  /** The first value that does not say its century. */
  shortYear: string | undefined;
  /** Whether the values are like 03.04.2024, which is written with the day first wherever it is written. */
  isDotted = false;
  private hasTime = false;
  private hasZone = false;
  private lacksZone = false;

  constructor(readonly order: DateOrder) {}

  read(text: string): string | undefined {
    if (ISO.test(text)) {
      this.hasTime ||= text.length > 10;
      this.noteZone(text.length > 19 && /[Z+-]/.test(text.slice(19)));
      return isRealDay(Number(text.slice(0, 4)), Number(text.slice(5, 7)), Number(text.slice(8, 10)))
        ? text
        : undefined;
    }
    if (text.length > 60) return undefined;
    const time = TIME.exec(text);
    const day = this.readDay(time ? text.slice(0, time.index) : text);
    this.noteZone(time?.[6] !== undefined);
    if (!day || !time) return day;
    this.hasTime = true;
    const [, hour = '', minute, second = '00', fraction, half, zone = ''] = time;
    if (Number(hour) > (half ? 12 : 23)) return undefined;
    const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
    const offset = zone.replace(/^[a-z]+$/i, 'Z');
    return `${day} ${twoDigits(hours)}:${minute}:${second}${fraction ? `.${fraction}` : ''}${offset}`;
  }

  private noteZone(hasZone: boolean): void {
    if (hasZone) this.hasZone = true;
    else this.lacksZone = true;
  }

  private readDay(text: string): string | undefined {
    const [yearText, month, day] = this.partsOf(text) ?? [];
    if (!yearText || !month || !day) return undefined;
    let year = Number(yearText);
    if (yearText.length === 2) {
      this.shortYear ??= text;
      year += year < CENTURY_PIVOT ? 2000 : 1900;
    }
    return isRealDay(year, month, day)
      ? `${String(year).padStart(4, '0')}-${twoDigits(month)}-${twoDigits(day)}`
      : undefined;
  }

  private partsOf(text: string): [year: string | undefined, month: number, day: number] | undefined {
    const numeric = YEAR_LAST.exec(text);
    if (numeric) {
      const [first, second] = [Number(numeric[1]), Number(numeric[3])];
      if (first !== second) this.telling ??= text;
      this.isDotted = numeric[2] === '.';
      return this.order === 'dmy' ? [numeric[4], second, first] : [numeric[4], first, second];
    }
    const yearFirst = YEAR_FIRST.exec(text);
    if (yearFirst) return [yearFirst[1], Number(yearFirst[3]), Number(yearFirst[4])];
    const dayFirst = DAY_THEN_NAME.exec(text);
    if (dayFirst) return [dayFirst[3], monthNumber(dayFirst[2] ?? ''), Number(dayFirst[1])];
    const nameFirst = NAME_THEN_DAY.exec(text);
    return nameFirst ? [nameFirst[3], monthNumber(nameFirst[1] ?? ''), Number(nameFirst[2])] : undefined;
  }

  type(): ColumnType | undefined {
    if (this.hasZone) return this.lacksZone ? undefined : { kind: 'timestamptz', storage: 'TIMESTAMPTZ' };
    return this.hasTime ? { kind: 'timestamp', storage: 'TIMESTAMP' } : { kind: 'date', storage: 'DATE' };
  }
}
