import { lazy, type ReactElement, Suspense } from 'react';
import type { ChartSettings } from '../../../common/charts/settings.ts';
import { explain, Spinner } from '../../ui/index.ts';
import type { ResultRef } from '../grid/use-result-rows.ts';
import styles from './chart.module.css';
import { amountOf } from './labels.ts';
import { usePlot } from './queries.ts';
import { effective, type Plot, problemWith } from './series.ts';

const loadCanvas = (): Promise<typeof import('./chart-canvas.tsx')> => import('./chart-canvas.tsx');
const ChartCanvas = lazy(async () => ({ default: (await loadCanvas()).ChartCanvas }));

interface ResultChartProps {
  result: ResultRef;
  settings: ChartSettings;
}

/** A chart of a stored result. It fills the height that it is given. */
export function ResultChart({ result, settings }: ResultChartProps): ReactElement {
  const usable = effective(settings, result.columns);
  const problem = result.rowCount === 0 ? 'There are no rows to draw.' : problemWith(usable, result.columns);
  return (
    <figure className={styles.chart}>
      {settings.title && <figcaption>{settings.title}</figcaption>}
      {problem ? <ChartMessage>{problem}</ChartMessage> : <Drawing result={result} settings={usable} />}
    </figure>
  );
}

export function ChartMessage({ children }: { children?: string }): ReactElement {
  return <div className={styles.message}>{children ?? <Spinner label="Drawing the chart" />}</div>;
}

function Drawing({ result, settings }: ResultChartProps): ReactElement {
  const { data: plot, error } = usePlot(result, settings);
  // ECharts loads while the server aggregates.
  if (settings.type !== 'number') void loadCanvas();
  if (!plot) return <ChartMessage>{error ? explain(error).message : undefined}</ChartMessage>;
  if (plot.settings.type === 'number') return <BigNumbers plot={plot} />;
  const problem = pieProblem(plot);
  if (problem) return <ChartMessage>{problem}</ChartMessage>;
  const label = `${plot.settings.type} chart of ${plot.series.map(({ name }) => name).join(', ')} by ${plot.settings.x}`;
  return (
    <Suspense fallback={<ChartMessage />}>
      <ChartCanvas plot={plot} label={label} />
      {plot.omission && <p className={styles.omission}>{plot.omission}</p>}
    </Suspense>
  );
}

/** A pie that left slices out would give wrong shares for the rest. */
function pieProblem({ settings, series, omission }: Plot): string | undefined {
  if (settings.type !== 'pie') return undefined;
  if (omission)
    return `“${settings.x}” has too many values for a pie. Choose another column, or a bar chart.`;
  const hasNegative = series[0]?.points.some(([, y]) => Number(y) < 0);
  return hasNegative ? 'A pie cannot show amounts below zero. Choose a bar chart.' : undefined;
}

function BigNumbers({ plot }: { plot: Plot }): ReactElement {
  return (
    <dl className={styles.numbers}>
      {plot.series.map(({ name, points }, index) => (
        <div key={index}>
          <dt>{name}</dt>
          <dd>{amountOf(points[0]?.[1] ?? null)}</dd>
        </div>
      ))}
    </dl>
  );
}
