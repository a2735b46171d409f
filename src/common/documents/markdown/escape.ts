const ENTITY_START = /&(?=#?\w+(?:;|$)|#?$)/.source;
const TEXT_MARKUP = new RegExp(
  `[\\\\*\`[\\]~$]|<(?!\\s)|:(?=/{0,2}$|//)|(?<![\\p{L}\\d])_|_(?![\\p{L}\\d])|${ENTITY_START}`,
  'gu',
);

export function entity(character: string): string {
  return `&#x${character.codePointAt(0)?.toString(16).toUpperCase()};`;
}

function withBackslashes(text: string, markup: RegExp): string {
  return text.replace(markup, '\\$&').replace(/[\r\n]/g, entity);
}

/** Escapes whatever could be read as markup in the middle of a line. */
export function escapeText(text: string): string {
  return withBackslashes(text, TEXT_MARKUP);
}

/** Escapes what would begin a block, in text that is otherwise escaped already. */
export function escapeLineStart(text: string): string {
  return text.replace(/^[#>+=|:-]/, '\\$&').replace(/^(\d+)([.)])/, '$1\\$2');
}

/** For a code fence's info, an address or a title, where only backslashes and entities are read. */
export function escapeString(text: string, alsoEscaped = ''): string {
  return withBackslashes(text, new RegExp(`[\\\\${alsoEscaped}]|&(?=#?\\w+;)`, 'g'));
}

/** What stands between the parentheses of a link, or after the colon of a definition. */
export function writeTarget(href: string, title: string | null): string {
  const needsBrackets = href === '' || /[\s\p{Cc}<>]/u.test(href);
  const hasOnlyPairs = !/[()]/.test(href.replace(/\([^()]*\)/g, ''));
  const address = needsBrackets
    ? `<${escapeString(href, '<>')}>`
    : escapeString(href, hasOnlyPairs ? '' : '()');
  return title ? `${address} "${escapeString(title, '"')}"` : address;
}

/** A run of `character` that is at least `shortest` long, and longer than any in the text. */
export function fenceFor(text: string, character: '`' | '~', shortest: number): string {
  let length = shortest;
  for (const [run] of text.matchAll(new RegExp(`${character}+`, 'g')))
    length = Math.max(length, run.length + 1);
  return character.repeat(length);
}

/** A code block that nothing in `code` can end. */
export function codeBlockOf(code: string, language = ''): string {
  const fence = fenceFor(code, '`', 3);
  return `${fence}${language}\n${code}\n${fence}`;
}
