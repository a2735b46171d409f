import { countOf } from '../../../common/words.ts';

const INTERVALS = [0, 10, 30, 60, 300, 900, 3600];

/** The lengths of time to offer, in seconds, with one that was set some other way. */
export function intervalsWith(seconds: number): number[] {
  return [...new Set([...INTERVALS, seconds])].sort((a, b) => a - b);
}

export function labelOfInterval(seconds: number): string {
  if (seconds === 0) return 'Off';
  if (seconds % 3600 === 0) return countOf(seconds / 3600, 'hour');
  return seconds % 60 === 0 ? countOf(seconds / 60, 'minute') : countOf(seconds, 'second');
}
