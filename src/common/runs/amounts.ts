/** To the cent. What was spent, but rounds to nothing, is not shown as free. */
export function formatDollars(dollars: number): string {
  if (dollars > 0 && dollars < 0.005) return '<$0.01';
  return dollars.toLocaleString('en-US', { style: 'currency', currency: 'USD' });
}
