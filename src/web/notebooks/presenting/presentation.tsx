import { ChevronLeft, ChevronRight, Maximize, Presentation as PresentationIcon, X } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useMemo } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import type { Staleness } from '../../../common/notebooks/staleness.ts';
import type { CellOutput } from '../../../common/operations/notebooks.ts';
import { Markdown } from '../../markdown/index.ts';
import { EmptyState, IconButton, Modal, ModalTitle, toastError } from '../../ui/index.ts';
import { AttachedImage } from '../cells/images.tsx';
import { Output } from '../cells/output.tsx';
import { ParameterBar } from '../parameter-bar.tsx';
import { usePlace } from '../place.ts';
import { SessionContext, useSession } from '../session.ts';
import styles from './presentation.module.css';
import { slidesOf } from './slides.ts';

interface PresentationProps {
  cells: Cell[];
  outputs: Map<string, CellOutput>;
  stale: Map<string, Staleness>;
}

const ALL = Number.POSITIVE_INFINITY;
const STEPS: Record<string, number> = {
  ArrowRight: 1,
  PageDown: 1,
  ' ': 1,
  ArrowLeft: -1,
  PageUp: -1,
  Home: -ALL,
  End: ALL,
};

/** The notebook as slides, over the whole window. It follows edits and runs, and changes nothing. */
export function Presentation({ cells, outputs, stale }: PresentationProps): ReactElement {
  const session = useSession();
  const watching = useMemo(() => ({ ...session, mayEdit: false, mayRun: false }), [session]);
  const [{ present }, go] = usePlace();
  const slides = slidesOf(cells, ({ id }) => outputs.has(id));
  const within = (wanted: number): number => Math.max(1, Math.min(wanted, slides.length));
  const number = within(Math.trunc(Number(present)) || 1);
  const slide = slides[number - 1] ?? [];
  const step = (by: number): void => go({ present: within(number + by) }, true);
  useKeys(step);
  return (
    <Modal className={styles.stage} onClose={() => go({})}>
      <section
        key={number}
        ref={focus}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a long slide is scrolled with the keys.
        tabIndex={0}
        data-autofocus
        aria-label={`Slide ${number}`}
        className={styles.slide}
      >
        <SessionContext value={watching}>
          {slide.map((cell) => (
            <Shown key={cell.id} cell={cell} output={outputs.get(cell.id)} stale={stale.get(cell.id)} />
          ))}
          {slide.some(({ kind, hideOutput }) => kind !== 'markdown' && !hideOutput) && <ParameterBar />}
        </SessionContext>
        {slides.length === 0 && (
          <EmptyState
            icon={PresentationIcon}
            title="Nothing to show"
            description="Write or run a cell first."
          />
        )}
      </section>
      <footer className={styles.footer}>
        <ModalTitle>{session.name}</ModalTitle>
        <IconButton icon={ChevronLeft} label="Previous" shortcut="←" onClick={() => step(-1)} />
        <span role="status">
          {Math.min(number, slides.length)} / {slides.length}
        </span>
        <IconButton icon={ChevronRight} label="Next" shortcut="→" onClick={() => step(1)} />
        {document.fullscreenEnabled && (
          <IconButton icon={Maximize} label="Full screen" shortcut="F" onClick={toggleFullScreen} />
        )}
        <IconButton icon={X} label="Stop presenting" shortcut="Esc" onClick={() => go({})} />
      </footer>
    </Modal>
  );
}

function focus(slide: HTMLElement | null): void {
  slide?.focus();
}

function toggleFullScreen(): void {
  (document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen()
  ).catch(toastError);
}

/** A grid, a field or a menu on the slide keeps the keys that it uses. */
function useKeys(step: (by: number) => void): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { key, target } = event;
    const keepers = key === ' ' ? 'input, textarea, button, [role=menu]' : 'input, textarea, [role=menu]';
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof Element && target.closest(keepers)) return;
    if (key === 'f' && document.fullscreenEnabled) toggleFullScreen();
    if (!STEPS[key]) return;
    event.preventDefault();
    step(STEPS[key]);
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => {
      removeEventListener('keydown', onKey);
      if (document.fullscreenElement) toggleFullScreen();
    };
  }, []);
}

interface ShownProps {
  cell: Cell;
  output: CellOutput | undefined;
  stale: Staleness | undefined;
}

function Shown({ cell, output, stale }: ShownProps): ReactElement {
  if (cell.kind === 'markdown') {
    return (
      <div className={styles.text}>
        <Markdown Attachment={AttachedImage} source={cell.source} />
      </div>
    );
  }
  return (
    <div className={styles.code}>
      {!cell.hideSource && <pre className={styles.source}>{cell.source}</pre>}
      {!cell.hideOutput && output && <Output cell={cell} output={output} stale={stale} />}
    </div>
  );
}
