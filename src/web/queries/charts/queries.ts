import { keepPreviousData, type UseQueryResult, useQuery, useQueryClient } from '@tanstack/react-query';
import type { ChartSettings } from '../../../common/charts/settings.ts';
import type { Result } from '../../../common/operations/results.ts';
import { isTemporal } from '../../../common/results/columns.ts';
import type { Measure } from '../../../common/results/views.ts';
import { type Readable, readerOf } from '../reader.ts';
import type { Plot, PlotRequest } from './definition.ts';
import { guessChart } from './guess.ts';
import { momentOf } from './labels.ts';
import { distinctlyNamed } from './names.ts';
import { plotOf } from './plot.ts';
import type { Profile } from './profile.ts';
import { CHART_TYPES } from './types/index.ts';

export type ChartedResult = Pick<Result, 'id' | 'columns' | 'rowCount' | 'cut'> & { sql?: string } & Readable;

const FOREVER = Number.POSITIVE_INFINITY;
/** With the two ends of one column of dates, these are as many measures as one request may have. */
const PROFILED_COLUMNS = 18;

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
    queryFn: ({ signal }) => fetchProfile(result, signal),
    staleTime: FOREVER,
  };
}

async function fetchProfile(result: ChartedResult, signal: AbortSignal): Promise<Profile> {
  const columns = distinctlyNamed(result.columns).slice(0, PROFILED_COLUMNS);
  const time = columns.findIndex(({ kind }) => isTemporal(kind));
  const each = (fn: Measure['fn']): Measure[] => columns.map((_, column) => ({ fn, column }));
  const ends = time < 0 ? [] : (['min', 'max'] as const).map((fn) => ({ fn, column: time }));
  const [distinct = [], filled = []] = await Promise.all(
    [[...each('count_distinct'), ...ends], each('count')].map(async (measures) => {
      const { rows } = await readerOf(result).aggregate({ id: result.id, measures }, { signal });
      return rows[0];
    }),
  );
  const [first = null, last = null] = distinct.slice(columns.length);
  return {
    rowCount: result.rowCount,
    isOrdered: /\border\s+by\b/i.test(result.sql ?? ''),
    columns: columns.map((column, index) => ({
      ...column,
      distinct: Number(distinct[index]),
      filled: Number(filled[index]),
      span: index === time ? momentOf(last) - momentOf(first) : undefined,
    })),
  };
}
