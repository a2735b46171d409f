import { ImageDown } from 'lucide-react';
import { lazy, type ReactElement, Suspense } from 'react';
import type { ChartSettings } from '../../../common/charts/settings.ts';
import { explain, IconButton, Spinner, toastError } from '../../ui/index.ts';
import { countOf } from '../counts.ts';
import styles from './chart.module.css';
import type { Figures, Graphic } from './definition.ts';
import { type ChartedResult, loadCanvas, usePlot } from './queries.ts';

const ChartCanvas = lazy(async () => ({ default: (await loadCanvas()).ChartCanvas }));

interface ResultChartProps {
  result: ChartedResult;
  settings: ChartSettings;
}

/** A chart of a stored result. It fills the height that it is given, and takes more if its labels need it. */
export function ResultChart({ result, settings }: ResultChartProps): ReactElement {
  const { data: plot, error } = usePlot(result, settings);
  const problem = plot && 'problem' in plot ? plot.problem : error ? explain(error).message : undefined;
  return (
    <figure className={styles.chart}>
      {settings.title && <figcaption>{settings.title}</figcaption>}
      {!plot || 'problem' in plot ? (
        <ChartMessage>{problem}</ChartMessage>
      ) : (
        <Drawn plot={plot} result={result} settings={settings} />
      )}
    </figure>
  );
}

export function ChartMessage({ children }: { children?: string }): ReactElement {
  return <div className={styles.message}>{children ?? <Spinner label="Drawing the chart" />}</div>;
}

function Drawn({
  plot,
  result,
  settings,
}: ResultChartProps & { plot: (Graphic | Figures) & { type: string } }): ReactElement {
  const cut =
    result.cut && `The result was cut short, so this covers only its ${countOf(result.rowCount, 'row')}.`;
  const notes = [...new Set([cut, ...plot.notes])].filter((note) => typeof note === 'string');
  async function save(): Promise<void> {
    const { savePicture } = await import('./picture.ts');
    await savePicture(plot, settings.title, notes);
  }
  return (
    <Suspense fallback={<ChartMessage />}>
      {'figures' in plot ? (
        <BigNumbers {...plot} />
      ) : (
        <ChartCanvas key={plot.type} plot={plot} label={`${plot.type} chart of ${plot.subject}`} />
      )}
      {notes.length > 0 && <p className={styles.notes}>{notes.join(' ')}</p>}
      <IconButton
        size="sm"
        icon={ImageDown}
        label="Save as picture"
        className={styles.save}
        onClick={() => save().catch(toastError)}
      />
    </Suspense>
  );
}

function BigNumbers({ figures }: Figures): ReactElement {
  return (
    <dl className={styles.numbers}>
      {figures.map(({ name, text, exact }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: measures are told apart only by their place
        <div key={index}>
          <dt>{name}</dt>
          <dd title={exact === text ? undefined : exact}>{text}</dd>
        </div>
      ))}
    </dl>
  );
}
