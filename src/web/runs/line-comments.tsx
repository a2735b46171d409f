// Commenting on the lines of one file: choosing them, and the drafts under them.
import { Pencil, Trash2 } from 'lucide-react';
import {
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  useMemo,
  useRef,
  useSyncExternalStore,
} from 'react';
import { newId } from '../../common/ids.ts';
import type { DiffFile } from '../../common/runs/diff.ts';
import { describeLines, MAX_COMMENT_LENGTH } from '../../common/runs/review.ts';
import type { Annotations, DiffRow } from '../diffs/index.ts';
import { Badge, Button, IconButton, Textarea, toast, useStore } from '../ui/index.ts';
import styles from './review.module.css';
import { anchorAt, type Lines, locate } from './review-anchors.ts';
import { type Draft, hasText, type ReviewDrafts } from './review-drafts.ts';

const GUTTER = 'button:is([data-old], [data-new])';
const STEPS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

interface CommentableProps {
  file: DiffFile;
  drafts: ReviewDrafts;
  children(annotations: Annotations): ReactNode;
}

export function Commentable({ file, drafts, children }: CommentableProps): ReactElement {
  // As text, so that typing in one file does not draw the others again.
  const own = useSyncExternalStore(drafts.review.subscribe, () =>
    JSON.stringify(drafts.review.get().drafts.filter(({ path }) => path === file.path)),
  );
  const pressed = useRef<HTMLElement | null>(null);
  const placed = useMemo(
    () => (JSON.parse(own) as Draft[]).map((draft) => ({ draft, at: locate(file, draft) })),
    [own, file],
  );
  const numberOf = (row: DiffRow, { side }: Lines): number =>
    (side === 'new' ? row.newNumber : row.oldNumber) ?? 0;
  const card = ({ draft, at }: (typeof placed)[number]): ReactElement => (
    <DraftCard key={draft.id} draft={draft} at={at} drafts={drafts} />
  );

  /** A drag chooses a range. So does a second line, with Shift or before anything is typed. */
  function choose(from: HTMLElement, to: HTMLElement, extend: boolean): void {
    const open = placed.find(({ draft }) => draft.id === drafts.editing.get());
    const wider = open?.at && from === to && (extend || !hasText(open.draft)) && including(open.at, to);
    const lines = wider || (including(linesAt(from), to) ?? linesAt(to));
    const draft = {
      ...(wider ? open.draft : { id: newId(), path: file.path, text: '' }),
      ...anchorAt(file, lines),
    };
    drafts.put(draft);
    drafts.edit(draft.id);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the events of the buttons inside it
    <div
      onPointerDown={({ target }) => {
        pressed.current = gutterOf(target);
      }}
      onPointerUp={({ target }) => {
        const [from, to] = [pressed.current, gutterOf(target)];
        pressed.current = null;
        if (from && to && from !== to) choose(from, to, false);
      }}
      onClick={({ target, shiftKey }) => {
        const gutter = gutterOf(target);
        if (gutter) choose(gutter, gutter, shiftKey);
      }}
      onKeyDown={moveBetweenLines}
    >
      {placed.filter(({ at }) => !at).map(card)}
      {children({
        isSelected: (row) =>
          placed.some(({ at }) => at && numberOf(row, at) >= at.line && numberOf(row, at) <= at.endLine),
        below: (row) => placed.filter(({ at }) => at && numberOf(row, at) === at.endLine).map(card),
      })}
    </div>
  );
}

function gutterOf(target: EventTarget): HTMLElement | null {
  return target instanceof Element ? target.closest(GUTTER) : null;
}

function linesAt({ dataset }: HTMLElement): Lines {
  const side = dataset.new ? 'new' : 'old';
  return { side, line: Number(dataset[side]), endLine: Number(dataset[side]) };
}

/** Null if that line is not on their side of the diff. */
function including({ side, line, endLine }: Lines, { dataset }: HTMLElement): Lines | null {
  const other = Number(dataset[side]);
  return other ? { side, line: Math.min(line, other), endLine: Math.max(endLine, other) } : null;
}

function moveBetweenLines(event: KeyboardEvent<HTMLElement>): void {
  const [gutter, step] = [gutterOf(event.target), STEPS[event.key]];
  if (!gutter || !step) return;
  event.preventDefault();
  const gutters = [...event.currentTarget.querySelectorAll<HTMLElement>(GUTTER)];
  gutters[gutters.indexOf(gutter) + step]?.focus();
}

interface CardProps {
  draft: Draft;
  /** Null if the diff no longer has its lines. */
  at: Lines | null;
  drafts: ReviewDrafts;
}

function DraftCard({ draft, at, drafts }: CardProps): ReactElement {
  const isEditing = useStore(drafts.editing) === draft.id;
  const lines = `${draft.side === 'old' ? 'old ' : ''}${describeLines(at ?? draft)}`;
  return (
    <div className={styles.card}>
      <div className={styles.cardHeader}>
        <span>On {lines}</span>
        <Badge>{at ? 'Not sent' : 'Lines have changed'}</Badge>
        {!isEditing && (
          <IconButton size="sm" icon={Pencil} label="Edit comment" onClick={() => drafts.edit(draft.id)} />
        )}
        <DeleteDraft draft={draft} drafts={drafts} />
      </div>
      {!at && <pre className={styles.quote}>{draft.quote.join('\n')}</pre>}
      {isEditing ? (
        <DraftEditor draft={draft} drafts={drafts} label={`Comment on ${lines}`} />
      ) : (
        <p>{draft.text}</p>
      )}
    </div>
  );
}

export function DeleteDraft({ draft, drafts }: Omit<CardProps, 'at'>): ReactElement {
  const remove = (): void => {
    drafts.remove([draft.id]);
    if (hasText(draft)) toast('Comment deleted', { action: { label: 'Undo', run: () => drafts.put(draft) } });
  };
  return <IconButton size="sm" icon={Trash2} label="Delete comment" onClick={remove} />;
}

/** The agent's edits can move a draft to another row while it is being typed in. */
function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

function DraftEditor({ draft, drafts, label }: Omit<CardProps, 'at'> & { label: string }): ReactElement {
  return (
    <>
      <Textarea
        ref={focusAtEnd}
        aria-label={label}
        rows={2}
        maxLength={MAX_COMMENT_LENGTH}
        placeholder="What should the agent change? Choose another line number for a range."
        value={draft.text}
        onChange={(event) => drafts.put({ ...draft, text: event.target.value })}
        onKeyDown={({ key, ctrlKey, metaKey }) => {
          if (key === 'Escape' || (key === 'Enter' && (ctrlKey || metaKey))) drafts.edit(null);
        }}
      />
      <Button size="sm" onClick={() => drafts.edit(null)}>
        {hasText(draft) ? 'Add to review' : 'Cancel'}
      </Button>
    </>
  );
}
