/** To the cent. What was spent, but rounds to nothing, is not shown as free. */
export function formatDollars(dollars: number): string {
  if (dollars > 0 && dollars < 0.005) return '<$0.01';
  return dollars.toLocaleString('en-US', { style: 'currency', currency: 'USD' });
}

const UNIT_SECONDS: Record<string, number> = { d: 86_400, h: 3600, m: 60, s: 1 };

/** The two largest units, such as `1h 30m`. */
export function formatSeconds(total: number): string {
  let left = Math.ceil(total);
  const parts = Object.entries(UNIT_SECONDS).flatMap(([unit, seconds]) => {
    const count = Math.floor(left / seconds);
    left -= count * seconds;
    return count > 0 ? [`${count}${unit}`] : [];
  });
  return parts.slice(0, 2).join(' ') || '0s';
}

/** Reads `45s`, `30m` or `1h 30m`. Null for anything else, such as a number whose unit would be a guess. */
export function parseSeconds(text: string): number | null {
  if (!/^(\s*\d{1,7}(\.\d+)?\s*[dhms])+\s*$/i.test(text)) return null;
  const parts = [...text.toLowerCase().matchAll(/([\d.]+)\s*([dhms])/g)];
  return Math.round(
    parts.reduce((sum, [, count, unit = '']) => sum + Number(count) * (UNIT_SECONDS[unit] ?? 0), 0),
  );
}
