// The common timetables as a form has them, to and from cron.

export const REPEATS = {
  hourly: 'Every hour',
  daily: 'Every day',
  weekdays: 'On weekdays',
  weekly: 'Every week',
  monthly: 'Every month',
  custom: 'Custom (cron)',
};

export interface Recurrence {
  repeat: keyof typeof REPEATS;
  /** As `09:30`. */
  time: string;
  /** Sunday is 0. */
  weekday: string;
  /** Of the month; `L` is its last. */
  day: string;
  custom: string;
}

export function cronOf({ repeat, time, weekday, day, custom }: Recurrence): string {
  const [hour, minute] = (time || '00:00').split(':').map(Number);
  return {
    hourly: `${minute} * * * *`,
    daily: `${minute} ${hour} * * *`,
    weekdays: `${minute} ${hour} * * 1-5`,
    weekly: `${minute} ${hour} * * ${weekday}`,
    monthly: `${minute} ${hour} ${day} * *`,
    custom,
  }[repeat];
}

/** A preset only if it gives just that expression back. */
export function recurrenceOf(cron: string): Recurrence {
  const [minute, hour, day = '', , weekday = ''] = cron.split(' ');
  const part = (text: string | undefined, most: number, otherwise: number): string =>
    String(Number(text) <= most ? Number(text) : otherwise).padStart(2, '0');
  const fields = {
    time: `${part(hour, 23, 9)}:${part(minute, 59, 0)}`,
    weekday: /^[0-6]$/.test(weekday) ? weekday : '1',
    day: /^([1-9]|1\d|2[0-8]|L)$/.test(day) ? day : '1',
    custom: cron,
  };
  const repeats = Object.keys(REPEATS) as Recurrence['repeat'][];
  return { ...fields, repeat: repeats.find((repeat) => cronOf({ ...fields, repeat }) === cron) ?? 'custom' };
}
