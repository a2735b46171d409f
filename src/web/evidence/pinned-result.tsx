import { type ReactElement, useState } from 'react';
import type { Pin } from '../../common/operations/evidence.ts';
import { guessPivot } from '../../common/results/pivot-guess.ts';
import type { View } from '../../common/results/views.ts';
import {
  ChartMessage,
  FilterChips,
  ResultChart,
  ResultGrid,
  ResultPivot,
  useGuess,
} from '../queries/index.ts';
import { explain } from '../ui/index.ts';
import styles from './evidence.module.css';

const GRID_ROWS = 8;

type Shown = Pick<Pin, 'result' | 'view' | 'chart' | 'pivot'>;

/** A result in one of its views. Sorting and filtering are the reader's own, and are not kept. */
export function PinnedResult({ result, view, chart, pivot }: Shown): ReactElement {
  const [grid, setGrid] = useState<View>({});
  const guess = useGuess(result, view === 'chart' && chart === null);
  if (view === 'pivot') {
    const settings = pivot ?? guessPivot(result.columns);
    return <ResultPivot resultId={result.id} pivot={settings} selection={{}} maxRows={GRID_ROWS} />;
  }
  if (view === 'table') {
    return (
      <>
        <FilterChips
          columns={result.columns}
          filters={grid.filters}
          onChange={(filters) => setGrid({ ...grid, filters })}
        />
        <ResultGrid label="Rows" result={result} view={grid} onViewChange={setGrid} maxRows={GRID_ROWS} />
      </>
    );
  }
  const settings = chart ?? guess.data;
  return (
    <div className={styles.chart}>
      {settings ? (
        <ResultChart result={result} settings={{ ...settings, title: undefined }} />
      ) : (
        <ChartMessage>{guess.error ? explain(guess.error).message : undefined}</ChartMessage>
      )}
    </div>
  );
}
