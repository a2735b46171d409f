import { Grid3x3 } from 'lucide-react';
import { momentOf } from '../../../../common/charts/moments.ts';
import {
  bucketFor,
  groupingColumns,
  isContinuous,
  likelyMeasures,
  timeColumn,
} from '../../../../common/charts/profile.ts';
import { heatmapCells, MOST_HEATMAP_COLUMNS, orderAlongX } from '../../../../common/charts/questions.ts';
import { isTemporal, type Value } from '../../../../common/results/columns.ts';
import {
  AXIS_ROOM,
  axisNotes,
  bottomAxis,
  colourScale,
  fitsAlong,
  gridOf,
  ROW_HEIGHT,
  sideAxis,
} from '../axes.ts';
import type { ChartDefinition } from '../definition.ts';
import { axisLabelsOf, labelOf } from '../labels.ts';
import { fullAmountOf, markOf, numberOf } from '../numbers.ts';
import { everyPeriod } from '../periods.ts';
import { groupingNotes, measuredBy, valuesAt } from '../series.ts';

export const heatmap: ChartDefinition = {
  label: 'Heatmap',
  icon: Grid3x3,
  slots: [
    { key: 'x', label: 'Columns' },
    { key: 'series', label: 'Rows' },
  ],
  measures: { label: 'Colour', most: 1 },
  controls: ['bucket', 'sort', 'labels', 'format'],
  parts: () => import('../parts/heatmap.ts'),

  guess(profile) {
    const [rows, other] = groupingColumns(profile);
    const time = timeColumn(profile);
    const x = time === rows ? other : (time ?? other);
    const y = likelyMeasures(profile.columns.filter((column) => column !== x && column !== rows));
    return { x: x?.name, series: rows?.name, bucket: x && bucketFor(x), y };
  },

  async plot(request) {
    const { settings, columns, aggregate } = request;
    const { x, series, format } = settings;
    const [across, down] = [x, series].map((name) => columns.find((column) => column.name === name));
    const areSteps = across !== undefined && isContinuous(across);
    const order = orderAlongX(request);
    const groups = await aggregate(heatmapCells(request));
    const { rows } = groups;
    const [found, ys] = [valuesAt(rows, 0), valuesAt(rows, 1)];
    const hasPeriods = across !== undefined && isTemporal(across.kind) && order === 'x';
    const xs = hasPeriods ? everyPeriod(found, groups.x.bucket, MOST_HEATMAP_COLUMNS) : found;
    const place = (value: Value): number =>
      (down && isTemporal(down.kind) ? momentOf(value) : numberOf(value)) || 0;
    if (down && isContinuous(down)) ys.sort((a, b) => place(a) - place(b));
    const measured = measuredBy(settings, groups);
    const amounts = rows.map(([, , value]) => numberOf(value));
    return {
      subject: `${measured} by ${x} and ${series}`,
      notes: [...groupingNotes(settings, groups), ...axisNotes(rows.map(([, , value]) => value))],
      markAt: ({ dataIndex }) => ({ ...groups.x, x: rows[dataIndex]?.[0], series: rows[dataIndex]?.[1] }),
      draw: (frame) => ({
        height: ys.length * ROW_HEIGHT + AXIS_ROOM + (areSteps ? 30 : 100),
        option: {
          grid: gridOf(true),
          visualMap: colourScale(frame.theme, amounts, format),
          xAxis: bottomAxis(frame, x, axisLabelsOf(xs, groups.x), areSteps || !fitsAlong(frame, xs.length)),
          yAxis: sideAxis(frame, series, axisLabelsOf(ys, groups.series)),
          series: {
            type: 'heatmap',
            progressive: 0,
            data: rows.map(([one = null, other = null], index) => [
              xs.indexOf(one),
              ys.indexOf(other),
              amounts[index] ?? 0,
            ]),
            label: {
              show: settings.labels,
              fontSize: 11,
              formatter: ({ dataIndex }) => markOf(rows[dataIndex]?.[2] ?? null, settings),
            },
            labelLayout: { hideOverlap: true },
            itemStyle: { borderColor: frame.theme.surface, borderWidth: 1, borderRadius: 2 },
          },
        },
        tooltip([hit]) {
          const [one = null, other = null, value = null] = rows[hit?.dataIndex ?? 0] ?? [];
          const title = `${labelOf(other, groups.series)} · ${labelOf(one, groups.x)}`;
          return {
            title,
            lines: [{ colour: hit?.color, name: measured, value: fullAmountOf(value, format) }],
          };
        },
      }),
    };
  },
};
