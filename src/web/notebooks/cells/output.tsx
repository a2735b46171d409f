import { CircleAlert, CircleSlash } from 'lucide-react';
import { type ReactElement, useMemo, useState } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import type { Staleness } from '../../../common/notebooks/staleness.ts';
import type { CellOutput } from '../../../common/operations/notebooks.ts';
import { FixButton } from '../../assistant/index.ts';
import { DataGrid, type RowSource, sourceOfRows } from '../../queries/index.ts';
import { withCode } from '../../ui/index.ts';
import { FileNotes } from '../data/file-notes.tsx';
import { useSession } from '../session.ts';
import styles from './output.module.css';
import { GRID_ROWS, ResultView } from './result-view.tsx';

interface OutputProps {
  cell: Cell;
  output: CellOutput;
  stale: Staleness | undefined;
}

/** Where in its SQL a failed query went wrong, if the database said. */
export function faultOffset({ state, error }: CellOutput): number | undefined {
  const position = error?.details?.position;
  return state === 'failed' && typeof position === 'number' ? position : undefined;
}

export function Output({ cell, output, stale }: OutputProps): ReactElement {
  const { state, result, preview, error } = output;
  const firstRows = useFirstRows(output);
  // A result of the same SQL is more use than the first rows of the next.
  const isCurrent = result !== null && output.query?.source === cell.source;
  if (preview && firstRows && !isCurrent && cell.view === 'table') return <Preview source={firstRows} />;
  return (
    <>
      {state === 'failed' && <Failure output={output} />}
      {(state === 'cancelled' || state === 'skipped') && (
        <p className={styles.remark}>
          <CircleSlash size={14} />
          {error?.message ?? 'Stopped.'} {result && 'The result below is from an earlier run.'}
        </p>
      )}
      {result && (
        <>
          <FileNotes cellId={cell.id} />
          <ResultView
            // Sorting and column widths last from one run to the next, while the columns stay the same.
            key={JSON.stringify(result.columns)}
            cell={cell}
            result={result}
            stale={stale}
            firstRows={preview ? undefined : firstRows}
          />
        </>
      )}
    </>
  );
}

function Failure({ output }: { output: CellOutput }): ReactElement {
  const { id, mayEdit } = useSession();
  const offset = faultOffset(output);
  const line = offset === undefined ? undefined : output.query?.source.slice(0, offset).split('\n').length;
  return (
    <div role="alert" className={styles.failure}>
      <CircleAlert size={14} />
      <div>
        <pre>{output.error?.message}</pre>
        {output.error?.remedy && <p>{withCode(output.error.remedy)}</p>}
      </div>
      {line && <span>Line {line}</span>}
      {mayEdit && <FixButton notebookId={id} cellId={output.cellId} />}
    </div>
  );
}

/** A running query's preview. It is kept if that run succeeds, so that no gap comes between it and the result. */
function useFirstRows({ state, preview, result }: CellOutput): RowSource | undefined {
  const [kept, setKept] = useState({ preview, resultId: undefined as string | undefined });
  const resultId = state === 'succeeded' ? result?.id : undefined;
  const isItsResult = resultId !== undefined && (kept.resultId ?? resultId) === resultId;
  const wanted = isItsResult ? kept.preview : preview;
  if (wanted !== kept.preview || resultId !== kept.resultId) setKept({ preview: wanted, resultId });
  return useMemo(() => (wanted ? sourceOfRows(wanted.columns, wanted.rows) : undefined), [wanted]);
}

function Preview({ source }: { source: RowSource }): ReactElement {
  return (
    <>
      <div className={styles.bar}>The first rows. More are on their way.</div>
      <DataGrid label="First rows" source={source} maxRows={GRID_ROWS} />
    </>
  );
}
