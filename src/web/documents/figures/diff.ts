import { markReplacements, type Span } from '../../diffs/words.ts';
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
  const spans = markReplacements<Span>(lines.map(({ kind, text }) => ({ kind, spans: [{ text }] })));
  for (const [index, { kind, before = '', after = '' }] of lines.entries()) {
    const words = (spans[index] ?? []).map(({ text, changed }) =>
      changed ? element('mark', {}, text) : text,
    );
    const row = element('div', {}, element(TAGS[kind] ?? 'span', {}, ...words));
    Object.assign(row.dataset, { line: kind, before, after });
    drawn.append(row);
  }
  return drawn;
}
