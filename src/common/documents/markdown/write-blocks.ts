import type { Node } from '@tiptap/pm/model';
import { type NodeName, nameOf, schema } from '../schema.ts';
import type { Steps } from '../steps.ts';
import { FRONT_MATTER } from './dialect.ts';
import { entity, escapeString, fenceFor, writeTarget } from './escape.ts';
import { isClosed, isSameKind, outlineOf, standsApart, type Written } from './seams.ts';
import type { Labels } from './tokenizer.ts';
import { writeInline } from './write-inline.ts';

export interface Style {
  labels: Labels;
  /** Ignore the list markers that the source used. */
  canonical: boolean;
}

/** A block's surroundings, as far as they decide how it can be written. */
export interface Position {
  startsFile?: boolean;
  isLast?: boolean;
  /** The markers of the lists next to it, the one before first. Lists with one marker would merge. */
  takenMarkers?: (string | undefined)[];
}

export interface WrittenBlock extends Written {
  marker?: string;
}

const RULE = /^([-*_])(?: *\1){2,}$/;
const DELIMITER_CELLS: Record<string, string> = { left: ':--', center: ':-:', right: '--:' };

/** A block in our form, with `\n` line ends and none after its last line. An empty paragraph has no text. */
export function* writeBlock(node: Node, style: Style, position: Position = {}): Steps<WrittenBlock> {
  yield;
  const name = nameOf(node);
  const as = (text: string): Written => ({ name, text });
  switch (name) {
    case 'heading': {
      const text = writeInline(node.children, style.labels, 'heading');
      return as('#'.repeat(node.attrs.level) + (text && ` ${text}`));
    }
    case 'blockquote':
      return as(prefixLines(yield* writeChildren(node, style, false), '> ', '> '));
    case 'callout':
      return as(
        prefixLines(afterMarker(node.attrs.kind, yield* writeChildren(node, style, false)), '> ', '> '),
      );
    case 'tabs':
      return as(yield* writeTabs(node, style));
    case 'mathBlock':
      return writeMath(sourceOf(node));
    case 'footnoteDefinition':
      return as(prefixLines(yield* writeChildren(node, style, false), `[^${node.attrs.label}]: `, '    '));
    case 'bulletList':
    case 'orderedList':
      return yield* writeList(node, style, position);
    case 'codeBlock':
      return fenced(sourceOf(node), node.attrs.info.trim());
    case 'rawBlock':
      return writeRaw(sourceOf(node), position);
    case 'frontMatter':
      return writeFrontMatter(sourceOf(node), position);
    case 'horizontalRule':
      return as('---');
    case 'definition':
      return as(`[${node.attrs.label}]: ${writeTarget(node.attrs.href, node.attrs.title)}`);
    case 'question':
      return as(`<Question id="${node.attrs.ref}" />`);
    case 'evidence':
      return as(`<Evidence id="${node.attrs.ref}" />`);
    case 'table':
      return as(yield* writeTable(node, style.labels));
    default:
      return as(writeInline(node.children, style.labels, 'paragraph'));
  }
}

/** Definitions are listed line by line. Other blocks have a blank line between them. */
export function usualGap(before: NodeName, after: NodeName): string {
  return before === 'definition' && after === 'definition' ? '\n' : '\n\n';
}

function sourceOf(node: Node): string {
  return node.textContent.replace(/\r\n?/g, '\n');
}

function prefixLines(text: string, first: string, rest: string): string {
  return text
    .split('\n')
    .map((line, index) => {
      const prefix = index === 0 ? first : rest;
      return line ? prefix + line : prefix.trimEnd();
    })
    .join('\n');
}

function* writeChildren(parent: Node, style: Style, tight: boolean): Steps<string> {
  let text = '';
  let previous: WrittenBlock | undefined;
  for (const child of parent.children) {
    const block = yield* writeBlock(child, style, { takenMarkers: [previous?.marker] });
    if (!block.text) continue;
    if (previous) {
      text += tight && standsApart(`${previous.text}\n`, block) ? '\n' : usualGap(previous.name, block.name);
    }
    text += block.text;
    previous = block;
  }
  return text;
}

function* writeList(list: Node, style: Style, { takenMarkers = [] }: Position): Steps<WrittenBlock> {
  const name = nameOf(list);
  const usual = name === 'bulletList' ? ['-', '*', '+'] : ['.', ')'];
  const choices: string[] = style.canonical ? usual : [list.attrs.marker, ...usual];
  const marker =
    choices.find((choice) => !takenMarkers.includes(choice)) ??
    choices.find((choice) => choice !== takenMarkers[0]);
  const items: string[] = [];
  for (const [index, item] of list.children.entries()) {
    const number = name === 'bulletList' ? '' : Math.min(list.attrs.start + index, 999_999_999);
    items.push(writeItem(item, `${number}${marker} `, yield* writeChildren(item, style, list.attrs.tight)));
  }
  return { name, marker, text: items.join(list.attrs.tight ? '\n' : '\n\n') };
}

