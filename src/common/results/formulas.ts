/** The start of a text that a spreadsheet would run. DuckDB reads this pattern too. */
export const FORMULA_START = '^(?:[\\t\\r]|[ \\n]*[=+@-])';

const FORMULA = new RegExp(FORMULA_START);

export function asInertText(text: string): string {
  return FORMULA.test(text) ? `'${text}` : text;
}
