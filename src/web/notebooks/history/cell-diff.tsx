import { createElement, type ReactElement, type ReactNode, useState } from 'react';
import type { CellChange, LineChange } from '../../../common/operations/versions.ts';
import { Badge } from '../../ui/index.ts';
import styles from './history.module.css';

const TONES = { added: 'success', removed: 'danger', changed: 'neutral' } as const;
const TAGS = { added: 'ins', removed: 'del', none: 'span' } as const;
const CONTEXT_LINES = 2;
const LONGEST_CHANGE_LINES = 40;

/** What happened to one cell. Its children are the actions. */
export function CellDiff({ cell, children }: { cell: CellChange; children: ReactNode }): ReactElement {
  const runs = cell.lines.map((run) => createElement(Run, run));
  return (
    <section className={styles.card} aria-label={`${cell.label}, ${cell.change}`}>
      <header className={styles.row}>
        <strong>{cell.label}</strong>
        <Badge tone={TONES[cell.change]}>{cell.change}</Badge>
        <span className={styles.spacer} />
        {children}
      </header>
      {cell.notes.length > 0 && <p>{cell.notes.join(' · ')}</p>}
      {runs.length > 0 && createElement('div', { className: styles.code }, ...runs)}
    </section>
  );
}

/** Lines that changed in the same way. The middle of a long run is folded away. */
function Run({ change, text }: LineChange): ReactElement {
  const [isWhole, setWhole] = useState(false);
  const lines = text.split('\n');
  const kept = change === 'none' ? CONTEXT_LINES : LONGEST_CHANGE_LINES / 2;
  const folded = lines.length - 2 * kept;
  const draw = (some: string[]): ReactElement =>
    createElement(TAGS[change], null, ...some.map((line) => createElement('div', null, line)));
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
