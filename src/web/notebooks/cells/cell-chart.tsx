import { WandSparkles } from 'lucide-react';
import type { ReactElement } from 'react';
import type { Cell } from '../../../common/notebooks/cell.ts';
import type { Result } from '../../../common/operations/results.ts';
import { ChartEditor, ChartMessage, ResultChart, useGuess } from '../../queries/index.ts';
import { Button, explain } from '../../ui/index.ts';
import { useSession } from '../session.ts';
import styles from './output.module.css';

/** Until someone edits the chart it is a guess, which follows the result. */
export function CellChart({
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
