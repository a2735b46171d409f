import type { Link } from '../schema.ts';
import { entity, escapeLineStart, escapeText, fenceFor, writeTarget } from './escape.ts';
import type { Place } from './parse-inline.ts';
import { type Emphasis, isBlank, type Span, sameLink } from './spans.ts';
import { type Labels, normalizeLabel } from './tokenizer.ts';

/**
 * How much of the text's looks to give up so that it is read back rightly. `plain` adds no backslash; `escaped`
 * does; `strict` also takes the unambiguous form of each link and emphasis, and is always read back rightly.
 */
export type Caution = 'plain' | 'escaped' | 'strict';

export interface LineContext {
  labels: Labels;
  place: Place;
  caution: Caution;
}

interface Piece {
  kind: 'text' | 'syntax' | 'open' | 'close';
  value: string;
}

const WORD_CHARACTER = /[^\s\p{P}\p{S}]/u;

export function writeSpans(spans: Span[], context: LineContext): string {
  const pieces = writeRange(spans, [], context);
  if (context.caution !== 'plain') escapeSeams(pieces, context.place);
  if (context.caution === 'strict') freeDelimiters(pieces);
  return pieces.map((piece) => piece.value).join('');
}

/** Whether the document defines a reference link's label, and with the link's own address. */
export function isDefined({ label, href, title }: Omit<Link, 'bare'>, labels: Labels): boolean {
  const definition = label === null ? undefined : labels.references[normalizeLabel(label)];
  return definition?.href === href && definition.title === title;
}

type Wrapper = Emphasis | 'link';

/** Marks overlap freely, but Markdown nests: at each point, the mark that runs longest goes outside. */
function writeRange(spans: Span[], open: Wrapper[], context: LineContext): Piece[] {
  const parts: Piece[][] = [];
  for (let start = 0; start < spans.length; ) {
    const span = spans[start] as Span;
    const wrappers: Wrapper[] = [
      ...(isBlank(span) ? [] : span.emphases),
      ...(span.link ? ['link' as const] : []),
    ];
    const [longest] = wrappers
      .filter((wrapper) => !open.includes(wrapper))
      .map((wrapper) => ({ wrapper, end: endOf(wrapper, spans, start) }))
      .sort((a, b) => b.end - a.end);
    const inside = spans.slice(start, longest?.end ?? start + 1);
    parts.push(longest ? wrap(longest.wrapper, inside, open, context) : [writeSpan(span, context)]);
    start += inside.length;
  }
  return parts.flat();
}

function endOf(wrapper: Wrapper, spans: Span[], start: number): number {
  const link = spans[start]?.link ?? null;
  let end = start + 1;
  for (let index = end, span = spans[index]; span; span = spans[++index]) {
    if (!(wrapper === 'link' ? sameLink(span.link, link) : span.emphases.includes(wrapper))) break;
    if (wrapper === 'link' || !isBlank(span)) end = index + 1;
  }
  return end;
}

function syntax(value: string): Piece {
  return { kind: 'syntax', value };
}

function wrap(wrapper: Wrapper, spans: Span[], open: Wrapper[], context: LineContext): Piece[] {
  const inner = writeRange(spans, [...open, wrapper], context);
  if (wrapper !== 'link') {
    // `_` cannot run together with the `**` of bold.
    const value = { bold: '**', strike: '~~', italic: context.caution === 'strict' ? '_' : '*' }[wrapper];
    return [{ kind: 'open', value }, ...inner, { kind: 'close', value }];
  }
  const { link, kind, text } = spans[0] as Span & { link: Link };
  const isOneWord = inner.length === 1 && kind === 'text' && !link.title && !link.label;
  if (isOneWord && context.caution !== 'strict') {
    if (text === link.href && link.bare) return [syntax(text)];
    const isAddress = text === link.href ? /^[a-z][\w+.-]+:/i.test(text) : link.href === `mailto:${text}`;
    if (isAddress) return [syntax(`<${text}>`)];
  }
  const written = inner.map((piece) => piece.value).join('');
  return [syntax('['), ...inner, syntax(`]${linkSuffix(link, written, context)}`)];
}

