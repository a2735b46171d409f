// Callouts and tabs are quotes and HTML to any other reader of Markdown. So they are found among the tokens that
// those make, and whatever is not quite one of them stays what it was.
import type { Token } from 'markdown-it';
import { CALLOUT_KINDS } from '../schema.ts';

const CALLOUT_MARKER = new RegExp(`^\\[!(${CALLOUT_KINDS.join('|')})\\][ \\t]*(?:\\n[ \\t]*|$)`, 'i');
const TAB_TAG = /^[ \t]*<(Tabs|\/Tabs|\/Tab|Tab(?= ))(?:(?<=<Tab) +label="([^"]*)" *)?>[ \t]*$/;

export function withContainers(tokens: Token[]): Token[] {
  return withTabs(withCallouts(tokens));
}

function withCallouts(tokens: Token[]): Token[] {
  const spent = new Set<Token>();
  for (const [index, quote] of tokens.entries()) {
    if (quote.type !== 'blockquote_open') continue;
    const paragraph = tokens.slice(index + 1, index + 4);
    const [open, inline] = paragraph;
    const marker = open?.type === 'paragraph_open' && inline && CALLOUT_MARKER.exec(inline.content);
    if (!marker) continue;
    quote.type = 'callout_open';
    quote.info = marker[1]?.toLowerCase() ?? '';
    inline.content = inline.content.slice(marker[0].length);
    if (!inline.content) for (const token of paragraph) spent.add(token);
  }
  return spent.size > 0 ? tokens.filter((token) => !spent.has(token)) : tokens;
}

/** A line of HTML that is a tag of tabs, and its place among the tokens. */
interface Tag {
  name: string;
  token: Token;
  /** Whether it is part of a whole set of tabs. */
  isMatched: boolean;
}

function copyOf(token: Token, changes: Partial<Token>): Token {
  return Object.assign(Object.create(Object.getPrototypeOf(token)), token, changes);
}

/** The tags of a block of HTML that holds nothing else. */
function tagsOf(block: Token): Tag[] | undefined {
  if (block.type !== 'html_block' || !/^\s*<\/?Tab/.test(block.content)) return undefined;
  const tags: Tag[] = [];
  for (const content of block.content.trimEnd().split('\n')) {
    const [, name, info = ''] = TAB_TAG.exec(content) ?? [];
    if (!name) return undefined;
    const line = (block.map?.[0] ?? 0) + tags.length;
    tags.push({ name, token: copyOf(block, { content, info, map: [line, line + 1] }), isMatched: false });
  }
  return tags;
}

function withTabs(tokens: Token[]): Token[] {
  const split = tokens.map(tagsOf);
  if (!split.some(Boolean)) return tokens;
  match(tokens.flatMap<Tag | Token>((token, index) => split[index] ?? token));
  const parts = tokens.flatMap<Tag | Token>((token, index) =>
    split[index]?.some((tag) => tag.isMatched) ? split[index] : token,
  );
  let depth = 0;
  return parts.map((part) => {
    const token = 'token' in part ? part.token : part;
    if ('token' in part && part.isMatched) {
      token.nesting = part.name.startsWith('/') ? -1 : 1;
      token.type = `${part.name.replace('/', '').toLowerCase()}_${token.nesting > 0 ? 'open' : 'close'}`;
    }
    const step = token.type.match(/^tabs?_/) ? token.nesting : 0;
    token.level += depth + Math.min(step, 0);
    depth += step;
    return token;
  });
}

/** Tags count in pairs: `<Tabs><Tab>` opens, `</Tab><Tab>` goes on, and `</Tab></Tabs>` closes. */
function match(parts: (Tag | Token)[]): void {
  const open: Tag[][] = [];
  const levelOfOpen = (): number => open.at(-1)?.[0]?.token.level ?? -1;
  for (const [index, part] of parts.entries()) {
    const { level } = 'token' in part ? part.token : part;
    while (level < levelOfOpen()) open.pop();
    const next = parts[index + 1];
    if (!('token' in part && next && 'token' in next)) continue;
    if (part.name === 'Tabs' && next.name === 'Tab') open.push([part, next]);
    if (part.name !== '/Tab' || level !== levelOfOpen() || !['Tab', '/Tabs'].includes(next.name)) continue;
    open.at(-1)?.push(part, next);
    if (next.name === 'Tab') continue;
    const tags = open.pop() ?? [];
    for (const tag of tags) tag.isMatched = true;
    tags[0]?.token.map?.splice(1, 1, next.token.map?.[1] ?? 0);
  }
}
