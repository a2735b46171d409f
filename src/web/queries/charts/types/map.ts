import type { GeoComponentOption } from 'echarts';
import { Earth } from 'lucide-react';
import { guessMap } from '../../../../common/charts/guesses.ts';
import { countryNames, hasPoints, MOST_PLACES, mapPoints } from '../../../../common/charts/questions.ts';
import type { Row } from '../../../../common/results/columns.ts';
import { countOf } from '../../../../common/words.ts';
import { colourScale } from '../axes.ts';
import type { ChartDefinition, ChartTheme, Graphic, Note, Plot, PlotRequest } from '../definition.ts';
import { labelOf } from '../labels.ts';
import { amountOf, fullAmountOf, numberOf } from '../numbers.ts';
import { groupingNotes, leftOut, measuredBy, splitBy } from '../series.ts';

const LEAST_HEIGHT = 160;
const NAMED_MISSES = 5;

export const map: ChartDefinition = {
  label: 'Map',
  icon: Earth,
  slots: [
    { key: 'x', label: 'Country', isUnused: hasPoints },
    { key: 'latitude', label: 'Latitude', holds: 'numbers', none: 'None' },
    { key: 'longitude', label: 'Longitude', holds: 'numbers', none: 'None' },
  ],
  measures: { label: 'Value', most: 1 },
  controls: ['format'],
  parts: () => import('../parts/map.ts'),

  guess: guessMap,

  async plot(request) {
    const { WORLD, countryOf } = await import('../countries.ts');
    const plot = hasPoints(request.settings)
      ? await plotPoints(request)
      : await plotCountries(request, countryOf);
    return 'draw' in plot ? { ...plot, outlines: { name: 'world', shapes: WORLD } } : plot;
  },
};

function landOf(
  theme: ChartTheme,
): Pick<GeoComponentOption, 'itemStyle' | 'aspectScale' | 'preserveAspect' | 'top' | 'left' | 'right'> {
  return {
    top: 4,
    left: 4,
    right: 4,
    aspectScale: 0.85,
    preserveAspect: 'contain',
    itemStyle: { areaColor: theme.line, borderColor: theme.surface, borderWidth: 0.5 },
  };
}

async function plotCountries(
  request: PlotRequest,
  countryOf: typeof import('../countries.ts').countryOf,
): Promise<Graphic> {
  const { settings, aggregate } = request;
  const { x, format } = settings;
  const byCountry = (rows: Row[]): Map<unknown, Row[]> =>
    splitBy(
      rows.map((row) => [...row, countryOf(row[0] ?? null) ?? null]),
      2,
    );
  const spelled = await aggregate(countryNames(request));
  // "US" and "USA" are measured as one by the server, since averages and distinct counts do not add up.
  const merge = [...byCountry(spelled.rows)]
    .filter(([country, rows]) => country !== null && rows.length > 1)
    .map(([, rows]) => rows.map(([name]) => String(name)));
  const groups = merge.length > 0 ? await aggregate(countryNames(request, merge)) : spelled;
  const countries = byCountry(groups.rows);
  const misses = (countries.get(null) ?? []).map(([name = null]) => labelOf(name));
  countries.delete(null);
  const data = [...countries].map(([name, [row]]) => ({ name: String(name), value: numberOf(row?.[1]) }));
  const measured = measuredBy(settings, groups);
  return {
    subject: `${measured} by ${x}`,
    notes: [...groupingNotes({ ...settings, sort: 'value' }, groups), missNote(misses)],
    markAt: ({ name }) => ({ x: countries.get(name)?.[0]?.[0] }),
    draw: ({ theme, width }) => ({
      height: Math.min(width * 0.5, 440),
      leastHeight: LEAST_HEIGHT,
      option: {
        visualMap: colourScale(
          theme,
          data.map(({ value }) => value),
          format,
        ),
        series: {
          ...landOf(theme),
          type: 'map',
          map: 'world',
          bottom: 32,
          data,
          selectedMode: false,
          showLegendSymbol: false,
          emphasis: {
            label: { show: false },
            itemStyle: { areaColor: 'inherit', borderColor: theme.strong },
          },
        },
      },
      tooltip([hit]) {
        const [row] = countries.get(hit?.name) ?? [];
        return {
          title: hit?.name ?? '',
          lines: [{ name: measured, value: row ? fullAmountOf(row[1] ?? null, format) : 'No rows' }],
        };
      },
    }),
  };
}

function missNote(misses: string[]): Note {
  const named = misses.slice(0, NAMED_MISSES).map((name) => `“${name.slice(0, 60)}”`);
  const more = misses.length > named.length ? ` and ${amountOf(misses.length - named.length)} more` : '';
  return (
    misses.length > 0 &&
    `${countOf(misses.length, 'value')} matched no country on the map: ${named.join(', ')}${more}.`
  );
}

async function plotPoints(request: PlotRequest): Promise<Plot> {
  const { settings, rowCount, aggregate } = request;
  const { latitude = '', longitude = '', format } = settings;
  const { count, places, grid } = mapPoints(request);
  const { groupCount } = await aggregate(count);
  if (groupCount === 0)
    return { problem: 'No row has a latitude from -90 to 90 and a longitude from -180 to 180.' };
  const groups = await aggregate(groupCount > MOST_PLACES ? grid : places);
  const {
    rows,
    x: { width: cellWidth = 0 },
    series: { width: cellHeight = 0 },
  } = groups;
  const points = rows.map(([east, north]) => [
    numberOf(east) + cellWidth / 2,
    numberOf(north) + cellHeight / 2,
  ]);
  const sizes = rows.map(([, , amount]) => Math.abs(numberOf(amount)) || 0);
  const [least, largest] = [Math.min(...sizes), Math.max(...sizes)];
  const widest = rows.length > 200 ? 10 : 26;
  const measured = measuredBy(settings, groups);
  return {
    subject: `${measured} by ${latitude} and ${longitude}`,
    notes: [
      cellWidth > 0 &&
        `The ${countOf(groupCount, 'place')} are gathered in cells of ${cellWidth}° by ${cellHeight}°.`,
      leftOut(rowCount - groups.rowCount, 'row', 'with no valid latitude and longitude'),
    ],
    draw: ({ theme }) => ({
      option: {
        geo: { ...landOf(theme), map: 'world', bottom: 4, silent: true, boundingCoords: boundsOf(points) },
        series: {
          type: 'scatter',
          coordinateSystem: 'geo',
          progressive: 0,
          data: points.map((value, index) => ({
            value,
            symbolSize:
              least === largest ? 7 : Math.max(3, widest * Math.sqrt((sizes[index] ?? 0) / largest)),
          })),
          itemStyle: { opacity: 0.7 },
        },
      },
      tooltip([hit]) {
        const [east = null, north = null, amount = null] = rows[hit?.dataIndex ?? 0] ?? [];
        const lines = [
          { name: latitude, value: labelOf(north, groups.series) },
          { name: longitude, value: labelOf(east, groups.x) },
        ];
        return { title: `${measured}: ${fullAmountOf(amount, format)}`, lines };
      },
    }),
  };
}

/** The north-west and south-east corners of a view of all the points, with land enough round them to place them. */
function boundsOf(points: number[][]): number[][] {
  const [[west, east], [south, north]] = [0, 1].map((axis) => {
    const values = points.map((point) => point[axis] ?? 0);
    const [least, greatest] = [Math.min(...values), Math.max(...values)];
    const margin = Math.max(2, (greatest - least) * 0.12);
    return [least - margin, greatest + margin];
  }) as [[number, number], [number, number]];
  return [
    [west, north],
    [east, south],
  ];
}
