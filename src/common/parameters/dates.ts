// Dates and ranges as people write them, such as `2024-03-01`, `3 days ago` and `last week`.

/** Both ends are in it. Days are written as `2024-03-01`. */
export interface DateRange {
  start: string;
  end: string;
}

type Unit = 'day' | 'week' | 'month' | 'quarter' | 'year';

const UNIT = '(day|week|month|quarter|year)s?';
const MONTHS: Partial<Record<Unit, number>> = { month: 1, quarter: 3, year: 12 };
const NAMED_DAYS = new Map(
  Object.entries({ yesterday: 'last day', today: 'this day', tomorrow: 'next day' }),
);
const STEPS: Record<string, number> = { last: -1, this: 0, next: 1 };
const DAY = /^\d{4}-\d\d-\d\d$/;

const calendars = new Map<string, Intl.DateTimeFormat>();

export function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

/** The day that it is in a time zone. */
export function todayIn(timeZone: string, now: number): string {
  const calendar =
    calendars.get(timeZone) ??
    new Intl.DateTimeFormat('en', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
  calendars.set(timeZone, calendar);
  const { year, month, day } = Object.fromEntries(
    calendar.formatToParts(now).map(({ type, value }) => [type, value]),
  );
  return `${year}-${month}-${day}`;
}

/**
 * The days that a text stands for: one day, a period, or all from one of those to another (`a..b`).
 * Weeks start on Monday. Undefined if it cannot be read, or ends before it starts.
 */
export function parseRange(text: string, today: string): DateRange | undefined {
  const words = text.trim().toLowerCase().replace(/\s+/g, ' ');
  const ends = words.split(/ ?\.\. ?| to (?!date$)/);
  if (ends.length > 2) return undefined;
  const periods = ends.map((end) => periodOf(end, today));
  const [start, end] = [periods[0]?.start ?? '', periods.at(-1)?.end ?? ''];
  return DAY.test(start) && DAY.test(end) && start <= end ? { start, end } : undefined;
}

function periodOf(text: string, today: string): DateRange | undefined {
  const words = NAMED_DAYS.get(text) ?? text;
  const match = (pattern: string): string[] | undefined => new RegExp(`^${pattern}$`).exec(words)?.slice(1);
  const only = (day: string): DateRange => ({ start: day, end: day });
  if (DAY.test(words)) return textOf(new Date(words)) === words ? only(words) : undefined;

  const edge = match(`(start|end) of ((?:last|this|next) ${UNIT})`) as ['start' | 'end', string] | undefined;
  if (edge) return only(periodOf(edge[1], today)?.[edge[0]] ?? '');

  const ago = match(`(\\d{1,4}) ${UNIT} ago`) as [string, Unit] | undefined;
  if (ago) return only(shifted(today, -Number(ago[0]), ago[1]));

  const toDate = match(`${UNIT} to date`) as [Unit] | undefined;
  if (toDate) return { start: startOf(today, toDate[0]), end: today };

  const whole = match(`(last|this|next) (?:(\\d{1,4}) )?${UNIT}`) as
    | [string, string | undefined, Unit]
    | undefined;
  if (!whole || (whole[0] === 'this' && whole[1])) return undefined;
  const [which, count = '1', unit] = whole;
  const start = shifted(startOf(today, unit), which === 'last' ? -Number(count) : (STEPS[which] ?? 0), unit);
  return { start, end: shifted(shifted(start, Number(count), unit), -1, 'day') };
}

function textOf(date: Date): string {
  return date.toJSON()?.slice(0, 10) ?? '';
}

function startOf(day: string, unit: Unit): string {
  const date = new Date(day);
  const months = MONTHS[unit];
  if (months) date.setUTCMonth(date.getUTCMonth() - (date.getUTCMonth() % months), 1);
  if (unit === 'week') date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7));
  return textOf(date);
}

/** A month before 31 March is the last day of February. */
function shifted(day: string, count: number, unit: Unit): string {
  const date = new Date(day);
  const dayOfMonth = date.getUTCDate();
  const months = MONTHS[unit];
  if (months) {
    date.setUTCMonth(date.getUTCMonth() + count * months + 1, 0);
    date.setUTCDate(Math.min(dayOfMonth, date.getUTCDate()));
  } else {
    date.setUTCDate(dayOfMonth + count * (unit === 'week' ? 7 : 1));
  }
  return textOf(date);
}
