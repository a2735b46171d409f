import { Braces, Code, NotebookText, SlidersHorizontal, Type, Upload } from 'lucide-react';
import { Fragment, memo, type ReactElement } from 'react';
import type { Cell } from '../../common/notebooks/cell.ts';
import type { Staleness } from '../../common/notebooks/staleness.ts';
import type { CellOutput } from '../../common/operations/notebooks.ts';
import { useSelectedCell } from '../assistant/index.ts';
import { Button, EmptyState, useStore } from '../ui/index.ts';
import { CellFrame } from './cells/cell-frame.tsx';
import { useCellDrop } from './cells/dragging.ts';
import styles from './notebook.module.css';
import { openParameterDialog, ParameterBar } from './parameter-bar.tsx';
import { useSession } from './session.ts';

interface CellListProps {
  cells: Cell[];
  outputs: Map<string, CellOutput>;
  stale: Map<string, Staleness>;
  onUpload(): void;
}

export function CellList({ cells, outputs, stale, onUpload }: CellListProps): ReactElement {
  const { commands, runs, parameters, mayEdit } = useSession();
  const cursor = useStore(commands.cursor);
  const current = cells.findIndex(({ id }) => id === cursor?.cellId);
  useSelectedCell(cells[current]?.id, cells[current]?.name ?? `Cell ${current + 1}`);
  const starting = useStore(runs.starting);
  const { gap, handlers } = useCellDrop(commands);
  return (
    <div className={styles.scroller} data-scroller {...handlers}>
      <div className={styles.cells}>
        <ParameterBar />
        {cells.map((cell, index) => (
          <Fragment key={cell.id}>
            <Gap index={index} isTarget={gap === index} />
            <CellFrame
              number={index + 1}
              cell={cell}
              cursor={cursor?.cellId === cell.id ? cursor : null}
              output={outputs.get(cell.id)}
              stale={stale.get(cell.id)}
              isStarting={starting.includes(cell.id)}
            />
          </Fragment>
        ))}
        {cells.length === 0 && <EmptyState icon={NotebookText} title="This notebook has no cells" />}
        <div className={styles.gap} data-target={gap === cells.length || undefined} />
        {mayEdit && (
          <div className={styles.adders}>
            <Button icon={Code} aria-label="Add SQL cell" onClick={() => commands.insert({})}>
              SQL
            </Button>
            <Button
              icon={Type}
              aria-label="Add text cell"
              onClick={() => commands.insert({ kind: 'markdown' })}
            >
              Text
            </Button>
            <Button
              icon={Braces}
              aria-label="Add JavaScript cell"
              onClick={() => commands.insert({ kind: 'javascript' })}
            >
              JavaScript
            </Button>
            <Button
              icon={SlidersHorizontal}
              aria-label="Add parameter"
              onClick={() => openParameterDialog(parameters)}
            >
              Parameter
            </Button>
            <Button icon={Upload} onClick={onUpload}>
              Data file
            </Button>
          </div>
        )}
      </div>
    </div>
  );
}

/** The space above a cell. Its buttons are for the mouse: the keyboard has A and B. */
const Gap = memo(function Gap({ index, isTarget }: { index: number; isTarget: boolean }): ReactElement {
  const { commands, mayEdit } = useSession();
  return (
    <div className={styles.gap} data-target={isTarget || undefined}>
      {mayEdit && (
        <>
          <Button
            size="sm"
            icon={Code}
            tabIndex={-1}
            aria-label="Insert SQL here"
            onClick={() => commands.insert({}, index)}
          >
            SQL
          </Button>
          <Button
            size="sm"
            icon={Type}
            tabIndex={-1}
            aria-label="Insert text here"
            onClick={() => commands.insert({ kind: 'markdown' }, index)}
          >
            Text
          </Button>
        </>
      )}
    </div>
  );
});
