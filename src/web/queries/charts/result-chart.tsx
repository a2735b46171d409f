import { ImageDown } from 'lucide-react';
import type { CSSProperties, ReactElement } from 'react';
import type { ChartSettings } from '../../../common/charts/settings.ts';
import { countOf } from '../../../common/words.ts';
import { explain, IconButton, Spinner, toastError } from '../../ui/index.ts';
import styles from './chart.module.css';
import type { Figures, Graphic, Mark } from './definition.ts';
import { type ChartedResult, type Drawer, usePlot } from './queries.ts';

interface ResultChartProps {
  result: ChartedResult;
  settings: ChartSettings;
  /** For a frame of a fixed size, with controls of its own: the chart scrolls in it, and offers no picture. */
  isConfined?: boolean;
  /** Hears of a click on a bar, point, slice, stage, cell or country. */
  onPick?: ((mark: Mark) => void) | undefined;
}

/** A chart of a stored result. It fills the height that it is given, and takes more if its labels need it. */
export function ResultChart(props: ResultChartProps): ReactElement {
  const { result, settings } = props;
  const { data: plot, error } = usePlot(result, settings);
  const problem = plot && 'problem' in plot ? plot.problem : error ? explain(error).message : undefined;
  return (
    <figure className={styles.chart} data-confined={props.isConfined}>
      {settings.title && <figcaption>{settings.title}</figcaption>}
      {!plot || 'problem' in plot ? <ChartMessage>{problem}</ChartMessage> : <Drawn plot={plot} {...props} />}
    </figure>
  );
}

export function ChartMessage({ children }: { children?: string }): ReactElement {
  return <div className={styles.message}>{children ?? <Spinner isPatient label="Drawing the chart" />}</div>;
}

function notesOn(plot: Graphic | Figures, result: ChartedResult): string[] {
  const cut =
    result.cut && `The result was cut short, so this covers only its ${countOf(result.rowCount, 'row')}.`;
  return [...new Set([cut, ...plot.notes])].filter((note) => typeof note === 'string');
}

/** The function that downloads a chart as a picture, once there is something to draw. */
export function usePictureSaver(result: ChartedResult, settings: ChartSettings): (() => void) | undefined {
  const plot = usePlot(result, settings).data;
  if (!plot || 'problem' in plot) return undefined;
  return () =>
    void import('./picture.ts')
      .then(({ savePicture }) => savePicture(plot, settings.title, notesOn(plot, result)))
      .catch(toastError);
}

function SaveButton({ result, settings }: ResultChartProps): ReactElement {
  const save = usePictureSaver(result, settings);
  return (
    <IconButton size="sm" icon={ImageDown} label="Save as picture" className={styles.save} onClick={save} />
  );
}

function Drawn({
  plot,
  result,
  settings,
  isConfined,
  onPick,
}: ResultChartProps & { plot: (Graphic | Figures) & Drawer }): ReactElement {
  const notes = notesOn(plot, result);
  return (
    <>
      {'figures' in plot ? (
        <BigNumbers {...plot} />
      ) : (
        plot.Canvas && (
          <plot.Canvas
            key={plot.type}
            plot={plot}
            label={`${plot.type} chart of ${plot.subject}`}
            isConfined={isConfined}
            onPick={onPick}
          />
        )
      )}
      {notes.length > 0 && <p className={styles.notes}>{notes.join(' ')}</p>}
      {!isConfined && <SaveButton result={result} settings={settings} />}
    </>
  );
}

function BigNumbers({ figures }: Figures): ReactElement {
  return (
    <dl className={styles.numbers}>
      {figures.map(({ name, text, exact }, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: measures are told apart only by their place
        <div key={index}>
          <dt>{name}</dt>
          <dd
            title={exact === text ? undefined : exact}
            style={{ '--letters': text.length } as CSSProperties}
          >
            {text}
          </dd>
        </div>
      ))}
    </dl>
  );
}
