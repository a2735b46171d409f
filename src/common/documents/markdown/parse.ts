import type { Attrs, Node } from '@tiptap/pm/model';
import type { Token } from 'markdown-it';
import { MAX_DEPTH, MAX_DOCUMENT_BYTES, MAX_MARKUP_PER_PARAGRAPH, MAX_NODES } from '../limits.ts';
import { type NodeName, schema } from '../schema.ts';
import type { Steps } from '../steps.ts';
import { FRONT_MATTER, TASK_MARKER } from './dialect.ts';
import { parseInline } from './parse-inline.ts';
import {
  blockTokens,
  countLines,
  type Definition,
  hasTooMuchMarkup,
  type Labels,
  noLabels,
  normalizeLabel,
  tooComplex,
  tooDeep,
  tooManyNodes,
  unescapeAll,
} from './tokenizer.ts';

export interface ParsedBlock {
  node: Node;
  /** From its first line to just past its last, counted from 0. */
  lines: [number, number];
}

/** The node that each kind of block token stands for. Tokens not listed only group others. */
const NODE_OF_TOKEN: Record<string, NodeName> = {
  paragraph_open: 'paragraph',
  heading_open: 'heading',
  blockquote_open: 'blockquote',
  bullet_list_open: 'bulletList',
  ordered_list_open: 'orderedList',
  list_item_open: 'listItem',
  table_open: 'table',
  tr_open: 'tableRow',
  th_open: 'tableCell',
  td_open: 'tableCell',
  footnote_open: 'footnoteDefinition',
  fence: 'codeBlock',
  code_block: 'codeBlock',
  hr: 'horizontalRule',
  html_block: 'rawBlock',
  math_block: 'mathBlock',
  callout_open: 'callout',
  tabs_open: 'tabs',
  tab_open: 'tab',
  reference_definition: 'definition',
  question: 'question',
  evidence: 'evidence',
};

export function nodeNameOf(token: Token): NodeName | undefined {
  return NODE_OF_TOKEN[token.type];
}

/**
 * The top-level blocks of a Markdown text. Any text parses, unless it is past one of the limits. For a part of
 * a document, `labels` are those of the whole.
 */
export function* parseMarkdown(source: string, labels?: Labels): Steps<ParsedBlock[]> {
  const text = source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  countLines(text);
  const [header = '', yaml = ''] = FRONT_MATTER.exec(text) ?? [];
  const blanked = header.replace(/[^\n]+/g, '');
  const tokens = blockTokens(blanked + text.slice(header.length), { limited: true });
  yield;

  const builder = new TreeBuilder(labels ?? labelsIn(tokens));
  if (header)
    builder.blocks.push({ node: verbatim('frontMatter', {}, yaml), lines: [0, blanked.length + 1] });
  for (const token of tokens) {
    builder.add(token);
    if (token.nesting === 0) yield;
  }
  return builder.blocks;
}

function definitionOf(token: Token): Definition {
  const { label, href, title } = Object.fromEntries(token.attrs ?? []);
  return { label: String(label), href: String(href), title: String(title) || null };
}

function labelsIn(tokens: Token[]): Labels {
  const labels = noLabels();
  for (const token of tokens) {
    if (token.type === 'footnote_open') labels.footnotes.add(normalizeLabel(token.info));
    if (token.type !== 'reference_definition') continue;
    const definition = definitionOf(token);
    labels.references[normalizeLabel(definition.label)] ??= definition;
  }
  return labels;
}

function verbatim(name: NodeName, attrs: Attrs, text: string): Node {
  return schema.nodes[name].create(attrs, text ? schema.text(text) : null);
}

function lineOf(escaped: string): string {
  return unescapeAll(escaped).replace(/[\r\n]/g, ' ');
}

