import type { EChartsOption, XAXisComponentOption, YAXisComponentOption } from 'echarts';
import { momentOf } from '../../../common/charts/moments.ts';
import { isAmount } from '../../../common/charts/profile.ts';
import { DAY } from '../../../common/charts/rounding.ts';
import type { ChartAxis, NumberFormat } from '../../../common/charts/settings.ts';
import { type Column, isNumeric, isTemporal, type Value } from '../../../common/results/columns.ts';
import type { ChartTheme, Frame, Note } from './definition.ts';
import { numberOf, tickOf } from './numbers.ts';
import { leftOut } from './series.ts';

export type Axis = XAXisComponentOption & YAXisComponentOption;

export const LETTER_WIDTH = 6.8;
export const ROW_HEIGHT = 18;
/** What an axis with its title takes from the chart's width or height. */
export const AXIS_ROOM = 70;

export function gridOf(hasLegend: boolean): EChartsOption['grid'] {
  return { top: 16, right: 16, bottom: hasLegend ? 32 : 4, left: 4, outerBoundsMode: 'same' };
}

type PlainAxis = Pick<
  Axis,
  'name' | 'nameLocation' | 'nameGap' | 'nameTruncate' | 'nameTextStyle' | 'axisLine' | 'splitLine'
> & { axisTick: { show: boolean } };

function plainAxis(theme: ChartTheme, name: string | undefined): PlainAxis {
  return {
    name,
    nameLocation: 'middle',
    nameGap: 28,
    nameTruncate: { maxWidth: 260 },
    nameTextStyle: { color: theme.text },
    axisTick: { show: false },
    axisLine: { lineStyle: { color: theme.line } },
    splitLine: { show: false },
  };
}

interface AmountAxis extends ChartAxis {
  format?: NumberFormat;
  /** It need not start at zero. */
  isFitted?: boolean;
  isWhole?: boolean;
}

export function amountAxis(theme: ChartTheme, name: string | undefined, axis: AmountAxis): Axis {
  const bound = (end: number | undefined): number | undefined =>
    axis.log && Number(end) <= 0 ? undefined : end;
  return {
    ...plainAxis(theme, axis.title || name),
    type: axis.log ? 'log' : 'value',
    min: bound(axis.min),
    max: bound(axis.max),
    // Bars would otherwise stand on 1, and hang from it where they are less.
    startValue: axis.log ? bound(axis.min) : undefined,
    scale: axis.isFitted,
    minInterval: axis.isWhole ? 1 : 0,
    axisLine: { show: false },
    axisLabel: {
      color: theme.text,
      hideOverlap: true,
      formatter: (value: number) => tickOf(value, axis.format),
    },
    splitLine: { lineStyle: { color: theme.line } },
  } as Axis;
}

/** A log scale would start at the least amount, if that is a power of ten, and so give it no bar. */
export function underBars(axis: ChartAxis | undefined, amounts: number[]): ChartAxis | undefined {
  const least = Math.min(...amounts.filter((amount) => amount > 0));
  if (!axis?.log || axis.min !== undefined || !Number.isFinite(least)) return axis;
  return { ...axis, min: Number(`1e${Math.ceil(Math.log10(least)) - 1}`) };
}

/** Where a date or number lies on its axis; NaN where it has no place there. */
export function placeOf(value: Value | undefined, column: Column, axis?: ChartAxis): number {
  return isTemporal(column.kind) ? momentOf(value ?? null) : heightOf(value, axis);
}

export function heightOf(value: Value | undefined, axis?: ChartAxis): number {
  return axis?.log && numberOf(value) <= 0 ? Number.NaN : numberOf(value);
}

/** Says which amounts an axis hides. */
export function axisNotes(values: (Value | undefined)[], axis: ChartAxis = {}): Note[] {
  const { min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY, log } = axis;
  const numbers = values.filter((value) => value !== null).map(numberOf);
  const count = (test: (number: number) => boolean): number => numbers.filter(test).length;
  return [
    leftOut(count(Number.isNaN), 'value', 'of NaN or infinity'),
    log &&
      leftOut(
        count((number) => number <= 0),
        'value',
        'of zero or less, which a log scale cannot show,',
      ),
    count((number) => number < min || number > max) > 0 && 'Some values lie outside the range of the axis.',
  ];
}

