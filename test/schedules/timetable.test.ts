import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadTimetables, nextTimes } from '../../src/server/schedules/timetable.ts';
import { cronOf, recurrenceOf } from '../../src/web/schedules/presets.ts';

const timetableOf = await loadTimetables();

test.each([
  ['a clock change between two times', '15 0 * * 1', '2027-03-20', ['03-22T00:15', '03-28T23:15']],
  ['a set time that is skipped', '30 1 * * *', '2027-03-27', ['03-27T01:30', '03-28T01:00', '03-29T00:30']],
  ['a set time that is repeated', '30 1 * * *', '2027-10-30', ['10-30T00:30', '10-31T00:30', '11-01T01:30']],
  ['a list of set times', '30 1,13 * * *', '2027-10-31', ['10-31T00:30', '10-31T13:30']],
  [
    'an interval, through the repeat',
    '0 * * * *',
    '2027-10-30T23:30Z',
    ['10-31T00:00', '10-31T01:00', '10-31T02:00'],
  ],
  [
    'an interval, through the gap',
    '0 * * * *',
    '2027-03-27T23:30Z',
    ['03-28T00:00', '03-28T01:00', '03-28T02:00'],
  ],
])('in London: %s', (_, cron, from, expected) => {
  const times = timetableOf({ cron, timezone: 'Europe/London' }).after(Date.parse(from), expected.length);
  expect(times.map((time) => new Date(time).toISOString().slice(5, 16))).toEqual(expected);
});

test('around a clock change, a daily time fires once each day, and the latest missed is one of those', () => {
  const changes = [
    ['Europe/London', '2027-03-28'],
    ['Europe/London', '2027-10-31'],
    ['America/New_York', '2027-11-07'],
    ['America/Santiago', '2027-09-05'],
    ['Australia/Lord_Howe', '2027-10-03'],
  ];
  const day = 86_400_000;
  fc.assert(
    fc.property(
      fc.constantFrom(...changes),
      fc.nat(3),
      fc.nat(59),
      fc.nat(3 * day),
      ([timezone, date], hour, minute, late) => {
        const timetable = timetableOf({ cron: `${minute} ${hour} * * *`, timezone });
        const times = [Date.parse(date) - 2 * day];
        for (let count = 0; count < 5; count++) times.push(nextTimes(timetable, times.at(-1) + 7, 1)[0]);
        times.shift();
        const days = times.map((time) =>
          Date.parse(new Date(time).toLocaleDateString('en-CA', { timeZone: timezone })),
        );
        expect(days.map((each) => (each - days[0]) / day)).toEqual([0, 1, 2, 3, 4]);
        const now = times[0] + late;
        expect(timetable.latest(times[0], now)).toBe(times.findLast((time) => time <= now));
      },
    ),
    { seed: 8, numRuns: 40 },
  );
});

test.each([
  ['0 9 * * 1-5', 'At 09:00, on weekdays'],
  ['@daily', 'At 00:00, every day'],
  ['30 6 1 * *', 'At 06:30, on day 1 of the month'],
  ['5 9,17 * * 1-5', 'At 09:05 and 17:05, on weekdays'],
  ['0 */6 * * *', 'Every 6 hours, at minute 0'],
  ['*/15 9-17 * * *', 'Every 15 minutes, from 09:00 to 17:59'],
  ['*/2 * * * * *', 'Every 2 seconds'],
])('%s is put in words', (cron, words) => {
  expect(timetableOf({ cron, timezone: 'UTC' }).description).toBe(words);
});

test.each([
  ['', 'five fields'],
  ['every day', 'five fields'],
  ['2030-01-01T00:00:00', 'five fields'],
  ['0 0 0 1 1 * 2030', 'five fields'],
  ['61 * * * *', 'minute: 61'],
  ['0 0 30 2 *', 'never fire'],
])('"%s" is refused', (cron, cause) => {
  expect(() => nextTimes(timetableOf({ cron, timezone: 'UTC' }), Date.now(), 1)).toThrow(cause);
});

test.each([
  ['15 * * * *', 'hourly'],
  ['0 0 * * *', 'daily'],
  ['30 9 * * 1-5', 'weekdays'],
  ['0 9 * * 0', 'weekly'],
  ['0 9 L * *', 'monthly'],
  ['0 9 31 * *', 'custom'],
  ['*/5 * * * *', 'custom'],
  ['@daily', 'custom'],
])('the editor shows %s as %s, and gives it back unchanged', (cron, repeat) => {
  expect([recurrenceOf(cron).repeat, cronOf(recurrenceOf(cron))]).toEqual([repeat, cron]);
});
