import { type EChartsType, init, use as register, registerMap } from 'echarts/core';
import { type ReactElement, useEffect, useMemo, useRef, useState } from 'react';
import { useTheme } from '../../ui/index.ts';
import styles from './chart.module.css';
import type { Graphic, Tooltip } from './definition.ts';
import { optionOf } from './option.ts';
import { PARTS } from './parts/common.ts';
import { readTheme } from './theme.ts';

register(PARTS);

export { register };

/** A chart that needs more height scrolls. */
const MOST_HEIGHT = 680;

/** The one component that needs ECharts, so that it loads only when a chart is shown. */
export function ChartCanvas({ plot, label }: { plot: Graphic; label: string }): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const [chart, setChart] = useState<EChartsType>();
  const [width, setWidth] = useState(0);
  const themeName = useTheme();
  const theme = useMemo(() => themeName && readTheme(), [themeName]);
  const drawing = useMemo(() => (width > 0 ? plot.draw({ theme, width }) : undefined), [plot, theme, width]);

  useEffect(() => {
    if (plot.outlines)
      registerMap(plot.outlines.name, plot.outlines.shapes as Parameters<typeof registerMap>[1]);
    const instance = init(element.current, null, { renderer: 'svg' });
    setChart(instance);
    const observer = new ResizeObserver(() => {
      instance.resize();
      setWidth(instance.getDom().clientWidth);
    });
    observer.observe(instance.getDom());
    return () => {
      observer.disconnect();
      instance.dispose();
    };
  }, [plot.outlines]);

  useEffect(() => {
    if (drawing && !chart?.isDisposed())
      chart?.setOption(optionOf(drawing, theme, drawTooltip), { notMerge: true });
  }, [chart, drawing, theme]);

  const height = drawing?.height ?? 0;
  return (
    <>
      <div
        className={styles.viewport}
        style={{ minHeight: Math.min(height, MOST_HEIGHT) }}
        tabIndex={height > MOST_HEIGHT ? 0 : undefined}
      >
        <div
          ref={element}
          role="img"
          aria-label={label}
          className={styles.canvas}
          style={{ minHeight: height }}
        />
      </div>
      {height > MOST_HEIGHT && <p className={styles.hint}>Scroll the chart to see the rest.</p>}
    </>
  );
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
