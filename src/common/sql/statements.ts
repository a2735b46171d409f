import { type Dialect, isCode, keywordOf, type Token, tokenize } from './lexer.ts';

export interface Statement {
  /** From its first token to its last, without the semicolon or the comments around it. */
  text: string;
  start: number;
  /** Its words, in lower case, and its symbols. */
  keywords: string[];
}

/** Splits a script at the semicolons that end statements, leaving out empty ones. */
export function splitStatements(sql: string, dialect: Dialect): Statement[] {
  const groups: Token[][] = [];
  let current: Token[] = [];
  let parentheses = 0;
  let blocks = 0;
  for (const token of tokenize(sql, dialect).filter(isCode)) {
    const keyword = keywordOf(token);
    if (keyword === ';' && parentheses === 0 && blocks === 0) {
      groups.push(current);
      current = [];
      continue;
    }
    if (keyword === '(') parentheses += 1;
    if (keyword === ')' && parentheses > 0) parentheses -= 1;
    // The body of a function can be `begin atomic ...; end`, and `case` has an `end` of its own.
    if (keyword === 'atomic' && keywordOf(current.at(-1)) === 'begin') blocks += 1;
    if (keyword === 'case' && blocks > 0) blocks += 1;
    if (keyword === 'end' && blocks > 0) blocks -= 1;
    current.push(token);
  }
  return [...groups, current].flatMap((tokens) => statementOf(sql, tokens) ?? []);
}

function statementOf(sql: string, tokens: Token[]): Statement | undefined {
  const first = tokens[0];
  const last = tokens.at(-1);
  if (!first || !last) return undefined;
  return {
    text: sql.slice(first.start, last.start + last.text.length),
    start: first.start,
    keywords: tokens.map(keywordOf).filter(Boolean),
  };
}

const QUERY_OPENINGS = new Set(['select', 'with', 'values', 'table', '(']);
const WRITING_WORDS = new Set(['insert', 'update', 'delete', 'merge', 'into']);

/** Whether a statement can surely stand as a subquery. It says nothing of what its functions do. */
export function isPlainQuery({ keywords }: Statement): boolean {
  return QUERY_OPENINGS.has(keywords[0] ?? '') && !keywords.some((word) => WRITING_WORDS.has(word));
}
