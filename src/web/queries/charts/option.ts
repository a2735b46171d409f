import type { BarSeriesOption, LineSeriesOption, PieSeriesOption, ScatterSeriesOption } from 'echarts/charts';
import type { GridComponentOption, LegendComponentOption, TooltipComponentOption } from 'echarts/components';
import type { ComposeOption } from 'echarts/core';
import { isNumeric, isTemporal, type Value } from '../../../common/results/columns.ts';
import { amountOf, labelOf, momentOf, tickOf } from './labels.ts';
import type { Plot, Series } from './series.ts';

export type ChartOption = ComposeOption<
  | BarSeriesOption
  | LineSeriesOption
  | PieSeriesOption
  | ScatterSeriesOption
  | GridComponentOption
  | LegendComponentOption
  | TooltipComponentOption
>;

export interface ChartTheme {
  palette: string[];
  text: string;
  line: string;
  surface: string;
  font: string;
}

export interface Tooltip {
  title: string;
  lines: { colour: string; name: string; value: string }[];
}

type Scale = 'category' | 'time' | 'value';
type Hit = { seriesIndex?: number; dataIndex: number; color?: unknown };

/** ECharts takes a string from a formatter as HTML, so `draw` must build the tooltip from text nodes. */
export function optionOf(
  plot: Plot,
  theme: ChartTheme,
  draw: (tooltip: Tooltip) => HTMLElement,
): ChartOption {
  const { type } = plot.settings;
  return {
    useUTC: true,
    animation: false,
    color: theme.palette,
    textStyle: { fontFamily: theme.font, color: theme.text },
    legend: {
      show: plot.series.length > 1 || type === 'pie',
      type: 'scroll',
      bottom: 0,
      icon: 'circle',
      itemWidth: 8,
      itemHeight: 8,
      itemGap: 14,
      textStyle: { color: theme.text },
      pageTextStyle: { color: theme.text },
      pageIconColor: theme.text,
      pageIconInactiveColor: theme.line,
      pageIconSize: 10,
    },
    tooltip: {
      trigger: type === 'pie' || type === 'scatter' ? 'item' : 'axis',
      axisPointer: { type: type === 'bar' ? 'shadow' : 'line' },
      confine: true,
      backgroundColor: theme.surface,
      borderColor: theme.line,
      formatter: (hits) => draw(tooltipOf(plot, [hits].flat())),
    },
    ...(type === 'pie' ? pie(plot, theme) : cartesian(plot, theme)),
  };
}

export function tooltipOf({ settings, series }: Plot, hits: Hit[]): Tooltip {
  const found = hits.flatMap(({ seriesIndex = 0, dataIndex, color }) => {
    const { name = '', points = [] } = series[seriesIndex] ?? {};
    const [x = null, y = null] = points[dataIndex] ?? [];
    return y === null ? [] : [{ x, line: { colour: String(color), name, value: amountOf(y) } }];
  });
  return {
    title: found[0] ? labelOf(found[0].x, settings.bucket) : '',
    lines: found.map(({ line }) => line),
  };
}

function pie({ series, settings }: Plot, theme: ChartTheme): ChartOption {
  const data = series[0]?.points.map(([x, y]) => ({ name: labelOf(x, settings.bucket), value: Number(y) }));
  return {
    series: {
      type: 'pie',
      data,
      radius: ['42%', '70%'],
      center: ['50%', '46%'],
      minShowLabelAngle: 8,
      label: { color: theme.text, formatter: ({ name, percent = 0 }) => `${name}  ${Math.round(percent)}%` },
      itemStyle: { borderColor: theme.surface, borderWidth: 2 },
    },
  };
}

