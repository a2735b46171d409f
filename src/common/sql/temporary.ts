import { type Dialect, isCode, keywordOf, tokenize } from './lexer.ts';
import { nameOf } from './names.ts';

const BEFORE_TEMPORARY = new Set(['create', 'replace', 'local', 'global', 'into']);
const BEFORE_NAME = new Set([
  'table',
  'view',
  'sequence',
  'macro',
  'function',
  'type',
  'recursive',
  'if',
  'not',
  'exists',
]);

/** The names, in lower case, of what a script makes with `create temporary` or `select ... into temporary`. */
export function temporaryNamesIn(sql: string, dialect: Dialect): string[] {
  const tokens = tokenize(sql, dialect).filter(isCode);
  const words = tokens.map(keywordOf);
  return words.flatMap((word, index) => {
    if ((word !== 'temp' && word !== 'temporary') || !BEFORE_TEMPORARY.has(words[index - 1] ?? '')) return [];
    // `insert into temp` is about a table of that name.
    if (words[index - 1] === 'into' && /^(insert|merge|replace|ignore)$/.test(words[index - 2] ?? ''))
      return [];
    let at = index + 1;
    while (BEFORE_NAME.has(words[at] ?? '')) at += 1;
    while (words[at + 1] === '.') at += 2;
    const token = tokens[at];
    return (token && nameOf(token)) ?? [];
  });
}
