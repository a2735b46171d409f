// The rules that markdown-it lacks: footnotes, math, and the components that stand for records.
import type { MarkdownIt, StateBlock, StateInline } from 'markdown-it';
import { FOOTNOTE_LABEL } from '../schema.ts';

export const FRONT_MATTER = /^---[ \t]*\r?\n(?:([\s\S]*?)\r?\n)??---[ \t]*(?=\r?\n|$)/;
export const TASK_MARKER = /^\[([ xX])\](?:[ \t\n]+|$)/;

const FOOTNOTE = new RegExp(`\\[\\^(${FOOTNOTE_LABEL.source})\\]`, 'y');
const FOOTNOTE_INDENT = 4;
const RECORD = /<(Question|Evidence) +id="([\w-]{0,64})" *\/>[ \t]*(?=\n|$)/y;

/** Prices are not math: `$` must hug the formula on both sides, and touch no letter or digit outside it. */
const INLINE_MATH = /(?<![\p{L}\d])(\$\$?)(?!\s)(?:\\.|[^$\\\n`]){1,2000}(?<!\s)\1(?![\p{L}\d])/uy;

export function dialect(markdown: MarkdownIt): void {
  markdown.block.ruler.before('reference', 'footnote', footnoteDefinition, {
    alt: ['paragraph', 'reference', 'blockquote'],
  });
  markdown.block.ruler.before('reference', 'record', record, {
    alt: ['paragraph', 'reference', 'blockquote'],
  });
  markdown.block.ruler.before('reference', 'math', displayMath);
  markdown.inline.ruler.before('link', 'footnote', footnoteReference);
  markdown.inline.ruler.before('link', 'math', inlineMath);
}

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}

/** Where a line's text begins, after its indentation and the markers of the blocks around it. */
export function textStart(state: StateBlock, line: number): number {
  return (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
}

function indentOf(state: StateBlock, line: number): number {
  return (state.sCount[line] ?? 0) - state.blkIndent;
}

function footnoteDefinition(state: StateBlock, line: number, endLine: number, silent: boolean): boolean {
  const match = matchAt(FOOTNOTE, state.src, textStart(state, line));
  if (!match || state.src[FOOTNOTE.lastIndex] !== ':' || indentOf(state, line) >= 4) return false;
  if (silent) return true;

  // The first line is made to look as if it began after the label, at the content's indentation.
  const before = { start: state.bMarks[line], shift: state.tShift[line], count: state.sCount[line] };
  const open = state.push('footnote_open', '', 1);
  open.info = match[1] ?? '';
  const { listIndent } = state;
  state.listIndent = state.blkIndent;
  state.blkIndent += FOOTNOTE_INDENT;
  state.bMarks[line] = state.skipSpaces(FOOTNOTE.lastIndex + 1);
  state.tShift[line] = 0;
  state.sCount[line] = state.blkIndent;
  state.md.block.tokenize(state, line, endLine);
  state.blkIndent -= FOOTNOTE_INDENT;
  state.listIndent = listIndent;
  state.bMarks[line] = before.start ?? 0;
  state.tShift[line] = before.shift ?? 0;
  state.sCount[line] = before.count ?? 0;
  open.map = [line, state.line];
  state.push('footnote_close', '', -1);
  return true;
}

function record(state: StateBlock, line: number, _endLine: number, silent: boolean): boolean {
  const [, name, id = ''] = matchAt(RECORD, state.src, textStart(state, line)) ?? [];
  if (!name || indentOf(state, line) >= 4) return false;
  if (silent) return true;
  const token = state.push(name.toLowerCase(), '', 0);
  token.info = id;
  token.map = [line, line + 1];
  state.line = line + 1;
  return true;
}

/** From a line that starts with `$$` to one that ends with the next `$$`. `$$x$$` alone is inline math. */
function displayMath(state: StateBlock, line: number, endLine: number): boolean {
  if (!state.src.startsWith('$$', textStart(state, line))) return false;
  const textOf = (at: number): string => state.src.slice(textStart(state, at), state.eMarks[at]).trimEnd();
  if (formulasIn(textOf(line))[0]?.[0] === textOf(line)) return false;
  for (let last = line; last < endLine && !state.isEmpty(last) && indentOf(state, last) >= 0; last++) {
    const text = textOf(last).slice(last === line ? 2 : 0);
    if (!text.includes('$$')) continue;
    if (text.indexOf('$$') !== text.length - 2) return false;
    const token = state.push('math_block', '', 0);
    const between = state
      .getLines(line, last + 1, state.blkIndent, false)
      .trim()
      .slice(2, -2);
    token.content = between.replace(/^[ \t]*\n?/, '').trimEnd();
    token.map = [line, last + 1];
    state.line = last + 1;
    return true;
  }
  return false;
}

/** Each inline formula of a text. Its first group is the dollars on one side. */
export function formulasIn(text: string): RegExpExecArray[] {
  return [...text.matchAll(new RegExp(INLINE_MATH.source, 'gu'))];
}

function footnoteReference(state: StateInline, silent: boolean): boolean {
  const label = matchAt(FOOTNOTE, state.src, state.pos)?.[1];
  const defined = state.env.footnotes as ReadonlySet<string> | undefined;
  if (!label || !defined?.has(state.md.utils.normalizeReference(label))) return false;
  if (FOOTNOTE.lastIndex > state.posMax) return false;
  if (!silent) state.push('footnote_reference', '', 0).info = label;
  state.pos = FOOTNOTE.lastIndex;
  return true;
}

function inlineMath(state: StateInline, silent: boolean): boolean {
  const source = state.src[state.pos] === '$' && matchAt(INLINE_MATH, state.src, state.pos)?.[0];
  if (!source || INLINE_MATH.lastIndex > state.posMax) return false;
  if (!silent) state.push('math_inline', '', 0).content = source;
  state.pos += source.length;
  return true;
}
