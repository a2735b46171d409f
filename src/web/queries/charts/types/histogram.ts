import { ChartNoAxesColumn } from 'lucide-react';
import { guessHistogram } from '../../../../common/charts/guesses.ts';
import { histogramRanges } from '../../../../common/charts/questions.ts';
import { amountAxis, gridOf, heightOf, underBars } from '../axes.ts';
import type { ChartDefinition } from '../definition.ts';
import { labelOf } from '../labels.ts';
import { amountOf, numberOf, shareOf } from '../numbers.ts';
import { leftOut } from '../series.ts';

export const histogram: ChartDefinition = {
  label: 'Histogram',
  icon: ChartNoAxesColumn,
  slots: [{ key: 'x', label: 'Numbers', holds: 'numbers' }],
  controls: ['bins', 'labels', 'xAxis', 'yAxis', 'format'],
  guess: guessHistogram,

  async plot(request) {
    const { settings, columns, rowCount, aggregate } = request;
    const { x, xAxis, yAxis, format } = settings;
    const groups = await aggregate(histogramRanges(request));
    const { width = 1 } = groups.x;
    const filled = groups.rows.filter(([start]) => start !== null);
    if (filled.length === 0) return { problem: `“${x}” has no numbers to count.` };
    const first = Number(filled[0]?.[0]);
    if (!Number.isFinite(Number(filled.at(-1)?.[0]) + width - first))
      return { problem: `The numbers in “${x}” lie too far apart to draw. Filter out the extremes.` };
    const counts = new Map(
      filled.map(([start, count]) => [Math.round((Number(start) - first) / width), Number(count)]),
    );
    const ranges = Array.from({ length: Math.max(...counts.keys()) + 1 }, (_, index) => ({
      start: Number((first + index * width).toPrecision(15)),
      count: counts.get(index) ?? 0,
    }));
    const unplaced = numberOf(groups.rows.find(([start]) => start === null)?.[1]);
    // A bar of one whole number stands on it. Any other stands between its ends.
    const isSingle = width === 1 && columns.some(({ name, kind }) => name === x && kind === 'integer');
    const offset = isSingle ? 0 : width / 2;
    const along = { title: xAxis?.title, format, isFitted: true, isWhole: isSingle };
    return {
      subject: `Count of rows by ${x}`,
      notes: [leftOut(unplaced, 'row', `with no number in “${x}”`)],
      draw: (frame) => ({
        option: {
          grid: gridOf(false),
          tooltip: { trigger: 'axis', axisPointer: { type: 'shadow' } },
          xAxis: {
            ...amountAxis(frame.theme, isSingle ? x : `${x}, in steps of ${amountOf(width)}`, along),
            splitLine: { show: false },
          },
          yAxis: amountAxis(frame.theme, 'Count of rows', {
            ...underBars(yAxis, [...counts.values()]),
            isWhole: true,
          }),
          series: {
            type: 'bar',
            barCategoryGap: '6%',
            data: ranges.map(({ start, count }) => [start + offset, heightOf(count, yAxis)]),
            label: { show: settings.labels, position: 'top', color: frame.theme.text, fontSize: 11 },
            labelLayout: { hideOverlap: true },
          },
        },
        tooltip([hit]) {
          const { start = 0, count = 0 } = ranges[hit?.dataIndex ?? 0] ?? {};
          const value = `${amountOf(count)} (${shareOf(count, rowCount)})`;
          return {
            title: isSingle ? amountOf(start) : labelOf(start, groups.x),
            lines: [{ colour: hit?.color, name: 'Rows', value }],
          };
        },
      }),
    };
  },
};
