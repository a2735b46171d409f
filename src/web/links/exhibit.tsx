import { type ReactElement, useState } from 'react';
import type { Exhibit } from '../../common/operations/visits.ts';
import type { Pivot } from '../../common/results/pivot.ts';
import type { View } from '../../common/results/views.ts';
import { countOf } from '../../common/words.ts';
import { CutMark, ResultChart, ResultGrid, ResultPivot } from '../queries/index.ts';
import { RelativeTime } from '../ui/index.ts';
import styles from './public.module.css';
import { readable, useToken } from './visit.ts';

const GRID_ROWS = 12;
/** The server knows the pivot, and takes no other. */
const ITS_OWN: Pivot = { rows: [], measure: { fn: 'count' } };

/** A result in the one view that its page has for it, and its age. */
export function ShownResult({ result }: { result: Exhibit }): ReactElement {
  const token = useToken();
  const [view, setView] = useState<View>({});
  const source = readable(token, result);
  return (
    <>
      {result.view === 'table' && (
        <ResultGrid label="Result" result={source} view={view} onViewChange={setView} maxRows={GRID_ROWS} />
      )}
      {result.view === 'pivot' && (
        <ResultPivot
          resultId={result.id}
          reader={source.reader}
          pivot={ITS_OWN}
          selection={{}}
          maxRows={GRID_ROWS}
        />
      )}
      {result.chart && (
        <div className={styles.chart} data-type={result.chart.type}>
          <ResultChart result={source} settings={result.chart} />
        </div>
      )}
      <footer>
        <span>
          {countOf(result.rowCount, 'row')} · <RelativeTime at={result.createdAt} />
        </span>
        {result.cut && <CutMark cut={result.cut} />}
      </footer>
    </>
  );
}
