import { Funnel } from 'lucide-react';
import { bestLabel, likelyMeasures } from '../../../../common/charts/profile.ts';
import { funnelStages } from '../../../../common/charts/questions.ts';
import type { ChartDefinition } from '../definition.ts';
import { labelOf } from '../labels.ts';
import { fullAmountOf, markOf, numberOf, shareOf } from '../numbers.ts';
import { groupingNotes, measuredBy } from '../series.ts';

const STAGE_HEIGHT = 36;

export const funnel: ChartDefinition = {
  label: 'Funnel',
  icon: Funnel,
  slots: [{ key: 'x', label: 'Stages' }],
  measures: { label: 'Value', most: 1 },
  controls: ['bucket', 'sort', 'format'],
  parts: () => import('../parts/funnel.ts'),

  guess(profile) {
    const x = bestLabel(profile) ?? profile.columns[0];
    const isOrdered = profile.isOrdered && x?.distinct === profile.rowCount;
    return { x: x?.name, y: likelyMeasures(profile.columns), sort: isOrdered ? 'source' : 'value' };
  },

  async plot(request) {
    const { settings, aggregate } = request;
    const { x, sort = 'value', format } = settings;
    const groups = await aggregate(funnelStages(request));
    const stages = groups.rows.map(([name = null, value = null]) => ({
      name: labelOf(name, groups.x),
      value,
    }));
    const sizes = stages.map(({ value }) => numberOf(value) || 0);
    if (sizes.some((size) => size < 0))
      return { problem: 'A funnel cannot show amounts below zero. Choose a bar chart.' };
    const share = (index: number, of: number): string => shareOf(sizes[index] ?? 0, sizes[of] ?? 0);
    const measured = measuredBy(settings, groups);
    return {
      subject: `${measured} by ${x}`,
      notes: groupingNotes({ ...settings, sort }, groups),
      markAt: ({ dataIndex }) => ({ ...groups.x, x: groups.rows[dataIndex]?.[0] }),
      draw: ({ theme, width }) => ({
        height: stages.length * STAGE_HEIGHT,
        option: {
          series: {
            type: 'funnel',
            sort: 'none',
            top: 8,
            bottom: 8,
            left: Math.max(4, width / 2 - 320),
            width: Math.min(width * 0.52, 460),
            min: 0,
            max: Math.max(...sizes),
            minSize: 4,
            gap: 2,
            data: stages.map(({ name }, index) => ({
              name,
              value: sizes[index],
              itemStyle: { opacity: 1 - (0.55 * index) / stages.length },
            })),
            itemStyle: { color: theme.palette[0], borderWidth: 0 },
            labelLine: { length: 12, lineStyle: { color: theme.muted } },
            label: {
              color: theme.strong,
              opacity: 1,
              lineHeight: 15,
              width: width * 0.42,
              overflow: 'truncate',
              formatter: ({ name, dataIndex }) =>
                `${name}\n${markOf(stages[dataIndex]?.value ?? null, settings)} · ${share(dataIndex, 0)}`,
            },
          },
        },
        tooltip([hit]) {
          const index = hit?.dataIndex ?? 0;
          const shares = [
            { name: 'Of the first stage', value: share(index, 0) },
            { name: 'Of the stage before', value: share(index, index - 1) },
          ];
          const own = { name: measured, value: fullAmountOf(stages[index]?.value ?? null, format) };
          return { title: stages[index]?.name ?? '', lines: index === 0 ? [own] : [own, ...shares] };
        },
      }),
    };
  },
};