/** An axis of dates or numbers to scale. Every day on it comes with its year. */
export function scaledAxis(
  { theme, width }: Frame,
  column: Column,
  places: number[],
  axis: ChartAxis = {},
): Axis {
  if (isNumeric(column.kind)) {
    const isWhole = column.kind === 'integer';
    const scaled = amountAxis(theme, column.name, { ...axis, isFitted: true, isWhole });
    // A year or an id is written as it is.
    const axisLabel = isAmount(column) ? scaled.axisLabel : { ...scaled.axisLabel, formatter: String };
    return { ...scaled, axisLabel, splitLine: { show: false } } as Axis;
  }
  const days = new Set(places.filter(Number.isFinite).map((place) => Math.floor(place / DAY)));
  const [day = 0] = days;
  const only =
    days.size === 1 && column.kind !== 'date' ? ` on ${new Date(day * DAY).toISOString().slice(0, 10)}` : '';
  const isShort = Math.max(...days) - Math.min(...days) < 130;
  const date = '{MMM} {d}\n{yyyy}';
  const formatter = {
    year: isShort ? date : '{yyyy}',
    month: isShort ? date : '{MMM}\n{yyyy}',
    day: date,
    hour: days.size > 1 ? `{HH}:{mm}\n{MMM} {d}, {yyyy}` : '{HH}:{mm}',
  };
  return {
    ...plainAxis(
      theme,
      axis.title || `${column.name}${only}${column.kind === 'timestamptz' ? ' (UTC)' : ''}`,
    ),
    type: 'time',
    splitNumber: Math.max(2, Math.floor(width / 130)),
    minInterval: column.kind === 'date' ? DAY : 0,
    axisLabel: { color: theme.text, hideOverlap: true, lineHeight: 15, formatter },
  };
}

/** Whether so many names can each have a label along the bottom. */
export function fitsAlong({ width }: Frame, count: number): boolean {
  return (width - AXIS_ROOM) / count >= 13;
}

/** Names along the bottom, each with its label: wrapped if the words fit, and else turned. Steps may skip some. */
export function bottomAxis(
  { theme, width }: Frame,
  name: string | undefined,
  labels: string[],
  areSteps: boolean,
): Axis {
  const room = (width - AXIS_ROOM) / labels.length - 6;
  const fits = (label: string): boolean =>
    label.length * LETTER_WIDTH <= room * 2 &&
    label.split(' ').every((word) => word.length * LETTER_WIDTH <= room);
  const turned = { rotate: room < 14 ? 90 : 40, width: 110, overflow: 'truncate' } as const;
  const each = labels.every(fits) ? ({ width: room, overflow: 'break', lineHeight: 14 } as const) : turned;
  return {
    ...plainAxis(theme, name),
    type: 'category',
    data: labels,
    axisLabel: { color: theme.text, ...(areSteps ? { hideOverlap: true } : { interval: 0, ...each }) },
  };
}

/** Names down the side, each with its label, given `ROW_HEIGHT` for each. */
export function sideAxis({ theme, width }: Frame, name: string | undefined, labels: string[]): Axis {
  return {
    ...plainAxis(theme, name),
    type: 'category',
    data: labels,
    inverse: true,
    axisLabel: { color: theme.text, interval: 0, width: Math.min(200, width * 0.35), overflow: 'truncate' },
  };
}

/** The key to colours that stand for amounts. */
export function colourScale(
  theme: ChartTheme,
  amounts: number[],
  format?: NumberFormat,
): EChartsOption['visualMap'] {
  const finite = amounts.filter(Number.isFinite);
  const max = finite.length > 0 ? Math.max(...finite) : 1;
  const least = Math.min(...finite, max);
  const min = least === max ? Math.min(0, max - 1) : least;
  return {
    type: 'continuous',
    min,
    max,
    text: [max, min].map((end) => tickOf(Number(end.toPrecision(4)), format)),
    orient: 'horizontal',
    left: 'center',
    bottom: 0,
    itemWidth: 8,
    itemHeight: 140,
    hoverLink: false,
    inRange: { color: theme.ramp },
    textStyle: { color: theme.text },
  };
}
