import { ChartScatter } from 'lucide-react';
import { guessScatter } from '../../../../common/charts/guesses.ts';
import { isAmount, isContinuous } from '../../../../common/charts/profile.ts';
import { MOST_SERIES, scatterPoints } from '../../../../common/charts/questions.ts';
import type { ChartSettings } from '../../../../common/charts/settings.ts';
import { type Column, isNumeric, type Row } from '../../../../common/results/columns.ts';
import {
  amountAxis,
  axisNotes,
  bottomAxis,
  fitsAlong,
  gridOf,
  heightOf,
  placeOf,
  scaledAxis,
} from '../axes.ts';
import type { ChartDefinition } from '../definition.ts';
import { labelOf } from '../labels.ts';
import { fullAmountOf } from '../numbers.ts';
import { leftOut, sampleNote, splitBy, valuesAt } from '../series.ts';

export const scatter: ChartDefinition = {
  label: 'Scatter',
  icon: ChartScatter,
  slots: [
    { key: 'x', label: 'X axis' },
    { key: 'series', label: 'Colour by', none: 'Nothing' },
  ],
  measures: { label: 'Y axis', most: 8, isPlain: true },
  controls: ['xAxis', 'yAxis', 'format'],

  guess: guessScatter,

  async plot(request) {
    const { settings, aggregate } = request;
    const { format, xAxis, yAxis } = settings;
    const by = settings.y.map(({ column = '' }) => column);
    const sample = await aggregate(scatterPoints(request));
    const x = sample.columns[0] as Column;
    const names = isContinuous(x) ? undefined : valuesAt(sample.rows, 0);
    const along = ([value = null]: Row): number => names?.indexOf(value) ?? placeOf(value, x, xAxis);
    const clouds = cloudsOf(settings, sample.rows);
    const isUnplaced = (row: Row): boolean =>
      Number.isNaN(along(row)) || row.slice(1, by.length + 1).includes(null);
    return {
      subject: `${by.join(', ')} by ${x.name}`,
      notes: [
        sampleNote(sample),
        leftOut(sample.rows.filter(isUnplaced).length, 'point', 'with no place on an axis, such as NULL,'),
        ...(isNumeric(x.kind) ? axisNotes(valuesAt(sample.rows, 0), { ...xAxis, log: false }) : []),
        ...axisNotes(
          clouds.flatMap(({ rows, index }) => rows.map((row) => row[index])),
          yAxis,
        ),
      ],
      draw: (frame) => ({
        option: {
          grid: gridOf(clouds.length > 1),
          legend: { show: clouds.length > 1 },
          xAxis: names
            ? bottomAxis(
                frame,
                xAxis?.title || x.name,
                names.map((name) => labelOf(name)),
                !fitsAlong(frame, names.length),
              )
            : scaledAxis(frame, x, sample.rows.map(along), xAxis),
          yAxis: amountAxis(frame.theme, by.length === 1 ? settings.y[0]?.label || by[0] : undefined, {
            ...yAxis,
            format,
            isFitted: true,
          }),
          series: clouds.map(({ name, rows, index }) => ({
            type: 'scatter',
            name,
            data: rows.map((row) => [along(row), heightOf(row[index], yAxis)]),
            symbolSize: sample.rows.length > 1000 ? 5 : 7,
            progressive: 0,
            itemStyle: { opacity: 0.6 },
          })),
        },
        tooltip([hit]) {
          const { name = '', rows = [], index = 1 } = clouds[hit?.seriesIndex ?? 0] ?? {};
          const row = rows[hit?.dataIndex ?? 0] ?? [];
          const lines = [
            { name: x.name, value: isAmount(x) ? fullAmountOf(row[0] ?? null) : labelOf(row[0] ?? null) },
            { name: by[index - 1] ?? '', value: fullAmountOf(row[index] ?? null, format) },
          ];
          return { title: settings.series === undefined ? name : labelOf(row[2] ?? null), lines };
        },
      }),
    };
  },
};

/** The points of each colour, with where their rows hold Y. Series past the largest few are drawn as one. */
function cloudsOf(settings: ChartSettings, rows: Row[]): { name: string; rows: Row[]; index: number }[] {
  if (settings.series === undefined)
    return settings.y.map(({ column = '', label }, index) => ({
      name: label || column,
      rows,
      index: index + 1,
    }));
  const groups = [...splitBy(rows, 2)].sort(([, a], [, b]) => b.length - a.length);
  const others = groups.splice(MOST_SERIES).flatMap(([, group]) => group);
  if (others.length > 0) groups.push(['All others', others]);
  return groups.map(([name, group]) => ({ name: labelOf(name), rows: group, index: 1 }));
}
