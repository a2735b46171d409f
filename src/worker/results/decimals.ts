// Arithmetic on numbers of any length, each held as its digits and a scale: 12.50 is 1250n at scale 2.

const MEAN_DIGITS = 6;

export function digitsOf(text: string, scale: number): bigint {
  const [whole = '', fraction = ''] = text.split('.');
  return BigInt(whole + fraction.padEnd(scale, '0'));
}

export function decimalText(digits: bigint, scale: number): string {
  const text = String(magnitudeOf(digits)).padStart(scale + 1, '0');
  const point = text.length - scale;
  return `${digits < 0n ? '-' : ''}${text.slice(0, point)}${scale > 0 ? '.' : ''}${text.slice(point)}`;
}

/** Rounded half away from zero, six places past the values' own, or further if that leaves under six digits. */
export function meanText(sum: bigint, count: bigint, scale: number): string {
  const size = magnitudeOf(sum);
  let extra = MEAN_DIGITS + Math.max(0, String(count).length - String(size).length);
  let digits = (2n * size * 10n ** BigInt(extra) + count) / (2n * count);
  for (; extra > 0 && digits % 10n === 0n; extra--) digits /= 10n;
  return decimalText(sum < 0n ? -digits : digits, scale + extra);
}

function magnitudeOf(digits: bigint): bigint {
  return digits < 0n ? -digits : digits;
}
