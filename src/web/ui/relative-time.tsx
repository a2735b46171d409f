import type { ReactElement } from 'react';
import { createStore, useStore } from './store.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });
const date = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

const ticks = createStore(0);
setInterval(() => ticks.set(ticks.get() + 1), MINUTE / 2);

function describe(time: Date): string {
  const ahead = time.getTime() - Date.now();
  const distance = Math.abs(ahead);
  if (distance < MINUTE) return 'just now';
  if (distance < HOUR) return relative.format(Math.trunc(ahead / MINUTE), 'minute');
  if (distance < DAY) return relative.format(Math.trunc(ahead / HOUR), 'hour');
  if (distance < 14 * DAY) return relative.format(Math.round(ahead / DAY), 'day');
  return date.format(time);
}

/** "5m ago", kept current, with the exact moment on hover. */
export function RelativeTime({ at }: { at: string | number }): ReactElement {
  useStore(ticks);
  const time = new Date(at);
  return (
    <time dateTime={time.toISOString()} title={moment.format(time)}>
      {describe(time)}
    </time>
  );
}
