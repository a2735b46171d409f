import type { SeriesOption } from 'echarts';
import { ChartArea, ChartColumn, ChartLine } from 'lucide-react';
import type { Aggregated } from '../../../../common/charts/aggregated.ts';
import { guessBar, guessLine } from '../../../../common/charts/guesses.ts';
import { isContinuous } from '../../../../common/charts/profile.ts';
import {
  axisGroups,
  MOST_DATED_BARS,
  MOST_POINTS,
  orderAlongX,
  risesAlongX,
} from '../../../../common/charts/questions.ts';
import type { ChartSettings } from '../../../../common/charts/settings.ts';
import { type Column, isNumeric, isTemporal, type Value } from '../../../../common/results/columns.ts';
import {
  AXIS_ROOM,
  type Axis,
  amountAxis,
  axisNotes,
  bottomAxis,
  fitsAlong,
  gridOf,
  heightOf,
  placeOf,
  ROW_HEIGHT,
  scaledAxis,
  sideAxis,
  underBars,
} from '../axes.ts';
import type { ChartDefinition, Drawing, Frame, Hit, Plot, PlotRequest, Tooltip } from '../definition.ts';
import { axisLabelsOf, labelOf } from '../labels.ts';
import { fullAmountOf, markOf, numberOf, shareOf, sumOf } from '../numbers.ts';
import { everyPeriod } from '../periods.ts';
import { groupingNotes, leftOut, measuredBy, type Series, seriesOf, valuesAt } from '../series.ts';

const shared = {
  family: 'axis',
  slots: [
    { key: 'x', label: 'X axis' },
    { key: 'series', label: 'Split by', none: 'Nothing' },
  ],
  measures: { label: 'Y axis', most: 8 },
  guess: guessLine,
  plot,
} satisfies Partial<ChartDefinition>;

export const bar: ChartDefinition = {
  ...shared,
  label: 'Bar',
  icon: ChartColumn,
  controls: ['bucket', 'sort', 'stacked', 'horizontal', 'labels', 'xAxis', 'yAxis', 'format'],
  guess: guessBar,
};

export const line: ChartDefinition = {
  ...shared,
  label: 'Line',
  icon: ChartLine,
  controls: ['bucket', 'sort', 'labels', 'xAxis', 'yAxis', 'format'],
};

export const area: ChartDefinition = {
  ...line,
  label: 'Area',
  icon: ChartArea,
  controls: [...line.controls, 'stacked'],
};

interface Table {
  settings: ChartSettings;
  groups: Aggregated;
  x: Column;
  xs: Value[];
  series: Series[];
  /** The size of the stack at each `x`. */
  totals: number[];
  /** Where each `x` lies, if they are drawn to scale. */
  places: number[] | undefined;
}

async function plot(request: PlotRequest): Promise<Plot> {
  const { settings, columns, aggregate } = request;
  const x = columns.find(({ name }) => name === settings.x) as Column;
  const isBar = settings.type === 'bar';
  const isRising = risesAlongX(request);
  const groups = await aggregate(axisGroups(request));
  const { bucket } = groups.x;
  const found = valuesAt(groups.seriesRest ?? groups.rows, 0);
  const hasPeriods = isTemporal(x.kind) && orderAlongX(request) === 'x' && (isBar || bucket !== undefined);
  const xs = hasPeriods ? everyPeriod(found, bucket, isBar ? MOST_DATED_BARS : MOST_POINTS) : found;
  const series = seriesOf(settings, groups, xs);
  const totals = xs.map((_, index) => sumOf(series.map(({ values }) => Math.abs(numberOf(values[index])))));
  // ECharts would stack along a numeric X, not across it.
  const isScaled = isRising && !isBar && !(settings.stacked && isNumeric(x.kind));
  const places = isScaled ? xs.map((value) => placeOf(value, x, settings.xAxis)) : undefined;
  const table = { settings, groups, x, xs, series, totals, places };
  return {
    subject: `${series.map(({ name }) => name).join(', ')} by ${x.name}`,
    notes: [
      ...groupingNotes(settings, groups),
      leftOut(
        places?.filter(Number.isNaN).length ?? 0,
        'value',
        `of “${x.name}” with no place on the axis, such as NULL,`,
      ),
      ...axisNotes(
        series.flatMap(({ values }) => values),
        settings.normalized ? undefined : settings.yAxis,
      ),
    ],
    markAt: ({ dataIndex, seriesIndex = -1 }) => ({
      ...groups.x,
      x: xs[dataIndex],
      series: series[seriesIndex]?.key,
    }),
    draw: (frame) => draw(table, frame),
  };
}

