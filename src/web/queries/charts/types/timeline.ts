import type { CustomSeriesRenderItem } from 'echarts';
import { ChartGantt } from 'lucide-react';
import { groupingColumns } from '../../../../common/charts/profile.ts';
import { timelineSpans } from '../../../../common/charts/questions.ts';
import { type Column, isTemporal, type Row } from '../../../../common/results/columns.ts';
import { AXIS_ROOM, type Axis, gridOf, placeOf, scaledAxis, sideAxis } from '../axes.ts';
import type { ChartDefinition } from '../definition.ts';
import { labelOf } from '../labels.ts';
import { leftOut, sampleNote, splitBy, valuesAt } from '../series.ts';

const MOST_LANES = 200;
const LANE_HEIGHT = 20;
const MOST_COLOURS = 16;

export const timeline: ChartDefinition = {
  label: 'Timeline',
  icon: ChartGantt,
  slots: [
    { key: 'x', label: 'Lanes' },
    { key: 'start', label: 'Start', holds: 'dates or numbers' },
    { key: 'end', label: 'End', holds: 'dates or numbers', none: 'None' },
    { key: 'series', label: 'Colour by', none: 'Nothing' },
  ],
  controls: [],
  parts: () => import('../parts/timeline.ts'),

  guess(profile) {
    const isEnd = ({ name }: Column): number => Number(/end|finish|stop|until|closed/i.test(name));
    const times = profile.columns.filter(({ kind }) => isTemporal(kind)).slice(0, 2);
    const [start, end] = times.sort((a, b) => isEnd(a) - isEnd(b));
    return { x: groupingColumns(profile)[0]?.name, start: start?.name, end: end?.name, y: [{ fn: 'count' }] };
  },

  async plot(request) {
    const { settings, aggregate } = request;
    const { x, start = '', end, series } = settings;
    const sample = await aggregate(timelineSpans(request));
    const [, from, to] = sample.columns as [Column, Column, Column];
    if (isTemporal(from.kind) !== isTemporal(to.kind))
      return { problem: 'Start and end must both be dates, or both numbers.' };
    const endsOf = ([, first, last]: Row): [number, number] => [
      placeOf(first, from),
      placeOf(last ?? first, to),
    ];
    const placed = sample.rows.filter((row) => endsOf(row)[0] <= endsOf(row)[1]);
    if (placed.length === 0) return { problem: 'No row has a start at or before its end.' };
    const lanes = valuesAt(placed, 0).slice(0, MOST_LANES);
    const rows = placed.filter(([lane = null]) => lanes.includes(lane));
    const colours = [...splitBy(rows, 3)];
    const others = colours.splice(MOST_COLOURS - 1).flatMap(([, group]) => group);
    if (others.length > 0) colours.push(['All others', others]);
    return {
      subject: `${x} by ${start}`,
      notes: [
        sampleNote(sample),
        leftOut(sample.rows.length - placed.length, 'row', 'with no start, or an end before it,'),
        leftOut(placed.length - rows.length, 'row', `past the first ${MOST_LANES} lanes`),
        rows.some(([, , last]) => last === null) && 'A row with no end is drawn as a dot at its start.',
      ],
      draw: (frame) => ({
        height: lanes.length * LANE_HEIGHT + AXIS_ROOM + 30,
        option: {
          grid: gridOf(series !== undefined),
          legend: { show: series !== undefined },
          xAxis: {
            ...scaledAxis(
              frame,
              { ...from, name: end === undefined ? start : `${start} to ${end}` },
              rows.flatMap(endsOf),
            ),
            position: lanes.length > 24 ? 'top' : 'bottom',
            splitLine: { show: true, lineStyle: { color: frame.theme.line } },
          } as Axis,
          yAxis: sideAxis(
            frame,
            undefined,
            lanes.map((lane) => labelOf(lane)),
          ),
          series: colours.map(([name, group]) => ({
            type: 'custom',
            name: labelOf(name),
            progressive: 0,
            renderItem: drawSpan,
            encode: { y: 0, x: [1, 2] },
            data: group.map((row) => [lanes.indexOf(row[0] ?? null), ...endsOf(row)]),
          })),
        },
        tooltip([hit]) {
          const row = colours[hit?.seriesIndex ?? 0]?.[1][hit?.dataIndex ?? 0] ?? [];
          const lines = [start, end, series].flatMap((name, index) =>
            name === undefined ? [] : [{ name, value: labelOf(row[index + 1] ?? null) }],
          );
          return { title: labelOf(row[0] ?? null), lines };
        },
      }),
    };
  },
};

const drawSpan: CustomSeriesRenderItem = (_, api) => {
  const [left = 0, middle = 0] = api.coord([api.value(1), api.value(0)]);
  const [right = 0] = api.coord([api.value(2), api.value(0)]);
  const isMoment = api.value(1) === api.value(2);
  const [width, height] = isMoment ? [7, 7] : [Math.max(right - left, 2), 14];
  return {
    type: 'rect',
    shape: { x: isMoment ? left - width / 2 : left, y: middle - height / 2, width, height, r: 3.5 },
    style: { fill: api.visual('color') as string, opacity: 0.8 },
  };
};
