import {
  ChartColumn,
  ChevronsDownUp,
  ChevronsUpDown,
  Grid2x2,
  SlidersHorizontal,
  Table2,
} from 'lucide-react';
import { type ReactElement, useState } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import type { Staleness } from '../../../common/notebooks/staleness.ts';
import type { Result } from '../../../common/operations/results.ts';
import type { Pivot } from '../../../common/results/pivot.ts';
import { guessPivot } from '../../../common/results/pivot-guess.ts';
import type { View } from '../../../common/results/views.ts';
import { AddToDashboard } from '../../dashboards/add-button.tsx';
import {
  ExportMenu,
  FilterChips,
  gridHeight,
  PivotEditor,
  ResultGrid,
  ResultPivot,
  type RowSource,
  useGuess,
} from '../../queries/index.ts';
import { IconButton, SegmentedControl } from '../../ui/index.ts';
import { additionOfCell } from '../additions.ts';
import { useSession } from '../session.ts';
import { CellChart } from './cell-chart.tsx';
import styles from './output.module.css';
import { RowSearch, Summary } from './result-bar.tsx';

export const GRID_ROWS = 10;
const TALL_GRID_ROWS = 24;

const VIEWS = [
  { value: 'table', label: 'Table', icon: Table2 },
  { value: 'pivot', label: 'Pivot', icon: Grid2x2 },
  { value: 'chart', label: 'Chart', icon: ChartColumn },
] as const;

interface ResultViewProps {
  cell: Cell;
  result: Result;
  stale: Staleness | undefined;
  /** Those that were shown while it ran. */
  firstRows?: RowSource | undefined;
}

/** About how tall the style sheet makes a result. */
export function resultHeight(cell: Cell, result: Result): number {
  const [bar, chart] = [39, 340];
  return bar + (cell.view === 'chart' ? chart : gridHeight(result.rowCount, GRID_ROWS));
}

export function ResultView({ cell, result, stale, firstRows }: ResultViewProps): ReactElement {
  const session = useSession();
  const { name, mayEdit, commands } = session;
  // An editor chooses for everyone. Anyone else chooses for themselves.
  const [ownChoice, setOwnChoice] = useState<Cell['view']>();
  const [view, setView] = useState<View>({});
  const [ownPivot, setOwnPivot] = useState<Pivot>();
  const [isTall, setTall] = useState(false);
  const [isEditingChart, setEditingChart] = useState(false);
  const shown = (mayEdit ? undefined : ownChoice) ?? cell.view;
  const pivot = (mayEdit ? undefined : ownPivot) ?? cell.pivot ?? guessPivot(result.columns);
  // Someone else may switch the view, so what does not show must not apply.
  const applied = { table: view, pivot: { filters: view.filters }, chart: {} }[shown];
  const guess = useGuess(result, false).data;
  const chart = cell.chart ?? guess ?? null;
  const maxRows = isTall ? TALL_GRID_ROWS : GRID_ROWS;

  function show(choice: Cell['view']): void {
    if (mayEdit) commands.update(cell.id, { view: choice });
    else setOwnChoice(choice);
    setEditingChart(cell.chart === null);
  }

  function setPivot(next: Pivot): void {
    if (mayEdit) commands.update(cell.id, { pivot: next });
    else setOwnPivot(next);
  }

  const summary = <Summary result={result} stale={stale} />;
  if (result.columns.length === 0) return <div className={styles.bar}>{summary}</div>;
  return (
    <>
      <div className={styles.bar}>
        <SegmentedControl
          label="Show as"
          className={styles.views}
          options={VIEWS}
          value={shown}
          onChange={show}
        />
        {summary}
        {shown === 'table' && (
          <RowSearch initial={view.search} onSearch={(search) => setView({ ...view, search })} />
        )}
        {shown !== 'chart' && result.rowCount > GRID_ROWS && (
          <IconButton
            size="sm"
            icon={isTall ? ChevronsDownUp : ChevronsUpDown}
            label={isTall ? 'Show fewer rows' : 'Show more rows'}
            onClick={() => setTall(!isTall)}
          />
        )}
        {shown === 'chart' && mayEdit && (
          <IconButton
            size="sm"
            icon={SlidersHorizontal}
            label="Edit chart"
            aria-pressed={isEditingChart}
            onClick={() => setEditingChart(!isEditingChart)}
          />
        )}
        <AddToDashboard addition={() => additionOfCell(session, { ...cell, chart, pivot, view: shown })} />
        <ExportMenu
          result={result}
          view={applied}
          pivot={shown === 'pivot' ? pivot : undefined}
          fileName={cell.name ?? name}
        />
      </div>
      <div className={styles.body}>
        {shown !== 'chart' && (
          <FilterChips
            columns={result.columns}
            filters={view.filters}
            onChange={(filters) => setView({ ...view, filters })}
          />
        )}
        {shown === 'pivot' && (
          <>
            <PivotEditor columns={result.columns} value={pivot} onChange={setPivot} />
            <ResultPivot resultId={result.id} pivot={pivot} selection={applied} maxRows={maxRows} />
          </>
        )}
        {shown === 'table' && (
          <ResultGrid
            label="Result"
            result={result}
            view={view}
            onViewChange={setView}
            maxRows={maxRows}
            standIn={firstRows}
          />
        )}
        {shown === 'chart' && <CellChart cell={cell} result={result} isEditing={isEditingChart && mayEdit} />}
      </div>
    </>
  );
}
