// Turns a hunk into rows to draw: numbered, highlighted, and marked where they differ.
import { common, createLowlight } from 'lowlight';
import type { DiffHunk } from '../../common/runs/diff.ts';
import { markReplacements, type Span as Words } from './words.ts';

interface Span extends Words {
  /** highlight.js's name for the kind of token, such as `keyword`. */
  token?: string;
}

export interface DiffRow {
  kind: 'added' | 'removed' | 'context' | 'note';
  oldNumber: number | null;
  newNumber: number | null;
  spans: Span[];
}

type Highlighted = ReturnType<typeof lowlight.highlight>['children'][number];

const lowlight = createLowlight(common);
const KINDS: Record<string, DiffRow['kind']> = { '+': 'added', '-': 'removed', ' ': 'context' };
const ALIASES = new Map([
  ['vue', 'xml'],
  ['svelte', 'xml'],
  ['htm', 'xml'],
  ['ipynb', 'json'],
  ['mdx', 'markdown'],
]);

/** Longer text is generated or minified, and would only keep the page busy. */
const MAX_HIGHLIGHTED_LENGTH = 100_000;
const MAX_HIGHLIGHTED_LINE = 2000;

export function rowsOf(hunk: DiffHunk, path: string): DiffRow[] {
  const ending = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  const language = ALIASES.get(ending) ?? ending;
  // Each side is highlighted whole, so that a comment or string may span lines.
  const sideOf = (sign: string): Span[][] => {
    const lines = hunk.lines.filter((line) => line[0] === sign || line[0] === ' ');
    return highlight(
      lines.map((line) => line.slice(1)),
      language,
    );
  };
  const [before, after] = [sideOf('-'), sideOf('+')];
  let [oldIndex, newIndex] = [0, 0];

  const rows = hunk.lines.map((line): DiffRow => {
    const kind = KINDS[line.charAt(0)] ?? 'note';
    if (kind === 'note') return { kind, oldNumber: null, newNumber: null, spans: [{ text: line.slice(2) }] };
    const spans = (kind === 'removed' ? before[oldIndex] : after[newIndex]) ?? [];
    const oldNumber = kind === 'added' ? null : hunk.oldStart + oldIndex++;
    const newNumber = kind === 'removed' ? null : hunk.newStart + newIndex++;
    return { kind, oldNumber, newNumber, spans };
  });
  const marked = markReplacements(rows);
  return rows.map((row, index) => ({ ...row, spans: marked[index] ?? [] }));
}

function highlight(lines: string[], language: string): Span[][] {
  const text = lines.join('\n');
  const tooLong = text.length > MAX_HIGHLIGHTED_LENGTH || lines.some((l) => l.length > MAX_HIGHLIGHTED_LINE);
  if (tooLong || !lowlight.registered(language)) return lines.map((line) => [{ text: line }]);

  const result: Span[][] = [[]];
  const visit = (node: Highlighted, token?: string): void => {
    if (node.type === 'element') {
      const own = /hljs-([\w-]+)/.exec(String(node.properties.className))?.[1];
      for (const child of node.children) visit(child, own ?? token);
    } else if (node.type === 'text') {
      node.value.split('\n').forEach((part, index) => {
        if (index > 0) result.push([]);
        if (part) result.at(-1)?.push({ text: part, token });
      });
    }
  };
  for (const node of lowlight.highlight(language, text).children) visit(node);
  return result;
}
