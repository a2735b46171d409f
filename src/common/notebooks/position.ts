import { generateKeyBetween } from 'fractional-indexing';

const RANDOM_BITS = 16;
const MAX_LENGTH = 10_000;

/**
 * A string that sorts between two others; null stands for either end.
 * It falls at random, so that two people who insert at one place get different ones.
 */
export function positionBetween(before: string | null, after: string | null): string {
  let [low, high] = [before, after];
  let position = generateKeyBetween(low, high);
  // Past the last position there is no upper bound to halve towards.
  if (high === null) [low, high] = [position, generateKeyBetween(position, null)];
  for (let bit = 0; bit < RANDOM_BITS; bit++) {
    position = generateKeyBetween(low, high);
    if (Math.random() < 0.5) low = position;
    else high = position;
  }
  return position;
}

export function isPosition(value: unknown): value is string {
  if (typeof value !== 'string' || value.length > MAX_LENGTH || !/^[0-9A-Za-z]+$/.test(value)) return false;
  try {
    generateKeyBetween(value, null);
    return true;
  } catch {
    return false;
  }
}