function linkSuffix(link: Omit<Link, 'bare'>, text: string, { labels, caution }: LineContext): string {
  if (link.label === null || !isDefined(link, labels)) return `(${writeTarget(link.href, link.title)})`;
  const namesItself = normalizeLabel(text) === normalizeLabel(link.label);
  return namesItself && caution !== 'strict' ? '' : `[${link.label}]`;
}

function writeSpan({ kind, text, node }: Span, context: LineContext): Piece {
  const escaped = (value: string): string => (context.caution === 'plain' ? value : escapeText(value));
  const isOneLine = context.place !== 'paragraph';
  switch (kind) {
    case 'text':
    case 'space':
      return { kind: 'text', value: escaped(text) };
    case 'raw':
      return syntax(text);
    case 'code':
      return syntax(codeSpan(text));
    case 'softBreak':
      return syntax(isOneLine || context.caution === 'strict' ? ' ' : '\n');
    case 'hardBreak':
      return syntax(isOneLine ? '<br>' : '\\\n');
    case 'footnoteReference':
      return syntax(`[^${node.attrs.label}]`);
    case 'image': {
      const { src: href, alt, title, label } = node.attrs;
      return syntax(`![${escaped(alt)}]${linkSuffix({ href, title, label }, escaped(alt), context)}`);
    }
  }
}

function codeSpan(text: string): string {
  const fence = fenceFor(text, '`', 1);
  const losesSpaces = text.startsWith(' ') && text.endsWith(' ') && /[^ ]/.test(text);
  const padding = losesSpaces || text.startsWith('`') || text.endsWith('`') ? ' ' : '';
  return fence + padding + text + padding + fence;
}

/** Escapes text that is markup only because of what stands next to it. */
function escapeSeams(pieces: Piece[], place: Place): void {
  for (const [index, piece] of pieces.entries()) {
    if (piece.kind !== 'text') continue;
    const [before, after] = [pieces[index - 1], pieces[index + 1]];
    if (!before || before.value.endsWith('\n')) {
      if (place === 'paragraph') piece.value = escapeLineStart(piece.value);
      // The marker of a callout, which must stay as it is.
      piece.value = piece.value.replace(/^\\\[(![A-Z]+)\\\]$/, '[$1]').replace(/^\s/, entity);
    }
    // A formula that touched a letter would be read as a price.
    if (before?.kind === 'syntax' && before.value.endsWith('$'))
      piece.value = piece.value.replace(/^[\p{L}\d]/u, entity);
    if (after?.kind === 'syntax' && after.value.startsWith('$'))
      piece.value = piece.value.replace(/[\p{L}\d]$/u, entity);
    if (!after) piece.value = piece.value.replace(/\s$/, entity);
    if (!after && place === 'heading') piece.value = piece.value.replace(/#$/, '\\#');
    if (after?.value.startsWith('[')) piece.value = piece.value.replace(/!$/, '\\!');
    if (before?.value.endsWith(']')) piece.value = piece.value.replace(/^[(:]/, '\\$&');
  }
}

/**
 * A delimiter counts only where it leans on the right side: `a**(b)**` and `a_b_` are plain text. Writing the
 * letter outside it as an entity makes it count. That can leave a delimiter on the letter's other side leaning
 * on punctuation, so closing delimiters are settled from the left and opening ones from the right.
 */
function freeDelimiters(pieces: Piece[]): void {
  const needsRoom = ({ value }: Piece, inside = ''): boolean => value === '_' || !WORD_CHARACTER.test(inside);
  const encode = (piece: Piece | undefined, edge: RegExp): void => {
    if (piece?.kind !== 'text') return;
    const encoded = piece.value.replace(edge, (letter) =>
      WORD_CHARACTER.test(letter) ? entity(letter) : letter,
    );
    piece.value = encoded.replace(/(?<=^&#x\w+;)_|(?<!\\)_(?=&#x\w+;$)/g, '\\_');
  };
  for (const [index, piece] of pieces.entries()) {
    const inside = /.$/su.exec(pieces[index - 1]?.value ?? '')?.[0];
    if (piece.kind === 'close' && needsRoom(piece, inside)) encode(pieces[index + 1], /^./su);
  }
  for (const [index, piece] of [...pieces.entries()].reverse()) {
    const inside = /^./su.exec(pieces[index + 1]?.value ?? '')?.[0];
    if (piece.kind === 'open' && needsRoom(piece, inside)) encode(pieces[index - 1], /.$/su);
  }
}
