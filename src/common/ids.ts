const ALPHABET = '0123456789abcdefghjkmnpqrstvwxyz';
const TIME_DIGITS = 9;
const RANDOM_DIGITS = 15;

export const ID_PATTERN = /^[0-9a-hjkmnp-tv-z]{24}$/;

/** A new id: 24 base-32 digits that sort by millisecond of creation and end in 75 random bits. */
export function newId(now: number = Date.now()): string {
  const random = crypto.getRandomValues(new Uint8Array(RANDOM_DIGITS));
  return timeDigitsOf(now) + [...random].map((value) => ALPHABET[value % 32]).join('');
}

/** How the ids of one millisecond begin. */
export function timeDigitsOf(at: number): string {
  return [...at.toString(32).padStart(TIME_DIGITS, '0')]
    .map((digit) => ALPHABET[Number.parseInt(digit, 32)])
    .join('');
}
