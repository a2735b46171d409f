/** Milliseconds since the epoch, which is how the store keeps every moment. */
export type Clock = () => number;

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A stored moment as the API gives it. */
export function iso(moment: number): string;
export function iso(moment: number | null): string | null;
export function iso(moment: number | null): string | null {
  return moment === null ? null : new Date(moment).toISOString();
}
