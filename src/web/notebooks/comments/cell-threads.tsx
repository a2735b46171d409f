import { MessageSquare, MessageSquarePlus } from 'lucide-react';
import {
  createContext,
  lazy,
  type ReactElement,
  type ReactNode,
  Suspense,
  use,
  useCallback,
  useEffect,
  useMemo,
  useRef,
} from 'react';
import { inReadingOrder } from '../../../common/comments/places.ts';
import type { Cell } from '../../../common/notebooks/cell.ts';
import { cellsOf, readCell } from '../../../common/notebooks/model.ts';
import type { Thread } from '../../../common/operations/comments.ts';
import type { Resource } from '../../../common/operations/resources.ts';
import {
  COMMENT_KEYS,
  useCommentKeys,
  useNewThread,
  useOpenCount,
  useThreadPlace,
  useThreads,
} from '../../comments/index.ts';
import { useOpenPanel } from '../../shell/index.ts';
import { Button, IconButton } from '../../ui/index.ts';
import { useSession } from '../session.ts';
import styles from './cell-threads.module.css';

const CommentsPanel = lazy(async () => ({
  default: (await import('../../comments/comments-panel.tsx')).CommentsPanel,
}));

interface CellThreads {
  resource: Resource;
  openByCell: Map<string | null, Thread[]>;
  /** The cell of the selected thread, or of the one being written. */
  selectedCellId: string | null | undefined;
  start: ((cellId: string) => void) | undefined;
  show(threadId: string): void;
}

const Context = createContext<CellThreads | null>(null);

function byCell(threads: Thread[]): CellThreads['openByCell'] {
  const groups: CellThreads['openByCell'] = new Map();
  for (const thread of threads) groups.set(thread.cellId, [...(groups.get(thread.cellId) ?? []), thread]);
  return groups;
}

export function NotebookThreads({
  resource,
  children,
}: {
  resource: Resource;
  children: ReactNode;
}): ReactElement {
  const { doc, commands } = useSession();
  const threads = useThreads(resource.id).data?.items;
  const { isOpen, threadId, show } = useThreadPlace();
  const { begun, begin } = useNewThread(resource.id);
  const openByCell = useMemo(() => byCell(threads?.filter(({ state }) => state === 'open') ?? []), [threads]);
  const start = resource.actions.includes('comment')
    ? (cellId: string): void =>
        begin({ cellId, quote: readCell(doc, cellId)?.source.trim() ?? '', ranges: [] })
    : undefined;
  useCommentKeys(() => {
    const cursor = commands.cursor.get();
    if (cursor) start?.(cursor.cellId);
  });
  const selectedCellId = isOpen ? (threads?.find(({ id }) => id === threadId) ?? begun)?.cellId : undefined;
  return <Context value={{ resource, openByCell, selectedCellId, start, show }}>{children}</Context>;
}

/** On a cell's top edge: how many open threads it has, and the button that starts one. */
export function CellThreadButtons({ cellId, isNear }: { cellId: string; isNear: boolean }): ReactElement {
  const { openByCell, selectedCellId, start, show } = use(Context) as CellThreads;
  const edge = useRef<HTMLDivElement>(null);
  const [first, ...others] = openByCell.get(cellId) ?? [];
  const isSelected = selectedCellId === cellId;
  useEffect(() => {
    if (isSelected) edge.current?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);
  return (
    <div ref={edge} className={styles.edge} data-selected={isSelected || undefined}>
      {start && isNear && (
        <IconButton
          size="sm"
          variant="secondary"
          icon={MessageSquarePlus}
          label="Comment"
          shortcut={COMMENT_KEYS}
          className={styles.add}
          onClick={() => start(cellId)}
        />
      )}
      {first && (
        <Button
          size="sm"
          icon={MessageSquare}
          aria-label={`Open threads (${others.length + 1})`}
          className={styles.count}
          onClick={() => show(first.id)}
        >
          {others.length + 1}
        </Button>
      )}
    </div>
  );
}

export function CommentsButton(): ReactElement {
  const count = useOpenCount(useSession());
  const [panel, open] = useOpenPanel();
  return (
    <IconButton
      icon={MessageSquare}
      label={count ? `Comments (${count})` : 'Comments'}
      aria-pressed={panel === 'comments'}
      onClick={() => open(panel === 'comments' ? undefined : 'comments')}
    />
  );
}

export function NotebookComments({ cells }: { cells: Cell[] }): ReactElement {
  const { resource } = use(Context) as CellThreads;
  const { doc, whenSaved } = useSession();
  const order = cells.map(({ id }) => id).join();
  // biome-ignore lint/correctness/useExhaustiveDependencies: it reads the order from `doc`, and typing leaves that alone.
  const arrange = useCallback(
    (threads: Thread[]) =>
      inReadingOrder(doc, threads).map((thread) => {
        const orphaned = !cellsOf(doc).has(thread.cellId ?? '');
        return orphaned === thread.orphaned ? thread : { ...thread, orphaned };
      }),
    [doc, order],
  );
  // Typing in a cell draws the notebook again, but not the panel.
  return useMemo(
    () => (
      <Suspense>
        <CommentsPanel resource={resource} arrange={arrange} whenSaved={whenSaved} />
      </Suspense>
    ),
    [resource, arrange, whenSaved],
  );
}
