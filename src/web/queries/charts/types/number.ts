import { Hash } from 'lucide-react';
import type { ChartDefinition } from '../definition.ts';
import { measureLabel } from '../labels.ts';
import { amountOf } from '../numbers.ts';
import { isAmount, likelyMeasures } from '../profile.ts';

const MOST_FIGURES = 8;

export const number: ChartDefinition = {
  label: 'Big number',
  icon: Hash,
  slots: [],
  measures: { label: 'Value', most: MOST_FIGURES },
  controls: ['format'],

  guess({ columns, rowCount }) {
    const amounts = rowCount === 1 ? columns.filter(isAmount).slice(0, MOST_FIGURES) : [];
    return {
      y:
        amounts.length > 0
          ? amounts.map(({ name }) => ({ fn: 'sum', column: name }))
          : likelyMeasures(columns),
    };
  },

  async plot({ settings, aggregate }) {
    const groups = await aggregate({});
    const figures = settings.y.map((measure, index) => {
      const value = groups.rows[0]?.[index] ?? null;
      return {
        name: measureLabel(measure, groups),
        text: amountOf(value, settings.format),
        exact: amountOf(value),
      };
    });
    return { figures, notes: [] };
  },
};
