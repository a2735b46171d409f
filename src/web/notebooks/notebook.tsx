import { History, PanelRight, Play, Square } from 'lucide-react';
import { type ReactElement, useEffect, useMemo, useState } from 'react';
import type { Cell } from '../../common/notebooks/cell.ts';
import { type Staleness, staleCells } from '../../common/notebooks/staleness.ts';
import type { CellOutput } from '../../common/operations/notebooks.ts';
import type { Table } from '../../common/operations/queries.ts';
import { HeaderControls } from '../shell/index.ts';
import { Button, DropZone, IconButton } from '../ui/index.ts';
import { CellList } from './cell-list.tsx';
import { isActive } from './cell-runs.ts';
import { DataPanel } from './data/data-panel.tsx';
import { Tables } from './data/tables.ts';
import { UploadList, useUploads } from './data/uploads.tsx';
import styles from './notebook.module.css';
import { mayRunCell, useSession } from './session.ts';
import { useCells } from './use-cells.ts';

const PANEL_KEY = 'aether.dataPanel';

export function Notebook({ outputs, tables }: { outputs: CellOutput[]; tables: Table[] }): ReactElement {
  const session = useSession();
  const cells = useCells(session.doc);
  const uploads = useUploads(session);
  const [isPanelOpen, setPanelOpen] = useState(
    () =>
      session.mayEdit &&
      matchMedia('(min-width: 1101px)').matches &&
      localStorage.getItem(PANEL_KEY) !== 'closed',
  );
  const outputOf = useMemo(() => new Map(outputs.map((output) => [output.cellId, output])), [outputs]);
  const stale = staleCells(cells, outputs, tables);

  useEffect(() => {
    const [first, second] = cells;
    if (session.mayEdit && first?.source === '' && !second) session.commands.focus(first.id, 'edit');
  }, []);

  function togglePanel(): void {
    localStorage.setItem(PANEL_KEY, isPanelOpen ? 'closed' : 'open');
    setPanelOpen(!isPanelOpen);
  }

  return (
    <Tables value={tables}>
      <HeaderControls>
        {session.mayRun && <RunControls cells={cells} stale={stale} isRunning={outputs.some(isActive)} />}
        <IconButton icon={PanelRight} label="Data" aria-pressed={isPanelOpen} onClick={togglePanel} />
      </HeaderControls>
      <DropZone label="Drop a CSV file to query it" disabled={!session.mayEdit} onFiles={uploads.add}>
        <div className={styles.notebook}>
          <CellList cells={cells} outputs={outputOf} stale={stale} onUpload={uploads.pick} />
          {isPanelOpen && (
            <DataPanel cells={cells} outputs={outputOf} onUpload={uploads.pick} onClose={togglePanel} />
          )}
        </div>
        <UploadList uploads={uploads} />
      </DropZone>
    </Tables>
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
        icon={Square}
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
