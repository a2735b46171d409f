import { type EChartsType, init, use as register, registerMap } from 'echarts/core';
import {
  type ReactElement,
  type RefObject,
  useEffect,
  useEffectEvent,
  useMemo,
  useRef,
  useState,
} from 'react';
import { useTheme } from '../../ui/index.ts';
import styles from './chart.module.css';
import type { Drawing, Graphic, Hit, Mark, Tooltip } from './definition.ts';
import { optionOf } from './option.ts';
import { PARTS } from './parts/common.ts';
import { readTheme } from './theme.ts';

register(PARTS);

export { register };

/** A chart that needs more height scrolls. */
const MOST_HEIGHT = 680;

interface ChartCanvasProps {
  plot: Graphic;
  label: string;
  isConfined?: boolean | undefined;
  onPick?: ((mark: Mark) => void) | undefined;
}

/** The one component that needs ECharts, so that it loads only when a chart is shown. */
export function ChartCanvas({ plot, label, isConfined, onPick }: ChartCanvasProps): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const [chart, setChart] = useState<EChartsType>();
  const [width, setWidth] = useState(0);
  // Setting up a tooltip lays the page out, which a page of many charts puts off until one is pointed at.
  const [hasTooltip, setHasTooltip] = useState(() => !isConfined || matchMedia('(hover: none)').matches);
  const themeName = useTheme();
  const theme = useMemo(() => themeName && readTheme(), [themeName]);
  const drawing = useMemo(() => (width > 0 ? plot.draw({ theme, width }) : undefined), [plot, theme, width]);

  useEffect(() => {
    if (plot.outlines)
      registerMap(plot.outlines.name, plot.outlines.shapes as Parameters<typeof registerMap>[1]);
    // Sizes come from the observer: asking the element would lay the page out again for each chart.
    let instance: EChartsType | undefined;
    const observer = new ResizeObserver(([entry]) => {
      const { target, contentRect } = entry as ResizeObserverEntry;
      const size = { width: Math.round(contentRect.width), height: Math.round(contentRect.height) };
      if (instance) instance.resize(size);
      else instance = init(target as HTMLElement, null, { renderer: 'svg', ...size });
      setChart(instance);
      setWidth(size.width);
    });
    observer.observe(element.current as HTMLElement);
    return () => {
      observer.disconnect();
      instance?.dispose();
    };
  }, [plot.outlines]);

  const pointedAt = usePicking(chart, plot, onPick);
  useEffect(() => {
    if (!drawing || chart?.isDisposed()) return;
    function tooltip(hits: Hit[]): Tooltip {
      pointedAt.current = hits[0];
      return (drawing as Drawing).tooltip(hits);
    }
    const option = optionOf({ ...drawing, tooltip }, theme, drawTooltip);
    if (!hasTooltip) delete option.tooltip;
    chart?.setOption(option, { notMerge: true });
  }, [chart, drawing, theme, pointedAt, hasTooltip]);

  const height = (isConfined && drawing?.leastHeight) || (drawing?.height ?? 0);
  return (
    <>
      <div
        className={styles.viewport}
        style={{ minHeight: isConfined ? 0 : Math.min(height, MOST_HEIGHT) }}
        tabIndex={height > (isConfined ? 0 : MOST_HEIGHT) ? 0 : undefined}
      >
        <div
          ref={element}
          role="img"
          aria-label={label}
          className={styles.canvas}
          style={{ minHeight: height }}
          onPointerEnter={() => setHasTooltip(true)}
        />
      </div>
      {height > MOST_HEIGHT && !isConfined && (
        <p className={styles.hint}>Scroll the chart to see the rest.</p>
      )}
    </>
  );
}

/** A line is too thin to hit, so a click beside the marks of a chart with axes picks what its tooltip is about. */
function usePicking(
  chart: EChartsType | undefined,
  plot: Graphic,
  onPick: ChartCanvasProps['onPick'],
): RefObject<Hit | undefined> {
  const pointedAt = useRef<Hit>(undefined);
  const pick = useEffectEvent((hit: Hit) => {
    const mark = plot.markAt?.(hit);
    if (mark) onPick?.(mark);
  });
  useEffect(() => {
    if (!chart || chart.isDisposed()) return;
    let hit: Hit | undefined;
    chart.on('click', (event) => {
      hit = event;
    });
    function onClick(point: number[]): void {
      const isBeside = pointedAt.current && chart?.containPixel('grid', point);
      if (hit) pick(hit);
      else if (isBeside) pick({ dataIndex: pointedAt.current?.dataIndex ?? -1 });
      hit = undefined;
    }
    // ECharts' own listener, which finds the mark, is always called last.
    chart.getZr().on('click', ({ offsetX, offsetY }) => queueMicrotask(() => onClick([offsetX, offsetY])));
  }, [chart]);
  return pointedAt;
}

function drawTooltip({ title, lines }: Tooltip): HTMLElement {
  const make = (tag: string, ...children: (Node | string)[]): HTMLElement => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };
  const rows = lines.map(({ colour, name, value }) => {
    const dot = make('i');
    dot.style.background = String(colour);
    return make('div', colour ? dot : '', make('span', name), make('b', value));
  });
  return Object.assign(make('div', make('strong', title), ...rows), { className: styles.tooltip });
}
