import { CircleStop, History, PanelRight, Play } from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useMemo } from 'react';
import type { Cell } from '../../common/notebooks/cell.ts';
import { type Staleness, staleCells } from '../../common/notebooks/staleness.ts';
import type { CellOutput } from '../../common/operations/notebooks.ts';
import type { Table } from '../../common/operations/tables.ts';
import { resolveParameters } from '../../common/parameters/values.ts';
import { isImage } from '../attachments/index.ts';
import { HeaderControls } from '../shell/index.ts';
import { Button, DropZone, IconButton, useStore } from '../ui/index.ts';
import { CellList } from './cell-list.tsx';
import { isActive } from './cell-runs.ts';
import { dropImages } from './cells/images.tsx';
import { CommentsButton, NotebookComments } from './comments/cell-threads.tsx';
import { DataPanel } from './data/data-panel.tsx';
import { NotedFiles, notedFiles } from './data/file-notes.tsx';
import { UploadList, useUploads } from './data/uploads.tsx';
import { usePanel } from './data/use-panel.ts';
import { NotebookHistory } from './history/notebook-history.tsx';
import { QueriesPanel } from './history/queries-panel.tsx';
import styles from './notebook.module.css';
import { usePlace } from './place.ts';
import { Presentation } from './presenting/presentation.tsx';
import { mayRunCell, useSession } from './session.ts';
import { useCells } from './use-cells.ts';

const NO_NOTES = notedFiles([], []);

export function Notebook({ outputs, tables }: { outputs: CellOutput[]; tables: Table[] }): ReactElement {
  const session = useSession();
  const cells = useCells(session.doc);
  const uploads = useUploads(session);
  const [isPanelOpen, togglePanel] = usePanel(session.mayEdit);
  const [{ panel, present, cell }, go] = usePlace();
  const outputOf = useMemo(() => new Map(outputs.map((output) => [output.cellId, output])), [outputs]);
  const noted = useMemo(() => notedFiles(tables, outputs), [tables, outputs]);
  const values = resolveParameters(useStore(session.parameters.shown), Date.now());
  const stale = staleCells(cells, outputs, tables, values);

  const focusIfBlank = useEffectEvent(() => {
    const [first, second] = cells;
    if (session.mayEdit && first?.source === '' && !second) session.commands.focus(first.id, 'edit');
  });
  useEffect(() => focusIfBlank(), []);

  const goToCell = useEffectEvent((cellId: string) => {
    if (session.commands.indexOf(cellId) >= 0) session.commands.focus(cellId, 'command');
    go({ panel }, true);
  });
  useEffect(() => void (cell && goToCell(cell)), [cell]);

  function takeFiles(files: File[], target: Element): void {
    dropImages(session, files.filter(isImage), target);
    uploads.add(files.filter((file) => !isImage(file)));
  }

  function toggleData(): void {
    if (panel) go({});
    if (!panel || !isPanelOpen) togglePanel();
  }

  return (
    <NotedFiles value={noted}>
      <HeaderControls>
        {session.mayRun && <RunControls cells={cells} stale={stale} isRunning={outputs.some(isActive)} />}
        <CommentsButton />
        <IconButton
          icon={PanelRight}
          label="Data"
          aria-pressed={isPanelOpen && !panel}
          onClick={toggleData}
        />
      </HeaderControls>
      <DropZone
        label="Drop a CSV, JSON, Parquet or xlsx file to query it, or an image"
        disabled={!session.mayEdit}
        onFiles={takeFiles}
      >
        <div className={styles.notebook}>
          <CellList cells={cells} outputs={outputOf} stale={stale} onUpload={uploads.pick} />
          {panel === 'history' && session.mayEdit && <NotebookHistory />}
          {panel === 'comments' && <NotebookComments cells={cells} />}
          {panel === 'queries' && <QueriesPanel />}
          {isPanelOpen && !panel && (
            <DataPanel
              cells={cells}
              tables={tables}
              outputs={outputOf}
              onUpload={uploads.pick}
              onClose={togglePanel}
            />
          )}
        </div>
        <UploadList uploads={uploads} />
      </DropZone>
      {present !== undefined && (
        <NotedFiles value={NO_NOTES}>
          <Presentation cells={cells} outputs={outputOf} stale={stale} />
        </NotedFiles>
      )}
    </NotedFiles>
  );
}

interface RunControlsProps {
  cells: Cell[];
  stale: Map<string, Staleness>;
  isRunning: boolean;
}

function RunControls({ cells, stale, isRunning }: RunControlsProps): ReactElement {
  const session = useSession();
  const runnable = cells.filter((cell) => mayRunCell(session, cell)).map(({ id }) => id);
  const staleIds = runnable.filter((id) => stale.has(id));
  if (isRunning) {
    return (
      <Button
        icon={CircleStop}
        aria-label="Stop all"
        className={styles.runAll}
        onClick={() => session.runs.cancel()}
      >
        <span className={styles.wideOnly}>Stop all</span>
      </Button>
    );
  }
  return (
    <>
      {staleIds.length > 0 && (
        <Button
          variant="ghost"
          icon={History}
          className={styles.wideOnly}
          onClick={() => session.runs.run(staleIds)}
        >
          Run {staleIds.length} stale
        </Button>
      )}
      <Button
        icon={Play}
        aria-label="Run all"
        className={styles.runAll}
        disabled={runnable.length === 0}
        onClick={() => session.runs.run(runnable)}
      >
        <span className={styles.wideOnly}>Run all</span>
      </Button>
    </>
  );
}
