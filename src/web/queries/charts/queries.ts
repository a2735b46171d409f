import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Aggregated } from '../../../common/charts/aggregated.ts';
import { guessChart } from '../../../common/charts/guesses.ts';
import type { Profile } from '../../../common/charts/profile.ts';
import { profileOf } from '../../../common/charts/profiling.ts';
import type { ChartSettings } from '../../../common/charts/settings.ts';
import type { Result } from '../../../common/operations/results.ts';
import { AGGREGATION_DEFAULTS } from '../../../common/results/defaults.ts';
import type { Aggregation } from '../../../common/results/views.ts';
import { queryClient } from '../../api/index.ts';
import { type Readable, readerOf } from '../reader.ts';
import type { Plot, PlotRequest } from './definition.ts';
import { plotOf } from './plot.ts';
import { CHART_TYPES } from './types/index.ts';

export type ChartedResult = Pick<Result, 'id' | 'columns' | 'rowCount' | 'cut'> & {
  sql?: string;
  /** The only chart that can be drawn from it, as on a public page. */
  chart?: ChartSettings | null;
} & Readable;

const FOREVER = Number.POSITIVE_INFINITY;

/** The canvas comes with what it draws: a lazy component would suspend, and React then holds it back for 300 ms. */
export interface Drawer {
  type: string;
  Canvas: typeof import('./chart-canvas.tsx').ChartCanvas | undefined;
}

/** Loads what draws a type of chart. Big numbers need nothing. */
export async function loadDrawer(type: ChartSettings['type']): Promise<Drawer> {
  const [parts, canvas] = await Promise.all([
    CHART_TYPES[type].parts?.(),
    type === 'number' ? undefined : import('./chart-canvas.tsx'),
  ]);
  if (parts) canvas?.register(parts.PARTS);
  return { type, Canvas: canvas?.ChartCanvas };
}

function aggregateKey(resultId: string, aggregation: Aggregation): unknown[] {
  return ['results', 'aggregate', resultId, aggregation];
}

function aggregateOf(result: ChartedResult, asked: Partial<Aggregation>): Promise<Aggregated> {
  const aggregation = { ...AGGREGATION_DEFAULTS, measures: [], ...asked };
  return queryClient.fetchQuery({
    queryKey: aggregateKey(result.id, aggregation),
    queryFn: ({ signal }) => readerOf(result).aggregate({ id: result.id, ...aggregation }, { signal }),
    staleTime: FOREVER,
  });
}

/** Takes in an aggregate that came with another answer, so that a chart need not ask for it. */
export function rememberAggregate(resultId: string, aggregation: Aggregation, answer: Aggregated): void {
  queryClient.setQueryData(aggregateKey(resultId, aggregation), answer);
}

/** What to draw, with ECharts ready to draw it. The server is asked again only when the grouping changes. */
export function usePlot(result: ChartedResult, settings: ChartSettings): UseQueryResult<Plot & Drawer> {
  const { id, columns, rowCount } = result;
  const aggregate: PlotRequest['aggregate'] = (aggregation) => aggregateOf(result, aggregation);
  return useQuery({
    queryKey: ['results', 'plot', id, { ...settings, title: undefined }],
    async queryFn() {
      const [plot, drawer] = await Promise.all([
        plotOf({ settings, columns, rowCount, aggregate }),
        loadDrawer(settings.type),
      ]);
      return { ...plot, ...drawer };
    },
    staleTime: FOREVER,
    structuralSharing: false,
    placeholderData: keepPreviousData,
  });
}

/** Settings that suit the result, for a chart that has none yet. */
export function useGuess(result: ChartedResult, enabled: boolean): UseQueryResult<ChartSettings> {
  return useQuery({ ...profileQuery(result), select: guessChart, enabled });
}

export function profileQuery(result: ChartedResult): {
  queryKey: string[];
  queryFn(): Promise<Profile>;
  staleTime: number;
} {
  return {
    queryKey: ['results', 'chart-profile', result.id],
    queryFn: () => profileOf(result, (measures) => aggregateOf(result, { measures })),
    staleTime: FOREVER,
  };
}
