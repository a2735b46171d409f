import { type Dialect, isCode, keywordOf, tokenize } from './lexer.ts';
import { sqlNameOf } from './names.ts';

interface Alias {
  name: string;
  start: number;
  /** It names a common table expression. */
  isQuery: boolean;
}

/** The names that SQL gives of its own, as far as suggestions need: `x as name`, `from t name`, `name as (...)`. */
export function aliasesIn(sql: string, dialect: Dialect): Alias[] {
  const tokens = tokenize(sql, dialect).filter(isCode);
  const words = tokens.map(keywordOf);
  return tokens.flatMap(({ kind, text: name, start }, at) => {
    const isReserved = sqlNameOf(name) === `${words[at]}_data`;
    if (kind !== 'word' || isReserved) return [];
    const isQuery = words[at + 1] === 'as' && words[at + 2] === '(';
    const beforeTable = words[at - 2] === '.' ? words[at - 4] : words[at - 2];
    const followsTable = beforeTable === 'from' || beforeTable === 'join';
    return isQuery || words[at - 1] === 'as' || (followsTable && tokens[at - 1]?.kind !== 'symbol')
      ? [{ name, start, isQuery }]
      : [];
  });
}
