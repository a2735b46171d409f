import { color, type EChartsType, init, use as register } from 'echarts/core';
import { type ReactElement, useEffect, useRef } from 'react';
import { readColor, useTheme } from '../../ui/index.ts';
import styles from './chart.module.css';
import { CHART_PARTS } from './echarts.ts';
import { type ChartTheme, optionOf, type Tooltip } from './option.ts';
import type { Plot } from './series.ts';

register(CHART_PARTS);

/** The one component that needs ECharts, so that it loads only when a chart is shown. */
export function ChartCanvas({ plot, label }: { plot: Plot; label: string }): ReactElement {
  const element = useRef<HTMLDivElement>(null);
  const chart = useRef<EChartsType>(null);
  const theme = useTheme();

  useEffect(() => {
    const instance = init(element.current, null, { renderer: 'svg' });
    chart.current = instance;
    const observer = new ResizeObserver(() => instance.resize());
    observer.observe(instance.getDom());
    return () => {
      observer.disconnect();
      instance.dispose();
    };
  }, []);

  useEffect(() => {
    chart.current?.setOption(optionOf(plot, readTheme(), drawTooltip), { notMerge: true });
  }, [plot, theme]);

  return <div ref={element} role="img" aria-label={label} className={styles.canvas} />;
}

function readTheme(): ChartTheme {
  const colours = [1, 2, 3, 4, 5, 6, 7, 8].map((number) => readColor(`--chart-${number}`));
  return {
    // There can be more series than colours, and those past the eighth must still be told apart.
    palette: [...colours, ...colours.map((colour) => color.modifyAlpha(colour, 0.45))],
    text: readColor('--text-muted'),
    line: readColor('--border'),
    surface: readColor('--bg-raised'),
    // ECharts puts this in an attribute without escaping its double quotes.
    font: getComputedStyle(document.body).fontFamily.replaceAll('"', "'"),
  };
}

function drawTooltip({ title, lines }: Tooltip): HTMLElement {
  const make = (tag: string, ...children: (Node | string)[]): HTMLElement => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };
  const rows = lines.map(({ colour, name, value }) => {
    const dot = make('i');
    dot.style.background = colour;
    return make('div', dot, make('span', name), make('b', value));
  });
  return Object.assign(make('div', make('strong', title), ...rows), { className: styles.tooltip });
}
