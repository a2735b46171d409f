// When a cron expression fires. A set time that the clocks skip fires as they land, and one that they repeat fires
// once. An interval, such as every ten minutes, goes by real time through both.
import { AetherError, messageOf } from '../../common/errors.ts';

export interface Times {
  cron: string;
  timezone: string;
}

export interface Timetable {
  description: string;
  /** Fewer only if there are no more. */
  after(moment: number, count: number): number[];
  /** The latest time that has come, given one that has. */
  latest(known: number, now: number): number;
}

export type ReadTimetable = (times: Times) => Timetable;

function refusal(cause: string): AetherError {
  return new AetherError('invalid_input', `cron: ${cause}`, {
    remedy: 'Give minute, hour, day, month and weekday, such as "0 9 * * 1-5" for 09:00 on weekdays.',
  });
}

/** Loads the library, so that timetables can then be read inside a transaction. */
export async function loadTimetables(): Promise<ReadTimetable> {
  const { Cron } = await import('croner');

  function parse({ cron, timezone }: Times): InstanceType<typeof Cron> {
    // The library would take a date for a single firing, and a seventh field for years that run out.
    const isShaped = /^(@\w+|\S+(\s+\S+){4,5})$/.test(cron) && !/[:\0]/.test(cron);
    if (!isShaped) throw refusal('must have five fields, or six with seconds first.');
    try {
      return new Cron(cron, { timezone, fixedTimeRule: 'no-wildcard' });
    } catch (cause) {
      throw refusal(`${messageOf(cause).replace(/^CronPattern: |\.$/g, '')}.`);
    }
  }

  return (times) => {
    const pattern = parse(times);
    const after = (moment: number, count: number): number[] =>
      pattern.nextRuns(count, new Date(moment)).map(Number);
    return {
      get description() {
        return inPlainWords(pattern.describe() ?? times.cron);
      },
      after,
      latest: (known, now) => Math.max(known, Number(pattern.previousRuns(1, new Date(now + 1))[0] ?? 0)),
    };
  };
}

function clockTime(hour: string, minute: string): string {
  return `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
}

function inPlainWords(description: string): string {
  return description
    .replace(/^At every/, 'Every')
    .replace(
      /^At minute (\d+), of hour ((?:\d+, )*\d+,? and \d+)(?![\d-])/,
      (_, minute: string, hours: string) => `At ${hours.replace(/\d+/g, (hour) => clockTime(hour, minute))}`,
    )
    .replace(/^At minute (\d+), of every (\d+) hours/, 'Every $2 hours, at minute $1')
    .replace(
      /of hour (\d+)-(\d+)(?=\.|, (on|in) )/,
      (_, first: string, last: string) => `from ${clockTime(first, '0')} to ${clockTime(last, '59')}`,
    )
    .replace('Monday, Tuesday, Wednesday, Thursday, and Friday', 'weekdays')
    .replace(/^(At [\d:]+)\.$/, '$1, every day')
    .replace(/(on day \d+)\.$/, '$1 of the month')
    .replace(/\.$/, '');
}

/** Throws if there is none, as for 30 February. */
export function nextTimes(timetable: Timetable, now: number, count: number): [number, ...number[]] {
  const [first, ...rest] = timetable.after(now, count);
  if (first === undefined) throw refusal('no day matches it, so it would never fire.');
  return [first, ...rest];
}
