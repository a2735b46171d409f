import type { Mark, Node } from '@tiptap/pm/model';
import type { Token } from 'markdown-it';
import { type Link, type MarkName, schema } from '../schema.ts';
import { inlineTokens, type Labels } from './tokenizer.ts';

/** Headings and table cells are one line of source, in which `<br>` is the only way to break a line. */
export type Place = 'paragraph' | 'heading' | 'cell';

const EMPHASIS: Record<string, MarkName> = { em: 'italic', strong: 'bold', s: 'strike' };
const BREAK_TAG = /^<br\s*\/?>$/i;

export function parseInline(source: string, labels: Labels, place: Place): Node[] {
  const nodes: Node[] = [];
  const marksAt: (readonly Mark[])[] = [[]];
  const addText = (text: string, ...names: MarkName[]): void => {
    const marks = names.reduce((set, name) => schema.mark(name).addToSet(set), marksAt.at(-1) ?? []);
    if (text) nodes.push(schema.text(text, marks));
  };
  const addRaw = (text: string): void => {
    for (const part of text.split(/(\n)[ \t]*/)) {
      if (part === '\n') addText(' ', 'raw', 'softBreak');
      else addText(part, 'raw');
    }
  };

  const tokens = inlineTokens(source, labels);
  for (const [index, token] of tokens.entries()) {
    if (token.nesting === 1) {
      const mark = markOf(token, labels);
      // A link with no text has nothing to carry its mark.
      if (tokens[index + 1]?.type === 'link_close') addRaw(`[](${mark.attrs.href})`);
      marksAt.push(mark.addToSet(marksAt.at(-1) ?? []));
    } else if (token.nesting === -1) {
      marksAt.pop();
    } else if (token.type === 'hardbreak' || (place !== 'paragraph' && isBreakTag(token))) {
      nodes.push(schema.nodes.hardBreak.create());
    } else if (token.type === 'image') {
      const { href: src, title, label } = linkOf(token, labels);
      const link = schema.marks.link.isInSet(marksAt.at(-1) ?? [])?.attrs;
      const alt = plainText(token);
      nodes.push(schema.nodes.image.create({ src, alt, title, label, link: link ? { ...link } : null }));
    } else if (token.type === 'footnote_reference') {
      nodes.push(schema.nodes.footnoteReference.create({ label: token.info }));
    } else if (token.type === 'softbreak') addText(' ', 'softBreak');
    else if (token.type === 'code_inline') addText(token.content, 'code');
    else if (token.type === 'math_inline') addText(token.content, 'math');
    else if (token.type === 'html_inline') addRaw(token.content);
    else addText(token.content);
  }
  return nodes;
}

function isBreakTag(token: Token): boolean {
  return token.type === 'html_inline' && BREAK_TAG.test(token.content);
}

function markOf(token: Token, labels: Labels): Mark {
  const emphasis = EMPHASIS[token.tag];
  return emphasis ? schema.mark(emphasis) : schema.mark('link', linkOf(token, labels));
}

function linkOf(token: Token, labels: Labels): Link {
  const key = token.meta?.label;
  const href = String(token.attrGet('href') ?? token.attrGet('src'));
  return {
    href,
    title: String(token.attrGet('title') ?? '') || null,
    label: typeof key === 'string' ? (labels.references[key]?.label ?? null) : null,
    bare: token.markup === 'linkify',
  };
}

function plainText(token: Token): string {
  if (token.children) return token.children.map(plainText).join('');
  return token.type.endsWith('break') ? ' ' : token.content;
}
