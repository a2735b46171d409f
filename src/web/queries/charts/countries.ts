// Natural Earth's outlines, and the names and codes that they go by. Only a map loads this.
import codes from 'i18n-iso-countries/codes.json' with { type: 'json' };
import english from 'i18n-iso-countries/langs/en.json' with { type: 'json' };
import { feature } from 'topojson-client';
import atlas from 'world-atlas/countries-50m.json?raw';
import type { Value } from '../../../common/results/columns.ts';

type Ring = [longitude: number, latitude: number][];

interface Outline {
  id?: string;
  properties: { name: string };
  geometry: { type: 'Polygon'; coordinates: Ring[] } | { type: 'MultiPolygon'; coordinates: Ring[][] };
}

/** What neither the ISO list nor the browser calls a country. */
const ALIASES: Record<string, string[]> = {
  BN: ['Brunei'],
  BO: ['Bolivia, Plurinational State of'],
  CD: ['DRC', 'DR Congo', 'Congo, Dem. Rep.', 'Congo, Democratic Republic of the', 'Zaire'],
  CG: ['Congo', 'Congo, Rep.'],
  CV: ['Cabo Verde'],
  EG: ['Egypt, Arab Rep.'],
  GB: [
    'Britain',
    'England',
    'Scotland',
    'Wales',
    'Northern Ireland',
    'United Kingdom of Great Britain and Northern Ireland',
  ],
  IE: ['Eire', 'Republic of Ireland'],
  IR: ['Iran, Islamic Republic of', 'Iran, Islamic Rep.'],
  KG: ['Kyrgyz Republic'],
  KP: ["Korea, Democratic People's Republic of", 'DPRK'],
  KR: ['Korea', 'Korea, Rep.', 'Korea, South'],
  LA: ['Lao PDR'],
  MM: ['Burma'],
  NL: ['Holland'],
  SK: ['Slovak Republic'],
  SZ: ['Swaziland'],
  TL: ['East Timor'],
  TZ: ['Tanzania, United Republic of'],
  VE: ['Venezuela, Bolivarian Republic of', 'Venezuela, RB'],
  XK: ['XKX'],
};

const topology = JSON.parse(atlas);
const outlines = (feature(topology, topology.objects.countries) as unknown as { features: Outline[] })
  .features;
const regionNames = new Intl.DisplayNames('en', { type: 'region' });
const names = new Map<string, string>();

/** As GeoJSON, each under the name that `countryOf` gives. Antarctica would take a fifth of the map. */
export const WORLD = {
  type: 'FeatureCollection',
  features: outlines
    .filter(({ properties }) => properties.name !== 'Antarctica')
    .map((outline) => {
      const { geometry } = outline;
      const polygons = geometry.type === 'Polygon' ? [geometry.coordinates] : geometry.coordinates;
      return {
        type: 'Feature',
        properties: { name: learnNames(outline) },
        geometry: { type: 'MultiPolygon', coordinates: polygons.map((rings) => rings.map(unbroken)) },
      };
    }),
};

/** The country that a name, alias or ISO 3166 code stands for. */
export function countryOf(value: Value): string | undefined {
  return value === null ? undefined : names.get(keyOf(String(value)));
}

function learnNames({ id, properties }: Outline): string {
  const [short, long = '', digits = ''] =
    codes.find(([code, , number]) => (properties.name === 'Kosovo' ? code === 'XK' : number === id)) ?? [];
  const name = (short && regionNames.of(short)) || properties.name;
  const official: Record<string, string | string[]> = english.countries;
  for (const known of [name, properties.name, short, long, digits, official[short ?? '']].flat()) {
    if (known && !names.has(keyOf(known))) names.set(keyOf(known), name);
  }
  for (const alias of ALIASES[short ?? ''] ?? []) names.set(keyOf(alias), name);
  return name;
}

function keyOf(name: string): string {
  return name
    .normalize('NFD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .replace(/\b(the|and)\b(?=.)/g, '')
    .replace(/\bsaint\b/, 'st')
    .replace(/[^\p{L}\d]/gu, '')
    .replace(/^0+/, '');
}

/** A ring that crosses the 180th meridian would be drawn as a band round the world, so it runs on past it. */
function unbroken(ring: Ring): Ring {
  const crosses = ring.some(
    ([longitude], index) => Math.abs(longitude - (ring[index - 1]?.[0] ?? longitude)) > 180,
  );
  return crosses
    ? ring.map(([longitude, latitude]) => [longitude < 0 ? longitude + 360 : longitude, latitude])
    : ring;
}
