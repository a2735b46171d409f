import { Hash } from 'lucide-react';
import { guessNumber, MOST_FIGURES } from '../../../../common/charts/guesses.ts';
import type { ChartDefinition } from '../definition.ts';
import { measureLabel } from '../labels.ts';
import { amountOf } from '../numbers.ts';

export const number: ChartDefinition = {
  label: 'Big number',
  icon: Hash,
  slots: [],
  measures: { label: 'Value', most: MOST_FIGURES },
  controls: ['format'],

  guess: guessNumber,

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
