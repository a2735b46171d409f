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
  const tokens = tokenize(sql, dialect).filter(isCode);
  for (const [index, token] of tokens.entries()) {
    const keyword = keywordOf(token);
    if (keyword === ';' && parentheses === 0 && blocks === 0) {
      groups.push(current);
      current = [];
      continue;
    }
    if (keyword === '(') parentheses += 1;
    if (keyword === ')' && parentheses > 0) parentheses -= 1;
    if (parentheses === 0 && opensBlock(keyword, current, blocks > 0, dialect)) blocks += 1;
    if (parentheses === 0 && keyword === 'end' && blocks > 0 && !endsLoopOrIf(tokens, index)) blocks -= 1;
    current.push(token);
  }
  return [...groups, current].flatMap((group) => statementOf(sql, group) ?? []);
}

const ROUTINES = new Set(['procedure', 'function', 'trigger', 'event']);
const LOOPS_AND_IF = new Set(['if', 'loop', 'while', 'repeat', 'for']);
/** Enough for `create or replace definer = 'name'@'host' aggregate function`. */
const ROUTINE_HEAD_TOKENS = 12;

/** The body of a routine is a block, in which a semicolon ends nothing. A `case` there has an `end` of its own. */
function opensBlock(keyword: string, before: Token[], isInBlock: boolean, dialect: Dialect): boolean {
  if (keyword === 'case') return isInBlock && keywordOf(before.at(-1)) !== 'end';
  if (keyword === 'atomic')
    return (
      keywordOf(before.at(dialect === 'mysql' ? -2 : -1)) === 'begin' && !(isInBlock && dialect === 'mysql')
    );
  if (keyword !== 'begin' || dialect !== 'mysql') return false;
  const head = before.slice(0, ROUTINE_HEAD_TOKENS).map(keywordOf);
  return isInBlock || (head[0] === 'create' && head.some((word) => ROUTINES.has(word)));
}

function endsLoopOrIf(tokens: Token[], index: number): boolean {
  return (
    LOOPS_AND_IF.has(keywordOf(tokens[index + 1])) && !/^(update|share)$/.test(keywordOf(tokens[index + 2]))
  );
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

export function opensAsQuery({ keywords }: Statement): boolean {
  return QUERY_OPENINGS.has(keywords[0] ?? '');
}

/** Whether a statement can surely stand as a subquery. It says nothing of what its functions do. */
export function isPlainQuery(statement: Statement): boolean {
  return opensAsQuery(statement) && !statement.keywords.some((word) => WRITING_WORDS.has(word));
}
