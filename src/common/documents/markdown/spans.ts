import type { Node } from '@tiptap/pm/model';
import { type Link, type MarkName, nameOf } from '../schema.ts';
import { formulasIn } from './dialect.ts';

const EMPHASES = ['italic', 'bold', 'strike'] as const;
export type Emphasis = (typeof EMPHASES)[number];

/** A piece of a line, with blanks apart from words, because Markdown cannot begin or end emphasis on one. */
export interface Span {
  kind: 'text' | 'code' | 'raw' | 'space' | 'softBreak' | 'hardBreak' | 'image' | 'footnoteReference';
  text: string;
  emphases: Emphasis[];
  link: Link | null;
  node: Node;
}

export function isBlank({ kind }: Span): boolean {
  return kind === 'space' || kind === 'softBreak' || kind === 'hardBreak';
}

export function sameLink(a: Link | null, b: Link | null): boolean {
  return a?.href === b?.href && a?.title === b?.title && a?.label === b?.label;
}

/** Inline content without the blanks that Markdown has no way to keep: those at the ends of lines. */
export function spansOf(nodes: readonly Node[]): Span[] {
  const spans: Span[] = [];
  for (const span of nodes.flatMap(split)) {
    if (span.kind.endsWith('Break')) while (isPlainBlank(spans.at(-1))) spans.pop();
    const last = spans.at(-1);
    const startsLine = !last || last.kind.endsWith('Break');
    if (!(startsLine && isPlainBlank(span))) spans.push(span);
  }
  while (isPlainBlank(spans.at(-1)) || spans.at(-1)?.kind === 'hardBreak') spans.pop();
  spans.forEach(inheritMarks);
  return spans;
}

function isPlainBlank(span: Span | undefined): boolean {
  return span?.kind === 'softBreak' || (span?.kind === 'space' && /^[ \t]+$/.test(span.text));
}

function split(node: Node): Span[] {
  const has = (name: MarkName): boolean => node.marks.some((mark) => mark.type.name === name);
  const link = node.attrs.link ?? node.marks.find((mark) => mark.type.name === 'link')?.attrs ?? null;
  const base = { node, link, emphases: EMPHASES.filter(has) };
  const text = node.textContent;
  if (!node.isText) return [{ ...base, kind: nameOf(node) as Span['kind'], text }];
  if (has('code')) return [{ ...base, kind: 'code', text: text.replace(/[\r\n]/g, ' ') }];
  if (has('softBreak') && text === ' ') return [{ ...base, kind: 'softBreak', text }];

  // A formula that has lost a dollar is text, and must not make text of the others in its line.
  const isSource = has('raw') || (has('math') && formulasIn(text).length > 0);
  const start = text.length - text.trimStart().length;
  const end = Math.max(start, text.trimEnd().length);
  const parts: Span[] = [
    { ...base, kind: 'space', text: text.slice(0, start) },
    { ...base, kind: isSource ? 'raw' : 'text', text: text.slice(start, end) },
    { ...base, kind: 'space', text: text.slice(end) },
  ];
  return parts.filter((part) => part.text);
}

/** Only text has stored marks. Anything else takes those that run through it. */
function inheritMarks(span: Span, index: number, spans: Span[]): void {
  if (span.node.isText) return;
  const [before, after] = [spans[index - 1], spans[index + 1]];
  span.emphases = before?.emphases.filter((name) => after?.emphases.includes(name)) ?? [];
  if (span.kind === 'hardBreak' && before && after && sameLink(before.link, after.link))
    span.link = before.link;
}

/**
 * Equal for two lines exactly when a reader sees the same: it ignores how lines wrap, how a link is spelled,
 * and emphasis on blanks. With `withoutBareLinks`, an address that became a link by itself counts as text.
 */
export function appearanceOf(spans: Span[], withoutBareLinks = false): string {
  let appearance = '';
  let lastStyle = '';
  const add = (text: string, style: string): void => {
    appearance += style === lastStyle ? text : `\0${style}\0${text}`;
    lastStyle = style;
  };
  for (const { kind, text, emphases, link, node } of spans) {
    const target = link && !(withoutBareLinks && link.bare) ? JSON.stringify([link.href, link.title]) : '';
    if (kind === 'hardBreak') add('\n', kind);
    else if (kind === 'footnoteReference') add(`[${node.attrs.label}]`, kind);
    else if (kind === 'image') {
      add(JSON.stringify([node.attrs.src, node.attrs.alt, node.attrs.title]), kind + target);
    } else if (kind === 'code') add(text, kind + emphases + target);
    else {
      const wordStyle = (kind === 'raw' ? kind : '') + emphases + target;
      for (const [word, blank] of text.matchAll(/(\s+)|\S+/g)) add(word, blank ? target : wordStyle);
    }
  }
  return appearance;
}
