import { Link } from '@tanstack/react-router';
import { Code, History, Pin as PinIcon, RefreshCw, Table2 } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { actorName } from '../../common/access/actors.ts';
import type { Evidence } from '../../common/operations/evidence.ts';
import { countOf } from '../../common/words.ts';
import { api, useApi } from '../api/index.ts';
import { AddToDashboard, queryOf } from '../dashboards/add-button.tsx';
import type { RecordProps } from '../documents/additions.ts';
import { MissingRecord } from '../documents/missing-record.tsx';
import { CutMark, ExportMenu } from '../queries/index.ts';
import { hrefOf } from '../shell/index.ts';
import { IconButton, openDialog, RelativeTime } from '../ui/index.ts';
import styles from './evidence.module.css';
import { PinnedResult } from './pinned-result.tsx';
import { PinsDialog } from './pins-dialog.tsx';
import { RefreshDialog } from './refresh-dialog.tsx';

export function EvidenceBlock({ id, resource, room }: RecordProps): ReactElement {
  const all = useApi(api.evidence.list, { id: resource.id }, { watch: resource.id });
  const evidence = all.data?.items.find((each) => each.id === id);
  if (!evidence) return <MissingRecord noun="evidence" query={all} />;
  return <EvidenceCard documentId={resource.id} evidence={evidence} canEdit={room.canEdit} />;
}

interface EvidenceCardProps {
  documentId: string;
  evidence: Evidence;
  canEdit: boolean;
}

function EvidenceCard({ documentId, evidence, canEdit }: EvidenceCardProps): ReactElement {
  const { title, pin, notebook, query } = evidence;
  const [showsRows, setShowsRows] = useState(false);
  const [showsSql, setShowsSql] = useState(false);
  const target = { id: documentId, evidenceId: evidence.id };
  const origin = notebook
    ? { notebookId: notebook.id, cellId: notebook.cellId }
    : query && queryOf(pin.result);
  const kind = pin.view === 'chart' ? 'chart' : 'table';
  const showPins = (): void =>
    openDialog((close) => <PinsDialog target={target} title={title} onClose={close} />);
  return (
    <section className={styles.card} aria-label={`Evidence: ${title}`}>
      <header>
        <PinIcon size={14} />
        <strong>{title}</strong>
        {pin.result.cut && <CutMark cut={pin.result.cut} />}
        {pin.view !== 'table' && (
          <IconButton
            size="sm"
            icon={Table2}
            label="Show the rows"
            aria-pressed={showsRows}
            onClick={() => setShowsRows(!showsRows)}
          />
        )}
        <IconButton
          size="sm"
          icon={Code}
          label="Show the query"
          aria-pressed={showsSql}
          onClick={() => setShowsSql(!showsSql)}
        />
        {origin && (
          <AddToDashboard addition={() => ({ widget: { ...origin, title, kind, chart: pin.chart } })} />
        )}
        <ExportMenu result={pin.result} view={{}} fileName={title} />
        {evidence.pinCount > 1 && (
          <IconButton size="sm" icon={History} label="What changed" onClick={showPins} />
        )}
        {canEdit && (notebook ?? query)?.mayRefresh && (
          <IconButton
            size="sm"
            icon={RefreshCw}
            label="Refresh"
            onClick={() =>
              openDialog((close) => <RefreshDialog target={target} evidence={evidence} onClose={close} />)
            }
          />
        )}
      </header>
      {showsSql && <code className={styles.sql}>{pin.sql}</code>}
      <PinnedResult key={pin.id} {...pin} view={showsRows ? 'table' : pin.view} />
      <Provenance {...evidence} />
    </section>
  );
}

function Provenance({ pin, notebook, query, pinCount }: Evidence): ReactElement {
  return (
    <footer>
      {countOf(pin.result.rowCount, 'row')} · Run by {pin.runBy.name}{' '}
      <RelativeTime at={pin.result.createdAt} />
      {query && ` on ${query.source}`}
      {notebook && (
        <>
          {' in '}
          <Link to={hrefOf({ type: 'notebook', id: notebook.id })}>{notebook.name}</Link>
        </>
      )}{' '}
      · {pinCount > 1 ? 'Refreshed' : 'Pinned'} by {actorName(pin.pinnedBy.name, pin.pinnedBy.via)}{' '}
      <RelativeTime at={pin.pinnedAt} />
    </footer>
  );
}
