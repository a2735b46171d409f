import {
  ChartColumn,
  ChevronsDownUp,
  ChevronsUpDown,
  Grid2x2,
  History,
  Lock,
  Search,
  SlidersHorizontal,
  Table2,
  WandSparkles,
} from 'lucide-react';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import type { Staleness } from '../../../common/notebooks/staleness.ts';
import type { Result } from '../../../common/operations/results.ts';
import type { Pivot } from '../../../common/results/pivot.ts';
import { guessPivot } from '../../../common/results/pivot-guess.ts';
import type { View } from '../../../common/results/views.ts';
import { countOf } from '../../../common/words.ts';
import { AddToDashboard } from '../../dashboards/add-button.tsx';
import {
  ChartEditor,
  ChartMessage,
  CutMark,
  durationOf,
  ExportMenu,
  FilterChips,
  gridHeight,
  PivotEditor,
  ResultChart,
  ResultGrid,
  ResultPivot,
  type RowSource,
  useGuess,
} from '../../queries/index.ts';
import {
  Badge,
  Button,
  explain,
  IconButton,
  RelativeTime,
  SearchInput,
  SegmentedControl,
  Tooltip,
} from '../../ui/index.ts';
import { additionOfCell } from '../additions.ts';
import { useSession } from '../session.ts';
import styles from './output.module.css';

export const GRID_ROWS = 10;
const TALL_GRID_ROWS = 24;
const SEARCH_DELAY_MS = 200;

const VIEWS = [
  { value: 'table', label: 'Table', icon: Table2 },
  { value: 'pivot', label: 'Pivot', icon: Grid2x2 },
  { value: 'chart', label: 'Chart', icon: ChartColumn },
] as const;

const STALE_REASONS: Record<Staleness, string> = {
  edited: 'The cell has changed since this result was made.',
  selection: 'This is the result of a selection, not of the whole cell.',
  parameter: 'A parameter that this cell uses has another value now.',
  input: 'A cell or file that this one reads has changed.',
};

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

function Summary({ result, stale }: { result: Result; stale: Staleness | undefined }): ReactElement {
  return (
    <div className={styles.summary}>
      <strong>
        {result.columns.length > 0 ? countOf(result.rowCount, 'row') : (result.command ?? 'Done')}
      </strong>
      <span className={styles.timing}>
        {durationOf(result.durationMs)} · <RelativeTime at={result.createdAt} />
      </span>
      {result.cut && <CutMark cut={result.cut} />}
      {result.personal && (
        <Tooltip label="Read with your own database user. Others see it only if you pin it.">
          <span>
            <Badge icon={Lock}>Only you</Badge>
          </span>
        </Tooltip>
      )}
      {stale && (
        <Tooltip label={STALE_REASONS[stale]}>
          <span>
            <Badge tone="warning" icon={History}>
              Stale
            </Badge>
          </span>
        </Tooltip>
      )}
    </div>
  );
}

function RowSearch({
  initial,
  onSearch,
}: {
  initial: string | undefined;
  onSearch(search: string | undefined): void;
}): ReactElement {
  const [text, setText] = useState(initial);
  const search = useEffectEvent(onSearch);
  useEffect(() => {
    if (text === undefined) return;
    const timer = setTimeout(() => search(text || undefined), text ? SEARCH_DELAY_MS : 0);
    return () => clearTimeout(timer);
  }, [text]);
  if (text === undefined)
    return <IconButton size="sm" icon={Search} label="Search rows" onClick={() => setText('')} />;
  return (
    <SearchInput
      autoFocus={text === ''}
      label="Search rows"
      className={styles.search}
      maxLength={1000}
      value={text}
      onChange={(event) => setText(event.target.value)}
      onBlur={() => text === '' && setText(undefined)}
    />
  );
}

/** Until someone edits the chart it is a guess, which follows the result. */
function CellChart({
  cell,
  result,
  isEditing,
}: {
  cell: Cell;
  result: Result;
  isEditing: boolean;
}): ReactElement {
  const { commands } = useSession();
  const guess = useGuess(result, cell.chart === null);
  const settings = cell.chart ?? guess.data;
  return (
    <div className={styles.charting}>
      <div className={styles.chart} data-type={settings?.type}>
        {settings ? (
          <ResultChart result={result} settings={settings} />
        ) : (
          <ChartMessage>{guess.error ? explain(guess.error).message : undefined}</ChartMessage>
        )}
      </div>
      {isEditing && settings && (
        <div className={styles.chartEditor}>
          <ChartEditor
            result={result}
            settings={settings}
            onChange={(chart) => commands.update(cell.id, { chart })}
          />
          {cell.chart && (
            <Button
              size="sm"
              variant="ghost"
              icon={WandSparkles}
              onClick={() => commands.update(cell.id, { chart: null })}
            >
              Go back to the suggestion
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