function writeItem(item: Node, marker: string, content: string): string {
  let text = content;
  if (item.attrs.checked !== null) {
    const startsWithText = outlineOf(content)[0]?.name === 'paragraph';
    text = (item.attrs.checked ? '[x]' : '[ ]') + (content && (startsWithText ? ' ' : '\n\n')) + content;
  }
  // On the marker's line, `- --` would be a rule, and indented HTML would move the item's margin.
  const firstLine = text.split('\n', 1)[0] ?? '';
  if (RULE.test(marker + firstLine) || firstLine.startsWith(' ')) text = `\n${text}`;
  return prefixLines(text, marker, ' '.repeat(marker.length));
}

/** A callout's text follows its marker directly, as people write it, unless the two would be read otherwise. */
function afterMarker(kind: string, content: string): string {
  const marker = `[!${kind.toUpperCase()}]`;
  const blocks = outlineOf(content);
  const expected = blocks.map(({ line, name }) => ({ line: line + 1, name }));
  if (blocks[0]?.name === 'paragraph') expected.shift();
  const together = JSON.stringify(outlineOf(`${marker}\n${content}`));
  const isSafe = together === JSON.stringify([{ line: 0, name: 'paragraph' }, ...expected]);
  return marker + (content && (isSafe ? '\n' : '\n\n')) + content;
}

/** The blank lines let any reader of Markdown, which takes the tags for HTML, show what is between them. */
function* writeTabs(tabs: Node, style: Style): Steps<string> {
  const lines = ['<Tabs>'];
  for (const tab of tabs.children) {
    const content = yield* writeChildren(tab, style, false);
    const label = tab.attrs.label.replace(/[&"<>\\]/g, entity);
    lines.push(`<Tab label="${label}">`, content && `\n${content}\n`, '</Tab>');
  }
  return [...lines, '</Tabs>'].join('\n');
}

/** Dollars cannot hold a blank line or more dollars. GitHub draws a `math` code block the same way. */
function writeMath(source: string): Written {
  const tex = source.trimEnd();
  const text = `$$\n${tex && `${tex}\n`}$$`;
  const blocks = outlineOf(text);
  const isMath = blocks.length === 1 && blocks[0]?.name === 'mathBlock';
  return isMath ? { name: 'mathBlock', text } : fenced(source, 'math');
}

function fenced(code: string, info: string): Written {
  const fence = fenceFor(code, info.includes('`') ? '~' : '`', 3);
  const label = escapeString(info).replace(/^~/, ' ~');
  return { name: 'codeBlock', text: `${fence}${label}\n${code && `${code}\n`}${fence}` };
}

/** Source that was edited into something other than closed HTML or math is kept in a code block. */
function writeRaw(source: string, { isLast }: Position): Written {
  const text = source.trim();
  const isRaw = outlineOf(text).every((block) => isSameKind(block.name, 'rawBlock'));
  return isRaw && (isLast || isClosed(text)) ? { name: 'rawBlock', text } : fenced(source, '');
}

function writeFrontMatter(yaml: string, { startsFile }: Position): Written {
  const text = `---\n${yaml && `${yaml}\n`}---`;
  return startsFile && FRONT_MATTER.exec(text)?.[0] === text
    ? { name: 'frontMatter', text }
    : fenced(yaml, 'yaml');
}

/** Columns are not padded, so that editing one cell changes one line. */
function* writeTable(table: Node, labels: Labels): Steps<string> {
  const width = table.children.reduce((widest, row) => Math.max(widest, row.childCount), 1);
  const cellsOf = (row: Node | null): (Node | null)[] =>
    Array.from({ length: width }, (_, column) => row?.maybeChild(column) ?? null);
  const rows: string[][] = [];
  for (const row of table.children) {
    rows.push(cellsOf(row).map((cell) => writeCell(cell, labels)));
    yield;
  }
  rows.splice(
    1,
    0,
    cellsOf(table.firstChild).map((cell) => DELIMITER_CELLS[cell?.attrs.align] ?? '---'),
  );
  return rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function writeCell(cell: Node | null, labels: Labels): string {
  const lines = cell?.children.flatMap((paragraph) => [
    schema.nodes.hardBreak.create(),
    ...paragraph.children,
  ]);
  return writeInline(lines?.slice(1) ?? [], labels, 'cell').replaceAll('|', '\\|');
}
