// All that each type of chart asks of its result. A page draws the answers, and a public link gives no others.
import { type Column, isTemporal } from '../results/columns.ts';
import type { Aggregation, Filter } from '../results/views.ts';
import { byPlace } from './names.ts';
import { isContinuous } from './profile.ts';
import type { ChartSettings, ChartType } from './settings.ts';

export const MOST_SERIES = 12;
export const MOST_POINTS = 5000;
export const MOST_DATED_BARS = 400;
export const MOST_SLICES = 12;
export const MOST_HEATMAP_COLUMNS = 100;
export const MOST_FLOWS = 100;
export const MOST_BRANCHES = 200;
export const MOST_PLACES = 1200;
const MOST_BARS = 200;
const MOST_HEATMAP_ROWS = 32;
const MOST_STAGES = 20;
const MOST_SPANS = 2000;
const MOST_COUNTRY_NAMES = 1000;
/** Past `MOST_PLACES`, places are gathered on a grid of at most this many cells each way. */
const [MAP_COLUMNS, MAP_ROWS] = [40, 30];
/** A result of more rows is sent as at most so many values, which stay under 100 KB. */
const SMALL_RESULT_ROWS = 10_000;
const MOST_VALUES = 3600;

export type Question = Partial<Aggregation>;

export interface Subject {
  /** Only those that count for the type, and checked against the columns. */
  settings: ChartSettings;
  columns: Column[];
  rowCount: number;
}

function xOf({ settings, columns }: Subject): Column | undefined {
  return columns.find(({ name }) => name === settings.x);
}

function hasContinuousX(subject: Subject): boolean {
  const x = xOf(subject);
  return x !== undefined && isContinuous(x);
}

export function orderAlongX(subject: Subject): Aggregation['order'] {
  return subject.settings.sort ?? (hasContinuousX(subject) ? 'x' : 'source');
}

export function risesAlongX(subject: Subject): boolean {
  return hasContinuousX(subject) && orderAlongX(subject) === 'x' && !subject.settings.reverse;
}

export function axisGroups(subject: Subject): Question {
  const { type, x, bucket, series, reverse, stacked } = subject.settings;
  const isDated = isTemporal(xOf(subject)?.kind ?? 'other');
  const order = orderAlongX(subject);
  const mostBars = isDated ? MOST_DATED_BARS : MOST_BARS;
  return {
    ...{ x, bucket, series, order, reverse },
    // Bars of numbers are most often of ids, and ranges of those mean nothing.
    fit: order === 'x' && (type !== 'bar' || isDated) ? 'x' : undefined,
    limit: type !== 'bar' && risesAlongX(subject) ? MOST_POINTS : mostBars,
    seriesLimit: MOST_SERIES,
    seriesRest: type === 'line' ? undefined : stacked,
  };
}

export function heatmapCells(subject: Subject): Question {
  const { x, series, bucket, reverse } = subject.settings;
  return {
    ...{ x, series, bucket, reverse },
    order: orderAlongX(subject),
    fit: 'both',
    seriesOrder: 'source',
    limit: MOST_HEATMAP_COLUMNS,
    seriesLimit: MOST_HEATMAP_ROWS,
  };
}

export function pieSlices({ settings: { x, bucket, sort = 'value', reverse } }: Subject): Question {
  return { x, bucket, order: sort, reverse, limit: MOST_SLICES, rest: true };
}

export function leastSlice({ settings: { x, bucket } }: Subject): Question {
  return { x, bucket, order: 'value', reverse: true, limit: 1 };
}

export function funnelStages({ settings: { x, bucket, sort = 'value', reverse } }: Subject): Question {
  return { x, bucket, order: sort, reverse, limit: MOST_STAGES };
}

export function histogramRanges({ settings: { x, bins }, rowCount }: Subject): Question {
  return { x, bins: bins ?? Math.min(60, Math.max(10, Math.ceil(2 * Math.sqrt(rowCount)))) };
}

export function sankeyFlows({ settings: { x, series = '' } }: Subject): Question {
  return { x, by: [series], order: 'value', limit: MOST_FLOWS };
}

export function scatterPoints({ settings: { x, y, series } }: Subject): Question {
  return { sample: true, x, by: y.map(({ column = '' }) => column), series, limit: MOST_POINTS };
}

export function timelineSpans({ settings: { x, start = '', end = start, series } }: Subject): Question {
  return { sample: true, x, by: [start, end], series, limit: MOST_SPANS };
}

export function treeBranches({ settings: { x, parent, levels = [] } }: Subject): Question {
  return parent === undefined
    ? { x, by: levels, order: 'value', limit: MOST_BRANCHES }
    : { x, by: [parent], order: 'source', limit: MOST_BRANCHES };
}

/** Names that are merged make no room for others. */
export function countryNames({ settings: { x } }: Subject, merge?: string[][]): Question {
  const merged = merge ? merge.flat().length - merge.length : 0;
  return { x, order: 'value', merge, limit: Math.max(1, MOST_COUNTRY_NAMES - merged) };
}

export function mapPoints({ settings }: Subject): Record<'count' | 'places' | 'grid', Question> {
  const { latitude = '', longitude: x = '' } = settings;
  const within = (column: string, most: number): Filter[] => [
    { column, op: 'gte', value: `-${most}` },
    { column, op: 'lte', value: `${most}` },
  ];
  const filters = [...within(latitude, 90), ...within(x, 180)];
  const cells = { bins: MAP_COLUMNS, series: latitude, seriesBins: MAP_ROWS, seriesLimit: 100 };
  return {
    count: { filters, x, by: [latitude], limit: 1 },
    places: { filters, x, by: [latitude], limit: MOST_PLACES },
    grid: { filters, x, ...cells, maxValues: undefined },
  };
}

export function hasPoints({ latitude, longitude }: ChartSettings): boolean {
  return latitude !== undefined && longitude !== undefined;
}

const WHOLE = (): Question => ({});

const QUESTIONS: Record<ChartType, ((subject: Subject, merge?: string[][]) => Question)[]> = {
  bar: [axisGroups],
  line: [axisGroups],
  area: [axisGroups],
  pie: [pieSlices, leastSlice],
  donut: [pieSlices, leastSlice, WHOLE],
  funnel: [funnelStages],
  heatmap: [heatmapCells],
  scatter: [scatterPoints],
  timeline: [timelineSpans],
  number: [WHOLE],
  histogram: [histogramRanges],
  sankey: [sankeyFlows],
  tree: [treeBranches],
  map: [countryNames],
};

/** Each that the chart may ask. `merge` has the spellings that a map of countries takes for one. */
export function questionsOf(subject: Subject, merge?: string[][]): Question[] {
  const { settings } = subject;
  if (settings.type === 'map' && hasPoints(settings)) return Object.values(mapPoints(subject));
  return QUESTIONS[settings.type].map((question) => question(subject, merge));
}

/** As it is sent: with the chart's measures, and with columns by their places. */
export function inFull({ settings, columns, rowCount }: Subject, question: Question): Question {
  const measures = question.sample ? [] : settings.y.map(({ fn, column }) => ({ fn, column }));
  const maxValues = rowCount > SMALL_RESULT_ROWS ? MOST_VALUES : undefined;
  return byPlace({ measures, maxValues, ...question }, columns);
}
