import { lazy, type ReactElement, Suspense, useLayoutEffect, useRef, useState } from 'react';
import { guessFigures } from '../../../common/charts/guesses.ts';
import type { ChartSettings } from '../../../common/charts/settings.ts';
import { isDrawn } from '../../../common/dashboards/kinds.ts';
import type { Pivot } from '../../../common/results/pivot.ts';
import { guessPivot } from '../../../common/results/pivot-guess.ts';
import type { View } from '../../../common/results/views.ts';
import {
  type ChartedResult,
  ChartMessage,
  FilterChips,
  type Mark,
  ResultChart,
  ResultGrid,
  ResultPivot,
  rowsWithin,
  useGuess,
} from '../../queries/index.ts';
import { explain } from '../../ui/index.ts';
import { PrintedRows } from './printed-rows.tsx';
import type { ShownWidget } from './source.ts';
import styles from './widget.module.css';

const Markdown = lazy(async () => ({ default: (await import('../../markdown/index.ts')).Markdown }));

export function WidgetText({ text }: { text: string }): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it may scroll, which the keyboard must be able to do.
    <div className={styles.text} tabIndex={0}>
      <Suspense>
        <Markdown source={text} />
      </Suspense>
    </div>
  );
}

type Look = Pick<ShownWidget, 'kind' | 'title' | 'chart' | 'pivot'>;

export function pivotOf({ pivot }: Look, { columns }: ChartedResult): Pivot {
  return pivot ?? guessPivot(columns);
}

/** How a chart or a metric is drawn: as it was set, or else as suits the result. */
export function useChartOf(
  { kind, chart }: Look,
  result: ChartedResult,
): { settings?: ChartSettings; error: unknown } {
  const guess = useGuess(result, kind === 'chart' && !chart && !result.chart);
  if (result.chart) return { settings: result.chart, error: null };
  const figures = chart?.type === 'number' ? chart : guessFigures(result);
  return { settings: kind === 'metric' ? figures : (chart ?? guess.data), error: guess.error };
}

interface WidgetBodyProps {
  widget: Look;
  result: ChartedResult;
  /** How the reader has sorted and filtered a table. */
  view: View;
  onViewChange(view: View): void;
  onPick?: ((mark: Mark, settings: ChartSettings) => void) | undefined;
}

/** A result as a chart, a metric, a pivot or a table. It fills a flex column, and never grows it. */
export function WidgetBody(props: WidgetBodyProps): ReactElement {
  if (props.result.columns.length === 0 && !props.result.reader)
    return <ChartMessage>This statement gives no rows.</ChartMessage>;
  return isDrawn(props.widget) ? <ChartBody {...props} /> : <TableBody {...props} />;
}

function ChartBody({ widget, result, onPick }: WidgetBodyProps): ReactElement {
  const { settings, error } = useChartOf(widget, result);
  if (!settings) return <ChartMessage>{error ? explain(error).message : undefined}</ChartMessage>;
  return (
    <ResultChart
      isConfined
      result={result}
      settings={{ ...settings, title: undefined }}
      onPick={onPick && ((mark) => onPick(mark, settings))}
    />
  );
}

function TableBody({ widget, result, view, onViewChange }: WidgetBodyProps): ReactElement {
  const frame = useRef<HTMLDivElement>(null);
  const [maxRows, setMaxRows] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setMaxRows(rowsWithin(entry?.contentRect.height ?? 0)));
    observer.observe(frame.current as HTMLElement);
    return () => observer.disconnect();
  }, []);
  return (
    <>
      <FilterChips
        columns={result.columns}
        filters={view.filters}
        onChange={(filters) => onViewChange({ ...view, filters })}
      />
      <div ref={frame} className={styles.table}>
        {maxRows > 0 && widget.kind === 'pivot' && (
          <ResultPivot
            resultId={result.id}
            reader={result.reader}
            pivot={pivotOf(widget, result)}
            selection={view}
            maxRows={maxRows}
          />
        )}
        {maxRows > 0 && widget.kind === 'table' && (
          <ResultGrid
            label={widget.title || 'Table'}
            result={result}
            view={view}
            onViewChange={onViewChange}
            maxRows={maxRows}
          />
        )}
      </div>
      {widget.kind === 'table' && (
        <PrintedRows
          title={widget.title || 'Table'}
          result={result}
          view={view}
          rowsInView={maxRows}
          within={frame.current}
        />
      )}
    </>
  );
}