function attributesOf(token: Token): Record<string, unknown> {
  switch (nodeNameOf(token)) {
    case 'heading':
      return { level: Number(token.tag.slice(1)) };
    case 'bulletList':
    case 'orderedList':
      return { marker: token.markup, start: token.attrGet('start') ?? 1 };
    case 'tableCell':
      return { align: String(token.attrGet('style')).split(':')[1] };
    case 'footnoteDefinition':
      return { label: token.info };
    case 'question':
    case 'evidence':
      return { ref: token.info };
    case 'codeBlock':
      return { info: lineOf(token.info).trim() };
    case 'callout':
      return { kind: token.info };
    case 'tab':
      return { label: lineOf(token.info) };
    case 'definition':
      return { ...definitionOf(token) };
    default:
      return {};
  }
}

interface OpenNode {
  token: Token;
  name: NodeName;
  attrs: Record<string, unknown>;
  children: Node[];
}

/** Turns the flat list of block tokens into nodes, and counts what they will cost to store. */
class TreeBuilder {
  readonly blocks: ParsedBlock[] = [];
  private readonly open: OpenNode[] = [];
  private line = 0;
  private nodeCount = 0;
  private addressLength = 0;

  constructor(private readonly labels: Labels) {}

  add(token: Token): void {
    this.line = token.map?.[0] ?? this.line;
    const name = nodeNameOf(token);
    const top = this.open.at(-1);
    if (name) this.begin(token, name);
    else if (top && token.type === 'inline') this.fill(top, token.content);
    else if (top && token.nesting === -1 && token.level === top.token.level) this.close(top);
  }

  private begin(token: Token, name: NodeName): void {
    const holdsBlocks = token.nesting === 1 && !schema.nodes[name].isTextblock;
    if (this.open.length + (holdsBlocks ? 2 : 1) > MAX_DEPTH) throw tooDeep(this.line);
    const list = this.open.at(-1)?.name === 'listItem' ? this.open.at(-2) : undefined;
    if (list && name === 'paragraph' && !token.hidden) list.attrs.tight = false;
    const attrs = attributesOf(token);
    if (token.nesting === 1) this.open.push({ token, name, attrs, children: [] });
    else this.append(token, verbatim(name, attrs, token.content.replace(/\n$/, '')));
  }

  private fill(block: OpenNode, source: string): void {
    if (hasTooMuchMarkup(source)) {
      const limit = MAX_MARKUP_PER_PARAGRAPH.toLocaleString('en');
      throw tooComplex(`the paragraph at line ${this.line + 1} has over ${limit} brackets and other marks`);
    }
    const item = this.open.at(-2);
    const startsItem = block.name === 'paragraph' && item?.name === 'listItem' && item.children.length === 0;
    const task = startsItem ? TASK_MARKER.exec(source) : null;
    if (item && task) item.attrs.checked = task[1] !== ' ';

    const place = block.name === 'paragraph' || block.name === 'heading' ? block.name : 'cell';
    const inline = parseInline(source.slice(task?.[0].length), this.labels, place);
    for (const node of inline) this.count(node);
    block.children = place === 'cell' ? [schema.nodes.paragraph.create(null, inline)] : inline;
  }

  private close({ token, name, attrs, children }: OpenNode): void {
    this.open.pop();
    const type = schema.nodes[name];
    const needsParagraph = children.length === 0 && !type.isTextblock;
    this.append(token, type.create(attrs, needsParagraph ? schema.nodes.paragraph.create() : children));
  }

  private append(token: Token, node: Node): void {
    this.count(node);
    const parent = this.open.at(-1);
    if (parent) parent.children.push(node);
    else this.blocks.push({ node, lines: token.map ?? [0, 0] });
  }

  /** Each use of a definition stores its address, so a short text could otherwise make a huge document. */
  private count(node: Node): void {
    if (++this.nodeCount > MAX_NODES) throw tooManyNodes();
    for (const link of [node.attrs, node.attrs.link, schema.marks.link.isInSet(node.marks)?.attrs]) {
      if (!link) continue;
      for (const text of [link.href, link.src, link.title, link.label])
        this.addressLength += text?.length ?? 0;
    }
    if (this.addressLength > 4 * MAX_DOCUMENT_BYTES)
      throw tooComplex('its links repeat over 8 MB of addresses');
  }
}
