import { createElement, type ReactElement, type ReactNode, useState } from 'react';
import type { LineChange, PartChange } from '../../common/operations/versions.ts';
import { Badge } from '../ui/index.ts';
import { changedWords } from './changed-words.ts';
import styles from './history.module.css';

const TONES = { added: 'success', removed: 'danger', changed: 'neutral' } as const;
const TAGS = { added: 'ins', removed: 'del', none: 'span' } as const;
const CONTEXT_LINES = 2;
const LONGEST_CHANGE_LINES = 40;

/** What happened to one cell or block. Its children are the actions. */
export function PartDiff({ part, children }: { part: PartChange; children: ReactNode }): ReactElement {
  const runs = part.lines.map((run, index) =>
    createElement(Run, { ...run, other: counterpart(part.lines, index) }),
  );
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

/** The lines that replace a run, or that it replaces. */
function counterpart(runs: LineChange[], index: number): string[] {
  const first = runs[index]?.change === 'added' ? index - 1 : index;
  const isReplacement = runs[first]?.change === 'removed' && runs[first + 1]?.change === 'added';
  return isReplacement ? (runs[first === index ? index + 1 : first]?.text.split('\n') ?? []) : [];
}

function withMarks(line: string, other: string | undefined, change: LineChange['change']): ReactNode[] {
  if (other === undefined || change === 'none') return [line];
  const words = change === 'added' ? changedWords(other, line, change) : changedWords(line, other, change);
  return words.map(({ text, isChanged }) => (isChanged ? createElement('mark', null, text) : text));
}

/** Lines that changed in the same way. The middle of a long run is folded away. */
function Run({ change, text, other }: LineChange & { other: string[] }): ReactElement {
  const [isWhole, setWhole] = useState(false);
  const lines = text.split('\n');
  const kept = change === 'none' ? CONTEXT_LINES : LONGEST_CHANGE_LINES / 2;
  const folded = lines.length - 2 * kept;
  const draw = (some: string[], others: string[] = []): ReactElement =>
    createElement(
      TAGS[change],
      null,
      ...some.map((line, index) => createElement('div', null, ...withMarks(line, others[index], change))),
    );
  if (isWhole || folded < 2) return draw(lines, other.length === lines.length ? other : []);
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
