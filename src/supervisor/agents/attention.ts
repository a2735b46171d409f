import type { Cause } from '../../common/agents/events.ts';
import { append } from './journal.ts';

/** Silence is counted in ticks and not by the clock, so time spent paused does not count. */
const TICKS = 8;
const MAX_DETAIL_LENGTH = 500;

const LOGIN =
  /\b401\b|unauthori[sz]ed|authenticat|not (logged|signed) in|\/login|(log|sign) ?in again|(key|token|login|credentials?) (has |have |is )?(expired|been revoked)|(invalid|incorrect|missing|no) (x-)?api[ _-]key|missing environment variable/i;
const LIMIT =
  /\b429\b|(usage|rate|spend)[ _]limit|hit your .*limit|too many requests|quota|credit balance|billing/i;

/** What kind of error an agent reported. The first two pass once a person has seen to them. */
export function causeOf(error: string): 'login' | 'limit' | 'error' {
  if (LOGIN.test(error)) return 'login';
  return LIMIT.test(error) ? 'limit' : 'error';
}

/** Whether the agent waits for a person: because it says so, or else because it has long been silent. */
export class Attention {
  #cause: Cause | null = null;
  #silentTicks = 0;

  constructor(silenceMs: number | undefined) {
    if (silenceMs === undefined) return;
    setInterval(() => {
      if (++this.#silentTicks > TICKS && this.#cause === null) this.wait('silence');
    }, silenceMs / TICKS);
  }

  wait(cause: Cause, detail = ''): void {
    this.#cause = cause;
    append({ type: 'waiting', cause, detail: detail.slice(0, MAX_DETAIL_LENGTH) });
  }

  work(): void {
    this.#silentTicks = 0;
    if (this.#cause !== null) append({ type: 'working' });
    this.#cause = null;
  }

  /** Output ends a silence. It does not end a wait that the agent announced, since idle screens redraw too. */
  heardOutput(): void {
    this.#silentTicks = 0;
    if (this.#cause === 'silence') this.work();
  }
}