function cartesian(plot: Plot, theme: ChartTheme): ChartOption {
  const { settings, series } = plot;
  const scale = scaleOf(plot);
  const style = {
    axisTick: { show: false },
    nameTextStyle: { color: theme.text },
    nameLocation: 'middle' as const,
  };
  const label = { color: theme.text, hideOverlap: true };
  const along = {
    ...style,
    ...alongAxis(plot, scale, label),
    name: settings.x,
    nameGap: 28,
    axisLine: { lineStyle: { color: theme.line } },
    splitLine: { show: false },
  };
  const across = {
    ...style,
    type: 'value' as const,
    name: series.length === 1 && settings.series === undefined ? series[0]?.name : undefined,
    nameGap: 28,
    scale: settings.type === 'scatter',
    axisLine: { show: false },
    axisLabel: { ...label, formatter: tickOf },
    splitLine: { lineStyle: { color: theme.line } },
  };
  return {
    grid: { top: 12, right: 16, bottom: series.length > 1 ? 32 : 4, left: 4, outerBoundsMode: 'same' },
    xAxis: settings.horizontal ? across : along,
    yAxis: settings.horizontal ? { ...along, name: undefined, inverse: true } : across,
    series: series.map((one) => seriesOption(plot, one, scale)),
  };
}

function alongAxis({ series, settings, x }: Plot, scale: Scale, label: object): object {
  if (scale === 'value') {
    const isWhole = x?.kind === 'integer';
    return {
      type: scale,
      scale: true,
      minInterval: Number(isWhole),
      axisLabel: { ...label, formatter: isWhole ? String : tickOf },
    };
  }
  if (scale === 'time')
    return { type: scale, minInterval: x?.kind === 'date' ? 86_400_000 : 0, axisLabel: label };
  const data = categoriesOf(series).map((value) => labelOf(value, settings.bucket));
  const isCrowded = x?.kind === 'text' && !settings.horizontal && data.join('').length > 70;
  const crowded = isCrowded && { rotate: 40, interval: data.length <= 40 ? 0 : 'auto' };
  return { type: scale, data, axisLabel: { ...label, width: 130, overflow: 'truncate', ...crowded } };
}

/** Dates and numbers get a true scale, unless there are bars, or a value that has no place on one. */
function scaleOf({ x, series, settings }: Plot): Scale {
  if (!x || settings.type === 'bar') return 'category';
  const placeable = (place: (value: Value) => number): boolean =>
    series.every(({ points }) => points.every(([value]) => value === null || Number.isFinite(place(value))));
  if (isTemporal(x.kind) && placeable(momentOf)) return 'time';
  return isNumeric(x.kind) && placeable(Number) ? 'value' : 'category';
}

function categoriesOf(series: Series[]): Value[] {
  return [...new Set(series.flatMap(({ points }) => points.map(([x]) => x)))];
}

function seriesOption(
  { settings, series }: Plot,
  { name, points }: Series,
  scale: Scale,
): BarSeriesOption | LineSeriesOption | ScatterSeriesOption {
  const categories = new Map(scale === 'category' ? categoriesOf(series).map((x, index) => [x, index]) : []);
  const data = points.map(([x, y]) => {
    const along =
      scale === 'category' ? (categories.get(x) ?? Number.NaN) : scale === 'time' ? momentOf(x) : numberOf(x);
    return settings.horizontal ? [numberOf(y), along] : [along, numberOf(y)];
  });
  const stack = settings.stacked ? 'all' : undefined;
  if (settings.type === 'bar') {
    return {
      type: 'bar',
      name,
      data,
      stack,
      barMaxWidth: 48,
      barGap: '8%',
      itemStyle: { borderRadius: stack ? 0 : 2 },
    };
  }
  if (settings.type === 'scatter')
    return { type: 'scatter', name, data, symbolSize: 6, itemStyle: { opacity: 0.65 } };
  return {
    type: 'line',
    name,
    data,
    stack,
    symbol: 'circle',
    symbolSize: 5,
    showSymbol: points.length <= 40,
    connectNulls: settings.series !== undefined && !stack,
    lineStyle: { width: 2 },
    areaStyle: settings.type === 'area' ? { opacity: stack ? 0.55 : 0.18 } : undefined,
  };
}

/** ECharts leaves a gap for NaN. */
function numberOf(value: Value): number {
  return value !== null && Number.isFinite(Number(value)) ? Number(value) : Number.NaN;
}
