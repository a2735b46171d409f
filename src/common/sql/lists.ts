import { placeholderName } from './binding.ts';
import { type Dialect, isCode, keywordOf, type Token, tokenize } from './lexer.ts';
import type { Parameters } from './parameter.ts';

const MEMBERSHIP: Record<string, string> = { '=': 'in', '==': 'in', '<>': 'not in', '!=': 'not in' };
const ENDS_OPERAND = new Set([')', ',', ';']);

/** Where a parameter holds a list, turns `= {{name}}` into `in ({{name}})`, and `<>` into `not in`. */
export function comparingWithLists(sql: string, dialect: Dialect, parameters: Parameters): string {
  const code = tokenize(sql, dialect).filter(isCode);
  let rewritten = '';
  let copied = 0;
  for (const [at, token] of code.entries()) {
    if (token.kind !== 'placeholder' || !Array.isArray(parameters[placeholderName(token)]?.value)) continue;
    const operator = operatorBefore(code, at);
    const membership = MEMBERSHIP[operator.map(keywordOf).join('')];
    const next = code[at + 1];
    if (!membership || !operator[0] || (next && next.kind !== 'word' && !ENDS_OPERAND.has(next.text)))
      continue;
    rewritten += `${sql.slice(copied, operator[0].start)} ${membership} (${token.text})`;
    copied = token.start + token.text.length;
  }
  return rewritten + sql.slice(copied);
}

/** The lexer gives each character of an operator as a token of its own. */
function operatorBefore(code: Token[], at: number): Token[] {
  let start = at;
  while (/^[=<>!:]$/.test(keywordOf(code[start - 1]))) start--;
  return code.slice(start, at);
}
