import { useQuery } from '@tanstack/react-query';
import { ChevronDown, ChevronRight, RotateCcw } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { PartChange, Version } from '../../common/operations/versions.ts';
import { api, invalidate, useAction, useApi } from '../api/index.ts';
import type { OpenRoom } from '../rooms/index.ts';
import { SidePanel } from '../shell/index.ts';
import { Avatar, Badge, Button, Item, Loaded, Muted, SegmentedControl, toast } from '../ui/index.ts';
import styles from './history.module.css';
import { PartDiff } from './part-diff.tsx';

const CURRENT = 'current';
const REFRESH_AFTER_MS = 600;
const PARTS_AT_ONCE = 100;
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

const COMPARISONS = [
  { value: 'in', label: 'Changes in it' },
  { value: 'since', label: 'Changes since' },
] as const;

export interface Changes {
  /** The older of the two versions. */
  fromId: string | null;
  notes: string[];
  parts: (PartChange & { id: string })[];
}

/** The history of a notebook or a document. */
export interface HistoryProps extends Pick<OpenRoom, 'doc' | 'whenSaved'> {
  id: string;
  /** What one of its parts is called. */
  partName: 'Cell' | 'Block';
  diff(version: string, since: boolean): Promise<Changes>;
  restore(version: string, partId: string | undefined): Promise<unknown>;
}

export function HistoryPanel(history: HistoryProps): ReactElement {
  const { id, doc, whenSaved } = history;
  const versions = useApi(api.versions.list, { id }, { staleTime: 0 });
  const [openId, setOpenId] = useState<string | undefined>(CURRENT);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function refresh(): Promise<void> {
      await whenSaved();
      await invalidate(api.versions.list);
    }
    function refreshSoon(): void {
      clearTimeout(timer);
      timer = setTimeout(refresh, REFRESH_AFTER_MS);
    }
    doc.on('update', refreshSoon);
    return () => {
      doc.off('update', refreshSoon);
      clearTimeout(timer);
    };
  }, [doc, whenSaved]);

  return (
    <SidePanel title="History">
      <Loaded query={versions}>
        {({ items }) => (
          <ol className={styles.versions}>
            {items.map((version) => (
              <li key={version.id}>
                <VersionButton
                  version={version}
                  isOpen={version.id === openId}
                  onClick={() => setOpenId(version.id === openId ? undefined : version.id)}
                />
                {version.id === openId && (
                  <VersionChanges
                    history={history}
                    version={version}
                    listedAt={versions.dataUpdatedAt}
                    onRestored={() => setOpenId(CURRENT)}
                  />
                )}
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </SidePanel>
  );
}

function VersionButton(props: { version: Version; isOpen: boolean; onClick(): void }): ReactElement {
  const { version, isOpen, onClick } = props;
  const verb = { created: 'Created', edited: 'Edited', restored: 'Restored' }[version.kind];
  return (
    <button type="button" className={styles.version} aria-expanded={isOpen} onClick={onClick}>
      <Item
        leading={isOpen ? <ChevronDown size={14} /> : <ChevronRight size={14} />}
        title={moment.format(new Date(version.at))}
        description={`${verb} by ${version.authors.map(({ name }) => name).join(', ')}`}
        trailing={
          <span className={styles.row}>
            {version.id === CURRENT && <Badge tone="accent">Current</Badge>}
            {version.authors.slice(0, 3).map((author) => (
              <Avatar key={author.id} person={author} size={18} />
            ))}
          </span>
        }
      />
    </button>
  );
}

interface VersionChangesProps {
  history: HistoryProps;
  version: Version;
  /** The changes are fetched again whenever the list is. */
  listedAt: number;
  onRestored(): void;
}

function VersionChanges({ history, listedAt, ...props }: VersionChangesProps): ReactElement {
  const version = props.version.id;
  const [comparison, setComparison] = useState<string>('in');
  const diff = useQuery({
    queryKey: ['changes', history.id, version, comparison, listedAt],
    queryFn: () => history.diff(version, comparison === 'since'),
    placeholderData: (earlier, query) => (query?.queryKey[3] === comparison ? earlier : undefined),
    gcTime: 0,
  });
  const restore = useAction(
    async (what: { version: string; partId?: string }) => {
      // What was just typed must reach the version that the restore leaves behind.
      await history.whenSaved();
      await history.restore(what.version, what.partId);
    },
    {
      invalidates: [api.versions.list],
      onSuccess(_, { partId }) {
        toast(partId ? `${history.partName} restored` : 'Version restored', {
          description: 'What it replaced is in History.',
        });
        props.onRestored();
      },
    },
  );
  return (
    <div className={styles.changes}>
      {version !== CURRENT && (
        <div className={styles.controls}>
          <SegmentedControl
            label="Compare"
            options={COMPARISONS}
            value={comparison}
            onChange={setComparison}
          />
          <Button
            size="sm"
            icon={RotateCcw}
            loading={restore.isPending}
            onClick={() => restore.mutate({ version })}
          >
            Restore this version
          </Button>
        </div>
      )}
      <Loaded query={diff}>{(loaded) => <Diff diff={loaded} onRestore={restore.mutate} />}</Loaded>
    </div>
  );
}

interface DiffProps {
  diff: Changes;
  onRestore(what: { version: string; partId: string }): void;
}

function Diff({ diff: { fromId, parts, notes }, onRestore }: DiffProps): ReactElement {
  const [shown, setShown] = useState(PARTS_AT_ONCE);
  if (parts.length + notes.length === 0) return <Muted>No changes.</Muted>;
  return (
    <>
      {notes.map((note) => (
        <Muted key={note}>{note}</Muted>
      ))}
      {parts.slice(0, shown).map((part) => (
        <PartDiff key={part.id} part={part}>
          {fromId && part.change !== 'added' && (
            <Button size="sm" variant="ghost" onClick={() => onRestore({ version: fromId, partId: part.id })}>
              {part.change === 'removed' ? 'Bring back' : 'Use the earlier one'}
            </Button>
          )}
        </PartDiff>
      ))}
      {parts.length > shown && (
        <Button size="sm" onClick={() => setShown(shown + PARTS_AT_ONCE)}>
          Show more of {parts.length.toLocaleString('en')} changes
        </Button>
      )}
    </>
  );
}
