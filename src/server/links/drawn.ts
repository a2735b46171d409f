// What a chart draws of its result. A visitor can ask for that, and nothing else of the rows behind it.
import type { ChartSettings, ChartType } from '../../common/charts/settings.ts';
import { type Column, isTemporal } from '../../common/results/columns.ts';
import type { Aggregation, ColumnRef, Filter } from '../../common/results/views.ts';

const COLUMN_SETTINGS = ['x', 'series', 'start', 'end', 'parent', 'latitude', 'longitude'] as const;

interface Drawing {
  columns: (typeof COLUMN_SETTINGS)[number][];
  /** The most measures; with none, it counts rows. */
  measures: number;
  hasBucket?: true;
  /** Whether each of its marks is a row. */
  drawsRows?: true;
}

const ALONG_AN_AXIS: Drawing = { columns: ['x', 'series'], measures: 8, hasBucket: true };
const SHARES: Drawing = { columns: ['x'], measures: 1, hasBucket: true };
const POINTS: Drawing = { columns: ['latitude', 'longitude'], measures: 1 };

const DRAWINGS: Record<ChartType, Drawing> = {
  bar: ALONG_AN_AXIS,
  line: ALONG_AN_AXIS,
  area: ALONG_AN_AXIS,
  pie: SHARES,
  donut: SHARES,
  funnel: SHARES,
  heatmap: { columns: ['x', 'series'], measures: 1, hasBucket: true },
  scatter: { columns: ['x', 'series'], measures: 8, drawsRows: true },
  timeline: { columns: ['x', 'start', 'end', 'series'], measures: 0, drawsRows: true },
  number: { columns: [], measures: 8 },
  histogram: { columns: ['x'], measures: 0 },
  sankey: { columns: ['x', 'series'], measures: 1 },
  tree: { columns: ['x', 'parent'], measures: 1 },
  map: { columns: ['x'], measures: 1 },
};

const MOST_UNSET_BINS = 60;

function drawingOf({ type, latitude, longitude }: ChartSettings): Drawing {
  return type === 'map' && latitude !== undefined && longitude !== undefined ? POINTS : DRAWINGS[type];
}

/** Settings keep what was chosen for other types of chart. These name only the columns that are drawn. */
export function drawnSettings(stored: ChartSettings, columns: Column[]): ChartSettings {
  const drawing = drawingOf(stored);
  const settings = { ...stored };
  for (const key of COLUMN_SETTINGS) if (!drawing.columns.includes(key)) delete settings[key];
  if (settings.type !== 'tree' || settings.parent !== undefined) delete settings.levels;
  const x = columns.find(({ name }) => name === settings.x);
  if (!drawing.hasBucket || !x || !isTemporal(x.kind)) delete settings.bucket;
  const most = settings.series === undefined ? drawing.measures : 1;
  return { ...settings, y: drawing.measures > 0 ? settings.y.slice(0, most) : [{ fn: 'count' }] };
}

export function drawnColumns(settings: ChartSettings, columns: Column[]): Column[] {
  const names = [
    ...COLUMN_SETTINGS.map((key) => settings[key]),
    ...(settings.levels ?? []),
    ...settings.y.map(({ column }) => column),
  ];
  return columns.filter(({ name }) => names.includes(name));
}

/** Whether the chart could have asked this. It names its columns, as the settings do. */
export function isDrawnBy(settings: ChartSettings, asked: Aggregation): boolean {
  const { type, latitude, longitude, bins = MOST_UNSET_BINS } = settings;
  const { drawsRows = false } = drawingOf(settings);
  const isAmong = (ref: ColumnRef | undefined, names: (string | undefined)[]): boolean =>
    ref === undefined || names.includes(ref as string);
  const plotted = drawsRows ? settings.y.map(({ column }) => column) : [];
  const target = type === 'sankey' ? settings.series : undefined;
  const { start, end, parent, levels = [] } = settings;
  const isAsCoarse = asked.bucket === settings.bucket && (type !== 'histogram' || Number(asked.bins) <= bins);
  return (
    Boolean(asked.sample) === drawsRows &&
    asked.measures.every(({ fn, column }) => settings.y.some((y) => y.fn === fn && y.column === column)) &&
    (asked.x === undefined || (isAmong(asked.x, [settings.x, longitude]) && isAsCoarse)) &&
    isAmong(asked.series, [settings.series, latitude]) &&
    (asked.by ?? []).every((ref) =>
      isAmong(ref, [...plotted, target, start, end, parent, latitude, ...levels]),
    ) &&
    (asked.filters ?? []).every((filter) => keepsToTheEarth(settings, filter)) &&
    (asked.merge === undefined || type === 'map') &&
    asked.search === undefined
  );
}

/** The only filter that a chart has. Any other would let a visitor single out rows. */
function keepsToTheEarth({ latitude, longitude }: ChartSettings, { column, op, value }: Filter): boolean {
  const most = column === latitude ? 90 : column === longitude && 180;
  return most !== false && ((op === 'gte' && value === `-${most}`) || (op === 'lte' && value === `${most}`));
}
