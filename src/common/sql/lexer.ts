import type { ConnectorKind } from './connector-kinds.ts';

export type Dialect = 'duckdb' | ConnectorKind;

type TokenKind =
  'space' | 'comment' | 'string' | 'quoted_name' | 'word' | 'number' | 'placeholder' | 'symbol';

export interface Token {
  kind: TokenKind;
  text: string;
  start: number;
}

/** The offset just past the token that starts at `start`, if one of this kind does. */
type Scanner = (sql: string, start: number) => number | undefined;

function matching(pattern: RegExp): Scanner {
  return (sql, start) => {
    pattern.lastIndex = start;
    return pattern.test(sql) ? pattern.lastIndex : undefined;
  };
}

/** Text from `opening` to `quote`, in which a doubled quote stands for itself. */
function quoted(opening: RegExp, quote: string, escapeMark?: string): Scanner {
  const open = matching(opening);
  return (sql, start) => {
    let at = open(sql, start);
    if (at === undefined) return undefined;
    while (at < sql.length) {
      const isQuote = sql[at] === quote;
      if (isQuote && sql[at + 1] !== quote) return at + 1;
      at += isQuote || sql[at] === escapeMark ? 2 : 1;
    }
    return sql.length;
  };
}

const dollarTag = matching(/\$(?:[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*)?\$/y);

function dollarQuoted(sql: string, start: number): number | undefined {
  const bodyStart = dollarTag(sql, start);
  if (bodyStart === undefined) return undefined;
  const tag = sql.slice(start, bodyStart);
  const close = sql.indexOf(tag, bodyStart);
  return close < 0 ? sql.length : close + tag.length;
}

function nestedComment(sql: string, start: number): number | undefined {
  if (!sql.startsWith('/*', start)) return undefined;
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(sql); mark; mark = marks.exec(sql)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return sql.length;
}

type Rule = [TokenKind, Scanner];

// To most databases every character outside ASCII is a letter, a no-break space included.
const ASCII_SPACE = /[ \t\r\n\f\v]+/y;
const ANY_WORD = /[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*/y;

function rulesWith(quoting: Rule[], space: RegExp = ASCII_SPACE, word: RegExp = ANY_WORD): Rule[] {
  return [
    ['space', matching(space)],
    ...quoting,
    ['placeholder', matching(/\{\{ *[\p{L}_][\p{L}\p{N}_.]* *\}\}/uy)],
    ['word', matching(word)],
    ['number', matching(/\d+(?:\.\d*)?(?:[eE][+-]?\d+)?/y)],
  ];
}

const POSTGRES_QUOTING: Rule[] = [
  ['comment', matching(/--[^\r\n]*/y)],
  ['comment', nestedComment],
  ['string', quoted(/[eE]'/y, "'", '\\')],
  ['string', quoted(/'/y, "'")],
  ['string', dollarQuoted],
  ['quoted_name', quoted(/"/y, '"')],
];

const MYSQL_QUOTING: Rule[] = [
  // Two dashes need a space after them, which a bound value would bring.
  ['comment', matching(/(?:#|--(?![!-z|-\uffff]))[^\n]*/y)],
  // The database may run what is in such a comment, or pass over it, so no value is ever put there.
  ['symbol', matching(/\/\*M?!.*?(?:\*\/|$)/sy)],
  ['comment', matching(/\/\*.*?(?:\*\/|$)/sy)],
  ['string', quoted(/'/y, "'", '\\')],
  ['string', quoted(/"/y, '"', '\\')],
];

const ESCAPING_BACKTICKS: Rule = ['quoted_name', quoted(/`/y, '`', '\\')];

const RULES: Record<Dialect, Rule[]> = {
  postgres: rulesWith(POSTGRES_QUOTING),
  duckdb: rulesWith(POSTGRES_QUOTING, /\s+/y, /[A-Za-z_\P{ASCII}](?:[\w$]|[^\s\p{ASCII}])*/uy),
  mysql: rulesWith([...MYSQL_QUOTING, ['quoted_name', quoted(/`/y, '`')]]),
  opensearch: rulesWith([...MYSQL_QUOTING, ESCAPING_BACKTICKS]),
  clickhouse: rulesWith(
    [
      ['comment', matching(/(?:#|--|\/\/)[^\n]*/y)],
      ['comment', nestedComment],
      ['string', quoted(/'/y, "'", '\\')],
      ['string', matching(/‘[^’]*’?/y)],
      ['string', dollarQuoted],
      ['quoted_name', quoted(/"/y, '"', '\\')],
      ['quoted_name', matching(/“[^”]*”?/y)],
      ESCAPING_BACKTICKS,
    ],
    /\s+/y,
    /[A-Za-z_][\w$]*/y,
  ),
};

/** Splits any text into tokens that join back into it. An unclosed string or comment runs to the end. */
export function tokenize(sql: string, dialect: Dialect): Token[] {
  const tokens: Token[] = [];
  for (let start = 0; start < sql.length; ) {
    const token = tokenAt(sql, start, dialect);
    tokens.push(token);
    start += token.text.length;
  }
  return tokens;
}

function tokenAt(sql: string, start: number, dialect: Dialect): Token {
  for (const [kind, scan] of RULES[dialect]) {
    const end = scan(sql, start);
    if (end !== undefined) return { kind, text: sql.slice(start, end), start };
  }
  return { kind: 'symbol', text: sql.charAt(start), start };
}

/** Whether a token means something to the database. An unclosed comment does: it is an error to report. */
export function isCode(token: Token): boolean {
  if (token.kind === 'comment') return token.text.startsWith('/*') && !token.text.endsWith('*/');
  return token.kind !== 'space';
}

/** A word in lower case, or a symbol; empty for any other token. */
export function keywordOf(token: Token | undefined): string {
  return token?.kind === 'word' || token?.kind === 'symbol' ? token.text.toLowerCase() : '';
}
