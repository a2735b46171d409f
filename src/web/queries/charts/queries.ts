import { keepPreviousData, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ChartSettings } from '../../../common/charts/settings.ts';
import { isTemporal } from '../../../common/results/columns.ts';
import type { Measure } from '../../../common/results/views.ts';
import { api } from '../../api/index.ts';
import { countOf } from '../counts.ts';
import { fetchRows, type ResultRef } from '../grid/use-result-rows.ts';
import { type ColumnProfile, guessChart } from './guess.ts';
import { momentOf } from './labels.ts';
import { aggregationOf, MOST_SERIES, mostValues, type Plot, seriesOfGroups, seriesOfRows } from './series.ts';

const FOREVER = Number.POSITIVE_INFINITY;
/** With the two ends of one column of dates, these are as many measures as one request may have. */
const PROFILED_COLUMNS = 18;

/** What to draw, grouped by the server from all of the result's rows. */
export function usePlot(result: ResultRef, settings: ChartSettings): UseQueryResult<Plot> {
  return useQuery({
    queryKey: ['results', 'plot', result.id, { ...settings, title: undefined }],
    queryFn: ({ signal }) => fetchPlot(result, settings, signal),
    staleTime: FOREVER,
    placeholderData: keepPreviousData,
  });
}

async function fetchPlot(result: ResultRef, settings: ChartSettings, signal: AbortSignal): Promise<Plot> {
  const x = result.columns.find(({ name }) => name === settings.x);
  const most = mostValues(settings);
  if (settings.type === 'scatter') {
    const { rows, total } = await fetchRows(result, {}, { start: 0, end: most }, signal);
    const omission = `Only the first ${most.toLocaleString('en')} of ${countOf(total, 'row')} are drawn.`;
    const series = seriesOfRows(settings, result.columns, rows);
    return { settings, x, series, omission: total > most ? omission : undefined };
  }
  const { rows, truncated } = await api.results.aggregate(
    { id: result.id, ...aggregationOf(settings) },
    { signal },
  );
  const series = seriesOfGroups(settings, rows);
  const limits = [
    series[0]?.points.length === most && `the first ${countOf(most, 'value')} of ${settings.x}`,
    series.length === MOST_SERIES && `the ${MOST_SERIES} largest series`,
  ].filter(Boolean);
  const omission =
    limits.length > 0 ? `Only ${limits.join(' and ')} are drawn.` : 'Not all groups are drawn.';
  return { settings, x, series, omission: truncated ? omission : undefined };
}

/** Settings that suit the result, for a chart that has none yet. */
export function useGuess(result: ResultRef, enabled: boolean): UseQueryResult<ChartSettings> {
  return useQuery({
    queryKey: ['results', 'guess', result.id],
    queryFn: async ({ signal }) => guessChart(await fetchProfile(result, signal), result.rowCount),
    staleTime: FOREVER,
    enabled,
  });
}

async function fetchProfile(result: ResultRef, signal: AbortSignal): Promise<ColumnProfile[]> {
  const columns = result.columns.slice(0, PROFILED_COLUMNS);
  const time = columns.findIndex(({ kind }) => isTemporal(kind));
  const each = (fn: Measure['fn']): Measure[] => columns.map((_, column) => ({ fn, column }));
  const ends = time < 0 ? [] : (['min', 'max'] as const).map((fn) => ({ fn, column: time }));
  const [distinct = [], filled = []] = await Promise.all(
    [[...each('count_distinct'), ...ends], each('count')].map(async (measures) => {
      const { rows } = await api.results.aggregate({ id: result.id, measures }, { signal });
      return rows[0];
    }),
  );
  const [first = null, last = null] = distinct.slice(columns.length);
  return columns.map((column, index) => ({
    ...column,
    distinct: Number(distinct[index]),
    filled: Number(filled[index]),
    span: index === time ? momentOf(last) - momentOf(first) : undefined,
  }));
}
