import { ChevronDown, ChevronRight, RotateCcw } from 'lucide-react';
import { type ReactElement, useEffect, useState } from 'react';
import type { NotebookDiff, Version } from '../../../common/operations/versions.ts';
import { api, invalidate, useAction, useApi } from '../../api/index.ts';
import { SidePanel } from '../../shell/index.ts';
import { Avatar, Badge, Button, Item, Loaded, Muted, SegmentedControl, toast } from '../../ui/index.ts';
import { useSession } from '../session.ts';
import { CellDiff } from './cell-diff.tsx';
import styles from './history.module.css';

const CURRENT = 'current';
const REFRESH_AFTER_MS = 600;
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

const COMPARISONS = [
  { value: 'in', label: 'Changes in it' },
  { value: 'since', label: 'Changes since' },
] as const;

export function HistoryPanel(): ReactElement {
  const { id, doc, whenSaved } = useSession();
  const versions = useApi(api.versions.list, { id }, { staleTime: 0 });
  const [openId, setOpenId] = useState<string | undefined>(CURRENT);

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    async function refresh(): Promise<void> {
      await whenSaved();
      await Promise.all([invalidate(api.versions.list), invalidate(api.versions.diff)]);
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
                {version.id === openId && <Changes version={version} onRestored={() => setOpenId(CURRENT)} />}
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

function Changes(props: { version: Version; onRestored(): void }): ReactElement {
  const { id, whenSaved } = useSession();
  const version = props.version.id;
  const [comparison, setComparison] = useState<string>('in');
  const diff = useApi(api.versions.diff, { id, version, since: comparison === 'since' }, { staleTime: 0 });
  const restore = useAction(
    async (what: { version: string; cell?: string }) => {
      // What was just typed must reach the version that the restore leaves behind.
      await whenSaved();
      await api.versions.restore({ id, ...what });
    },
    {
      invalidates: [api.versions.list, api.versions.diff],
      onSuccess(_, { cell }) {
        toast(cell ? 'Cell restored' : 'Version restored', {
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
  diff: NotebookDiff;
  onRestore(what: { version: string; cell: string }): void;
}

function Diff({ diff: { fromId, cells, parameters }, onRestore }: DiffProps): ReactElement {
  if (cells.length + parameters.length === 0) return <Muted>No changes.</Muted>;
  return (
    <>
      {parameters.map((note) => (
        <Muted key={note}>Parameter {note}</Muted>
      ))}
      {cells.map((cell) => (
        <CellDiff key={cell.cellId} cell={cell}>
          {fromId && cell.change !== 'added' && (
            <Button
              size="sm"
              variant="ghost"
              onClick={() => onRestore({ version: fromId, cell: cell.cellId })}
            >
              {cell.change === 'removed' ? 'Bring back' : 'Use the earlier one'}
            </Button>
          )}
        </CellDiff>
      ))}
    </>
  );
}
