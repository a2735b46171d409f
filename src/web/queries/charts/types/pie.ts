import { ChartPie, Donut } from 'lucide-react';
import { bestLabel, likelyMeasures } from '../../../../common/charts/profile.ts';
import { leastSlice, MOST_SLICES, pieSlices } from '../../../../common/charts/questions.ts';
import { countOf } from '../../../../common/words.ts';
import { LETTER_WIDTH } from '../axes.ts';
import type { ChartDefinition, Hit } from '../definition.ts';
import { labelOf } from '../labels.ts';
import { fullAmountOf, markOf, numberOf, shareOf, sumOf } from '../numbers.ts';
import { measuredBy } from '../series.ts';

const NARROW = 520;

export const pie: ChartDefinition = {
  label: 'Pie',
  icon: ChartPie,
  family: 'pie',
  slots: [{ key: 'x', label: 'Slices' }],
  measures: { label: 'Value', most: 1 },
  controls: ['bucket', 'sort', 'labels', 'format'],
  parts: () => import('../parts/pie.ts'),
  guess: (profile) => ({
    x: (bestLabel(profile) ?? profile.columns[0])?.name,
    y: likelyMeasures(profile.columns),
  }),

  async plot(request) {
    const { settings, aggregate } = request;
    const { x, format } = settings;
    const isDonut = settings.type === 'donut';
    const [groups, least, whole] = await Promise.all([
      aggregate(pieSlices(request)),
      aggregate(leastSlice(request)),
      isDonut ? aggregate({}) : undefined,
    ]);
    if (Number(least.rows[0]?.[1]) < 0)
      return { problem: 'Slices cannot show amounts below zero. Choose a bar chart.' };
    const slices = groups.rows.map(([name = null, value = null]) => ({
      name: labelOf(name, groups.x),
      value,
    }));
    const others = countOf(groups.x.count - slices.length, 'value');
    if (groups.rest) slices.push({ name: `Other (${others})`, value: groups.rest[0] ?? null });
    if (slices.some(({ value }) => !Number.isFinite(Number(value))))
      return { problem: 'Slices cannot show NaN or infinity. Filter those rows out.' };
    const total = sumOf(slices.map(({ value }) => numberOf(value)));
    if (total === 0) return { problem: 'Every slice is zero.' };
    const measured = measuredBy(settings, groups);
    const addsUp = settings.y.every(({ fn }) => fn === 'sum' || fn === 'count');
    const share = (index: number): string => shareOf(numberOf(slices[index]?.value) || 0, total);
    const caption = (index: number): string =>
      settings.labels || !addsUp ? markOf(slices[index]?.value ?? null, settings) : share(index);
    const centre =
      whole &&
      markOf(whole.rows[0]?.[0] ?? null, { ...settings, format: { compact: total >= 1e7, ...format } });
    return {
      subject: `${measured} by ${x}`,
      notes: [!addsUp && `These slices are not parts of a whole: “${measured}” does not add up.`],
      markAt: ({ dataIndex }) => ({ ...groups.x, x: groups.rows[dataIndex]?.[0] }),
      draw({ theme, width }) {
        const isNarrow = width < NARROW;
        // Where names do not fit beside their slices, they go in rows below.
        const legendWidth = sumOf(slices.map(({ name }) => Math.min(name.length, 40) * LETTER_WIDTH + 30));
        const legendHeight = isNarrow ? Math.ceil((legendWidth * 1.15) / width) * 24 : 0;
        const place = {
          type: 'pie',
          top: 8,
          bottom: legendHeight + 8,
          radius: [isDonut ? '48%' : 0, isNarrow ? '70%' : '76%'] as string[],
        } as const;
        return {
          height: 240 + legendHeight,
          leastHeight: 140 + legendHeight,
          option: {
            legend: { show: isNarrow, type: 'plain', itemGap: 8, data: slices.map(({ name }) => ({ name })) },
            series: [
              {
                ...place,
                data: slices.map(({ name, value }, index) => ({
                  name,
                  value: numberOf(value) || 0,
                  itemStyle: index === MOST_SLICES ? { color: theme.muted } : undefined,
                })),
                minShowLabelAngle: isNarrow ? 10 : 6,
                labelLine: { length: 8, length2: isNarrow ? 4 : 14 },
                label: {
                  color: theme.text,
                  formatter: ({ name, dataIndex }: Hit) =>
                    isNarrow ? caption(dataIndex) : `${name}  ${caption(dataIndex)}`,
                },
                itemStyle: { borderColor: theme.surface, borderWidth: 1.5 },
              },
              {
                ...place,
                silent: true,
                showEmptyCircle: false,
                data: centre ? [{ value: 1, itemStyle: { color: 'transparent' } }] : [],
                label: {
                  position: 'center',
                  formatter: () => centre ?? '',
                  color: theme.strong,
                  fontSize: 18,
                  fontWeight: 600,
                },
              },
            ],
          },
          tooltip([hit]) {
            const index = hit?.dataIndex ?? 0;
            const amount = fullAmountOf(slices[index]?.value ?? null, format);
            const value = addsUp ? `${amount} (${share(index)})` : amount;
            return {
              title: slices[index]?.name ?? '',
              lines: [{ colour: hit?.color, name: measured, value }],
            };
          },
        };
      },
    };
  },
};

export const donut: ChartDefinition = { ...pie, label: 'Donut', icon: Donut };
