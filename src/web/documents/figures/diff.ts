import { changedWords } from '../../history/index.ts';
import { element, ofKind } from '../editor/elements.ts';
import { type DiffLine, diffLinesOf } from './diff-lines.ts';

const MAX_LINES = 5000;
const TAGS: Partial<Record<DiffLine['kind'], 'ins' | 'del'>> = { added: 'ins', removed: 'del' };

export function drawDiff(source: string): Element | null {
  const lines = diffLinesOf(source);
  if (!lines || lines.length > MAX_LINES) return null;
  const drawn = ofKind('diff', element('div'));
  drawn.toggleAttribute(
    'data-numbered',
    lines.some(({ before, after }) => before ?? after),
  );
  for (const [index, { kind, before = '', after = '' }] of lines.entries()) {
    const row = element('div', {}, element(TAGS[kind] ?? 'span', {}, ...wordsOf(lines, index)));
    Object.assign(row.dataset, { line: kind, before, after });
    drawn.append(row);
  }
  return drawn;
}

/** Where one line replaces one other, the words that differ are marked. */
function wordsOf(lines: DiffLine[], index: number): (Element | string)[] {
  const { kind, text } = lines[index] as DiffLine;
  const first = kind === 'added' ? index - 1 : index;
  const [above, removed, added, below] = [-1, 0, 1, 2].map((step) => lines[first + step]);
  const isAlone = above?.kind !== 'removed' && below?.kind !== 'added';
  if (removed?.kind !== 'removed' || added?.kind !== 'added' || !isAlone) return [text];
  const parts = changedWords(removed.text, added.text, kind === 'added' ? 'added' : 'removed');
  return parts.map((part) => (part.isChanged ? element('mark', {}, part.text) : part.text));
}
