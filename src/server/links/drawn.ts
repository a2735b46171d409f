// What a chart draws of its result. A visitor can ask for that, and nothing else of the rows behind it.

import { isDeepStrictEqual } from 'node:util';
import type { Aggregated } from '../../common/charts/aggregated.ts';
import { hasPoints, inFull, questionsOf, type Subject } from '../../common/charts/questions.ts';
import type { ChartSettings, ChartType } from '../../common/charts/settings.ts';
import { type Column, isTemporal } from '../../common/results/columns.ts';
import { AGGREGATION_DEFAULTS } from '../../common/results/defaults.ts';
import type { Aggregation } from '../../common/results/views.ts';

const COLUMN_SETTINGS = ['x', 'series', 'start', 'end', 'parent', 'latitude', 'longitude'] as const;

interface Drawing {
  columns: (typeof COLUMN_SETTINGS)[number][];
  /** The most measures; with none, it counts rows. */
  measures: number;
  hasBucket?: true;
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
  scatter: { columns: ['x', 'series'], measures: 8 },
  timeline: { columns: ['x', 'start', 'end', 'series'], measures: 0 },
  number: { columns: [], measures: 8 },
  histogram: { columns: ['x'], measures: 0 },
  sankey: { columns: ['x', 'series'], measures: 1 },
  tree: { columns: ['x', 'parent'], measures: 1 },
  map: { columns: ['x'], measures: 1 },
};

function drawingOf(settings: ChartSettings): Drawing {
  return settings.type === 'map' && hasPoints(settings) ? POINTS : DRAWINGS[settings.type];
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

/** Whether the chart asks just this. Another order, limit or filter would show what it has no room for. */
export function isAskedBy(subject: Subject, asked: Aggregation): boolean {
  const asSent = (aggregation: object): unknown => JSON.parse(JSON.stringify(aggregation));
  return questionsOf(subject, asked.merge).some((question) =>
    isDeepStrictEqual(asSent({ ...AGGREGATION_DEFAULTS, ...inFull(subject, question) }), asSent(asked)),
  );
}

/** A chart asks for one group alone to count them or to check its sign. It may not be drawn, so it goes unnamed. */
export function withoutUndrawn({ limit, measures }: Aggregation, answer: Aggregated): Aggregated {
  if (limit > 1) return answer;
  const keyCount = answer.columns.length - measures.length;
  return {
    ...answer,
    rows: answer.rows.map((row) => row.map((value, at) => (at < keyCount ? null : value))),
  };
}