function draw(table: Table, frame: Frame): Drawing {
  const { settings, groups, x, xs, series, places } = table;
  const isBar = settings.type === 'bar';
  const areSteps =
    isContinuous(x) && (settings.sort ?? 'x') === 'x' && (isTemporal(x.kind) || xs.length > 30);
  const isFlat = isBar && Boolean(settings.horizontal || (!areSteps && !fitsAlong(frame, xs.length)));
  const labels = axisLabelsOf(xs, groups.x);
  const title = settings.xAxis?.title;
  const bottom = (): Axis =>
    places
      ? scaledAxis(
          frame,
          groups.columns[0]?.kind === 'date' ? { ...x, kind: 'date' } : x,
          places,
          settings.xAxis,
        )
      : bottomAxis(frame, title || x.name, labels, areSteps || !fitsAlong(frame, xs.length));
  const across = measureAxis(table, frame);
  const hasLegend = series.length > 1 || settings.series !== undefined;
  return {
    height: isFlat
      ? xs.length * Math.max(ROW_HEIGHT, settings.stacked ? 0 : series.length * 5) + AXIS_ROOM + 30
      : undefined,
    tooltip: (hits) => tooltipOf(table, hits),
    option: {
      grid: gridOf(hasLegend),
      legend: { show: hasLegend },
      tooltip: { trigger: 'axis', axisPointer: { type: isBar ? 'shadow' : 'line' } },
      // A long list scrolls, so its scale goes where it starts.
      xAxis: isFlat ? { ...across, position: xs.length > 24 ? 'top' : 'bottom' } : bottom(),
      yAxis: isFlat ? sideAxis(frame, title, labels) : across,
      series: series.map((one) => seriesOption(table, one, isFlat, frame)),
    },
  };
}

function measureAxis({ settings, groups, series }: Table, { theme }: Frame): Axis {
  const name = settings.y.length === 1 ? measuredBy(settings, groups) : undefined;
  if (settings.normalized)
    return amountAxis(theme, name, { title: settings.yAxis?.title, max: 1, format: { style: 'percent' } });
  const isWhole = groups.columns.slice(-settings.y.length).every(({ kind }) => kind === 'integer');
  const amounts = series.flatMap(({ values }) => values.map(numberOf));
  const axis = settings.type === 'bar' ? underBars(settings.yAxis, amounts) : settings.yAxis;
  return amountAxis(theme, name, { ...axis, format: settings.format, isWhole });
}

function seriesOption(
  { settings, groups, places, totals }: Table,
  { name, values, isRest }: Series,
  isFlat: boolean,
  { theme }: Frame,
): SeriesOption {
  const { type, normalized } = settings;
  const stack = settings.stacked ? 'all' : undefined;
  const data = values.map((value, index) => {
    const amount = heightOf(
      value ?? (stack && type === 'area' ? 0 : null),
      normalized ? undefined : settings.yAxis,
    );
    const point = [places?.[index] ?? index, normalized ? amount / (totals[index] || 1) : amount];
    return isFlat ? point.reverse() : point;
  });
  const label = {
    show: Boolean(settings.labels),
    position: stack && type === 'bar' ? 'inside' : isFlat ? 'right' : 'top',
    color: stack && type === 'bar' ? theme.surface : theme.text,
    fontSize: 11,
    formatter: ({ dataIndex, seriesIndex }: Hit): string =>
      normalized
        ? shareOf(numberOf(values[dataIndex]) || 0, totals[dataIndex] ?? 0)
        : markOf(values[dataIndex] ?? null, settings, settings.series === undefined ? seriesIndex : 0),
  } as const;
  const common = {
    name,
    data,
    stack,
    label,
    ...(isRest && { color: theme.muted }),
    labelLayout: { hideOverlap: true },
  };
  if (type === 'bar')
    return { ...common, type, barMaxWidth: 48, barGap: '8%', itemStyle: { borderRadius: stack ? 0 : 2 } };
  return {
    ...common,
    type: 'line',
    symbol: 'circle',
    symbolSize: 5,
    showSymbol: Boolean(settings.labels) || values.filter((value) => value !== null).length <= 40,
    connectNulls: (settings.series !== undefined || groups.x.bucket !== undefined) && !stack,
    lineStyle: { width: 2 },
    areaStyle: type === 'area' ? { opacity: stack ? 0.55 : 0.18 } : undefined,
  };
}

function tooltipOf({ settings, groups, xs, series, totals }: Table, hits: Hit[]): Tooltip {
  const lines = hits.flatMap(({ seriesIndex = 0, dataIndex, color }) => {
    const { name = '', values = [] } = series[seriesIndex] ?? {};
    const value = values[dataIndex] ?? null;
    const share = settings.normalized ? ` (${shareOf(numberOf(value), totals[dataIndex] ?? 0)})` : '';
    return value === null
      ? []
      : [{ colour: color, name, value: fullAmountOf(value, settings.format) + share }];
  });
  return { title: labelOf(xs[hits[0]?.dataIndex ?? 0] ?? null, groups.x), lines };
}
