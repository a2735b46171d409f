import { Check, ChevronDown, ChevronUp } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { countOf } from '../../../common/words.ts';
import { Button, IconButton } from '../../ui/index.ts';
import type { OpenDocument } from '../additions.ts';
import { labelsIn, showMarks } from './decorations.ts';
import styles from './marks.module.css';
import { useMarks } from './use-marks.ts';

/** Marks what block operations have changed, with a bar that steps through it. */
export function Marks({ resource, editor }: OpenDocument): ReactNode {
  const { view } = editor;
  const { marks, clear } = useMarks(resource.id, view);
  const [count, setCount] = useState(0);
  const [current, setCurrent] = useState<number>();
  useEffect(() => {
    showMarks(view, marks);
    const recount = (): void => setCount(marks.length > 0 ? labelsIn(view).length : 0);
    recount();
    // A mark can arrive before its block does.
    editor.on('update', recount);
    return () => void editor.off('update', recount);
  }, [editor, view, marks]);
  if (count === 0) return null;

  function step(by: 1 | -1): void {
    const labels = labelsIn(view);
    const index = ((current ?? (by > 0 ? -1 : 0)) + by + labels.length) % labels.length;
    for (const [at, label] of labels.entries()) label.toggleAttribute('data-current', at === index);
    labels[index]?.scrollIntoView({ block: 'center' });
    setCurrent(index);
  }

  const changes = countOf(count, 'change');
  return (
    <div className={styles.dock}>
      <div role="toolbar" aria-label="Marked changes" className={styles.bar}>
        <output>
          {current === undefined || current >= count ? changes : `${current + 1} of ${changes}`}
        </output>
        <IconButton size="sm" icon={ChevronUp} label="Previous change" onClick={() => step(-1)} />
        <IconButton size="sm" icon={ChevronDown} label="Next change" onClick={() => step(1)} />
        <Button size="sm" variant="ghost" icon={Check} onClick={clear}>
          Clear marks
        </Button>
      </div>
    </div>
  );
}
