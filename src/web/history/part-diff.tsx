import { createElement, type ReactElement, type ReactNode, useMemo, useState } from 'react';
import type { LineChange, PartChange } from '../../common/operations/versions.ts';
import { markReplacements, type Span } from '../diffs/words.ts';
import { Badge } from '../ui/index.ts';
import styles from './history.module.css';

const TONES = { added: 'success', removed: 'danger', changed: 'neutral' } as const;
const TAGS = { added: 'ins', removed: 'del', none: 'span' } as const;
const CONTEXT_LINES = 2;
const LONGEST_CHANGE_LINES = 40;

interface MarkedRun {
  change: LineChange['change'];
  lines: Span[][];
}

/** What happened to one cell or block. Its children are the actions. */
export function PartDiff({ part, children }: { part: PartChange; children: ReactNode }): ReactElement {
  const runs = useMemo(() => markedRuns(part.lines), [part.lines]).map((run) => createElement(Run, run));
  return (
    <section className={styles.card} aria-label={`${part.label}, ${part.change}`}>
      <header className={styles.row}>
        <strong>{part.label}</strong>
        <Badge tone={TONES[part.change]}>{part.change}</Badge>
        <span className={styles.spacer} />
        {children}
      </header>
      {part.notes.length > 0 && <p>{part.notes.join(' · ')}</p>}
      {runs.length > 0 && createElement('div', { className: styles.code }, ...runs)}
    </section>
  );
}

function markedRuns(runs: LineChange[]): MarkedRun[] {
  const split = runs.map(({ change, text }) =>
    text.split('\n').map((line) => ({ kind: change, spans: [{ text: line }] })),
  );
  const marked = markReplacements<Span>(split.flat());
  return runs.map(({ change }, index) => ({ change, lines: marked.splice(0, split[index]?.length) }));
}

function drawLine(spans: Span[]): ReactElement {
  const words = spans.map(({ text, changed }) => (changed ? createElement('mark', null, text) : text));
  return createElement('div', null, ...words);
}

/** Lines that changed in the same way. The middle of a long run is folded away. */
function Run({ change, lines }: MarkedRun): ReactElement {
  const [isWhole, setWhole] = useState(false);
  const kept = change === 'none' ? CONTEXT_LINES : LONGEST_CHANGE_LINES / 2;
  const folded = lines.length - 2 * kept;
  const draw = (some: Span[][]): ReactElement => createElement(TAGS[change], null, ...some.map(drawLine));
  if (isWhole || folded < 2) return draw(lines);
  return (
    <>
      {draw(lines.slice(0, kept))}
      <button type="button" onClick={() => setWhole(true)}>
        {folded.toLocaleString('en')} more lines
      </button>
      {draw(lines.slice(-kept))}
    </>
  );
}
