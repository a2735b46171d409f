import { keepPreviousData, type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import { guessChart } from '../../../common/charts/guesses.ts';
import type { Profile } from '../../../common/charts/profile.ts';
import { profileOf } from '../../../common/charts/profiling.ts';
import type { ChartSettings } from '../../../common/charts/settings.ts';
import type { Result } from '../../../common/operations/results.ts';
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

export const loadCanvas = (): Promise<typeof import('./chart-canvas.tsx')> => import('./chart-canvas.tsx');

/** What to draw, with ECharts ready to draw it. The server is asked again only when the grouping changes. */
export function usePlot(
  result: ChartedResult,
  settings: ChartSettings,
): UseQueryResult<Plot & { type: string }> {
  const client = useQueryClient();
  const { id, columns, rowCount } = result;
  const aggregate: PlotRequest['aggregate'] = (aggregation) =>
    client.fetchQuery({
      queryKey: ['results', 'aggregate', id, aggregation],
      queryFn: ({ signal }) => readerOf(result).aggregate({ id, measures: [], ...aggregation }, { signal }),
      staleTime: FOREVER,
    });
  return useQuery({
    queryKey: ['results', 'plot', id, { ...settings, title: undefined }],
    async queryFn() {
      const [plot, parts, canvas] = await Promise.all([
        plotOf({ settings, columns, rowCount, aggregate }),
        CHART_TYPES[settings.type].parts?.(),
        settings.type === 'number' ? undefined : loadCanvas(),
      ]);
      if (parts) canvas?.register(parts.PARTS);
      return { ...plot, type: settings.type };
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
  queryFn(context: { signal: AbortSignal }): Promise<Profile>;
  staleTime: number;
} {
  return {
    queryKey: ['results', 'chart-profile', result.id],
    queryFn: ({ signal }) =>
      profileOf(result, (measures) => readerOf(result).aggregate({ id: result.id, measures }, { signal })),
    staleTime: FOREVER,
  };
}
